import json
import lzma

import pytest

from earmark.errors import InputError
from earmark.training.corpora import read_speech, read_texts


def corpus(path, *rows):
    data = "".join(json.dumps(row) + "\n" for row in rows).encode()
    path.write_bytes(lzma.compress(data) if path.suffix == ".xz" else data)
    return path


def test_texts_from_corpora_and_transcripts_in_a_folder(tmp_path):
    corpus(tmp_path / "a.jsonl.xz", {"text": "One."}, {"text": " "})
    corpus(tmp_path / "b.jsonl", {"text": "Two."})
    (tmp_path / "c.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nThree.\n")
    (tmp_path / ".hidden").write_text("Four.")
    assert read_texts(tmp_path) == ["One.", "Two.", "Three."]


def test_a_corpus_saved_on_windows(tmp_path):
    (tmp_path / "a.jsonl").write_bytes('{"text": "Ação."}\r\n\r\n{"text": "Já."}\r\n'.encode("utf-8-sig"))
    assert read_texts(tmp_path / "a.jsonl") == ["Ação.", "Já."]


def test_a_treebank_is_written_as_running_text(tmp_path):
    rows = [
        {"tokens": ["Vem", "de", "o", "Porto", ",", "sim", "."], "mwt": [[1, 3, "do"]]},
        {"tokens": ["A", "headline"]},
        {"tokens": ["It", "is", "n't", "(", "yet", ")", "?"]},
        {"tokens": ["我们", "走", "。"]},
    ]
    assert read_texts(corpus(tmp_path / "ud.jsonl", *rows)) == ["Vem do Porto, sim. It isn't (yet)?我们走。"]


def test_speech_flags_the_gaps_that_are_not_real(tmp_path):
    words = [[token, index, index + 0.5, "A"] for index, token in enumerate("Go now. We wait, then leave.".split())]
    row = {"lang": "en", "audio": "a.opus", "words": words, "joined": True, "clips": [[0, 2], [2, 4], [4, 6]]}
    path = corpus(tmp_path / "a.jsonl", row, row | {"text_skipped_before_clip": [2], "interpolated": [0]})
    every, some = read_speech(path)
    assert (every.text, every.audio, every.speakers) == ("Go now. We wait, then leave.", tmp_path / "a.opus", ["A"])
    assert [word.text for word in every.words if word.estimated] == ["now", "wait"]
    assert [word.text for word in some.words if word.estimated] == ["Go", "wait"]


def test_a_recognisers_words_get_the_references_marks(tmp_path):
    heard = [[token, index, index + 1, None] for index, token in enumerate("anna left <unk> did he".split())]
    path = corpus(
        tmp_path / "a.jsonl", {"text": "Anna left. Did she?", "asr": heard, "interpolated": [0]}, {"text": "No."}
    )
    (transcript,) = read_speech(path, "asr")
    assert transcript.text == "Anna left. Did he?"
    assert [(word.start, word.estimated) for word in transcript.words] == [
        (0, False),
        (1, False),
        (3, False),
        (4, False),
    ]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.jsonl", b'{"text": "a"}\n{"text"', "line 2 of"),
        ("a.jsonl", b"[1]", 'no "text"'),
        ("a.jsonl", b"[" * 100_000, "line 1 of"),
        ("a.jsonl", b'{"tokens": [1, 2]}', "list of strings"),
        ("a.jsonl.xz", b"not compressed", "cannot read"),
        ("a.jsonl.xz", lzma.compress(b'{"text": "a"}')[:-20], "cannot read"),
    ],
    ids=range(6),
)
def test_a_bad_corpus_is_named(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=message):
        read_texts(tmp_path / name)


@pytest.mark.parametrize("words", [["a"], [["a", "0", "1"]], [[1, 0, 1]], [{"word": "a"}], [["a", 0, float("nan")]]])
def test_bad_timed_words_are_named(tmp_path, words):
    with pytest.raises(InputError, match="token, start, end"):
        list(read_speech(corpus(tmp_path / "a.jsonl", {"words": words})))
