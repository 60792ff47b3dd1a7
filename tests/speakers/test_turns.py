import pytest
from factories import timed, transcript_of
from formats.reading_aids import read, turns_of

from earmark.errors import InputError
from earmark.formats import FORMATS, is_binary, read_turns, render_transcript
from earmark.speakers.turns import assign_speakers
from earmark.transcript import Span, Transcript

GATE = """\
m 1 0.0 0.3 did
m 1 0.3 0.2 you
m 1 0.5 0.3 lock
m 1 0.8 0.1 the
m 1 0.9 0.4 gate
m 1 1.9 0.3 yes
m 1 2.2 0.1 i
m 1 2.3 0.3 did
"""
TURNS = "SPEAKER m 1 0.00 1.00 <NA> <NA> A <NA> <NA>\nSPEAKER m 1 1.00 1.60 <NA> <NA> B <NA> <NA>\n"


@pytest.fixture
def turns_in(tmp_path):
    def turns(text, **options):
        (tmp_path / "a.rttm").write_text(text)
        return read_turns(tmp_path / "a.rttm", **options)

    return turns


def speakers(transcript, *turns):
    return "".join(word.speaker for word in assign_speakers(transcript, [Span(*turn) for turn in turns]).words)


def test_a_change_moves_to_the_pause_beside_it(turns_in):
    # words  did you lock the gate      yes i did
    # turns  AAAAAAAAAAAAAAAAAABBBBBBBBBBBBBBBBBB
    transcript = assign_speakers(read(GATE), turns_in(TURNS))
    assert turns_of(transcript) == [("A", "did you lock the gate"), ("B", "yes i did")]
    assert [(segment.start, segment.end) for segment in transcript.segments] == [(0, 1.3), (1.9, 2.6)]
    assert speakers(read(GATE), (0, 2.25, "A"), (2.25, 3, "B")) == "AAAAABBB"


@pytest.mark.parametrize("format", [name for name in FORMATS if not is_binary(name) and name != "scc"])  # SCC is in hex
def test_a_new_name_reaches_every_format(turns_in, format):
    transcript = assign_speakers(read(GATE), turns_in(TURNS)).with_names({"A": "Marta"})
    assert "Marta" in render_transcript(transcript, format)


@pytest.mark.parametrize("pause", [0, 0.3])
def test_a_real_turn_of_one_word_stays(pause):
    words = timed([("we", 0, 0.2), ("left", 0.2, 1 - pause), ("yes", 1, 1.3), ("at", 2, 2.2), ("six", 2.2, 2.6)])
    assert speakers(words, (0, 1, "A"), (1, 1.4, "B"), (1.9, 3, "A")) == "AABAA"


def test_a_change_moves_to_a_sentence_end_but_not_far():
    transcript = transcript_of("It is shut. Good for you and me", step=0.3)
    assert speakers(transcript, (0, 1.2, "A"), (1.2, 3, "B")) == "AAABBBBB"
    assert speakers(transcript, (0, 2.1, "A"), (2.1, 3, "B")) == "AAAAAAAB"


def test_words_outside_every_turn_take_the_nearest_and_the_floor_is_kept():
    transcript = transcript_of("a b c d e f", step=1)
    assert speakers(transcript, (1, 2, "A"), (4, 5, "B")) == "AAABBB"
    assert speakers(transcript, (0, 6, "A"), (2, 4, "B")) == "AAAAAA"


def test_turns_that_cannot_apply():
    assert assign_speakers(Transcript(), [Span(0, 1, "A")]) == Transcript()
    with pytest.raises(InputError, match="with times"):
        speakers(transcript_of("no times"), (0, 1, "A"))
    with pytest.raises(InputError, match="same recording"):
        speakers(read(GATE), (100, 101, "A"))


def test_rttm(turns_in):
    other = "NON-SPEECH m 1 3.0 1.0 <NA> music <NA> <NA> <NA>\nSPEAKER n 1 5.0 1.0 <NA> <NA> Ana Lima <NA> <NA>\n"
    assert turns_in(TURNS + other, recording="m") == [(0, 1, "A"), (1, 2.6, "B")]
    assert turns_in(TURNS + other, recording="n") == [(5, 6, "Ana Lima")]
    with pytest.raises(InputError, match="holds 2 recordings"):
        turns_in(TURNS + other)
    with pytest.raises(InputError, match="is not RTTM"):
        turns_in(GATE)
    with pytest.raises(InputError, match="--rttm"):
        read(TURNS)
