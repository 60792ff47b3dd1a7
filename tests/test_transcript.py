import pickle

import pytest
from factories import sentences_of, timed

from earmark import errors
from earmark._base.files import replacing, write_text
from earmark.transcript import Span, Word, join_words, lie_within


def texts(transcript):
    return [join_words(transcript.words_of(segment)) for segment in transcript.segments]


def test_sentences_end_at_closing_marks_only():
    transcript = sentences_of('Ask Dr. Vale; he knows. "Why?" she said. So... what now? 好。')
    assert texts(transcript) == ["Ask Dr. Vale; he knows.", '"Why?" she said.', "So... what now?", "好。"]


def test_a_new_speaker_starts_a_sentence_and_equal_names_merge():
    transcript = timed([("so", 0, 1, "A"), ("we", 1, 2, "B"), ("go.", 2, 3, "B")])
    assert [(s.start, s.end) for s in transcript.with_sentences().segments] == [(0, 1), (1, 3)]
    assert texts(transcript.with_names({"B": "A"}).with_sentences()) == ["so we go."]


def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path):
    path = tmp_path / "talk.txt"
    write_text(path, "old")
    with pytest.raises(errors.OutputError, match="No space"), replacing(path) as temporary:
        temporary.write_text("half")
        raise OSError(28, "No space left on device")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("talk.txt", "old")]


def test_a_private_file_stays_private_when_it_is_replaced(tmp_path):
    path = tmp_path / "talk.txt"
    write_text(path, "old")
    path.chmod(0o600)
    write_text(path, "new")
    assert path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("kind", errors.EarmarkError.__subclasses__())
def test_errors_survive_the_trip_from_a_worker(kind):
    assert str(pickle.loads(pickle.dumps(kind("the cause")))) == "the cause"


def test_a_message_cannot_drive_the_terminal():
    assert errors.one_line(errors.InputError("a\x1b[2J\nb")) == "a [2J b"


def test_a_word_lies_where_its_middle_does():
    words = [Word("w", "", start, start + 1) for start in range(6)]
    spans = [Span(5.5, 9), Span(1.6, 1.7), Span(0.6, 3.5)]
    assert lie_within(words, spans) == [False, True, True, True, False, True]
    assert lie_within(words, []) == [False] * 6
