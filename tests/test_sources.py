"""Sources that a program has in memory."""

import io
import json
import pickle

import numpy as np
import pytest
from factories import EXAMPLES

import earmark
from earmark.errors import InputError

RESULT = {"language": "en", "segments": [{"start": 1.0, "end": 2.0, "text": " Good evening."}]}
SUBTITLES = "1\n00:00:01,000 --> 00:00:02,000\nGood evening.\n"


@pytest.mark.parametrize(
    "source",
    [
        RESULT,
        json.dumps(RESULT).encode(),
        io.BytesIO(SUBTITLES.encode("utf-16")),
        io.StringIO(SUBTITLES),
        [("Good", 1.0, 1.4), ("evening.", 1.4, 2.0)],
        (("Good", 1.0, 1.4), ("evening.", 1.4, 2.0)),
    ],
)
def test_words_in_memory(source):
    transcript = earmark.load(source)
    assert (transcript.text, transcript.words[0].start, transcript.words[-1].end) == ("Good evening.", 1, 2)


def test_samples_give_every_output_and_no_file_names_their_copy(opening, tmp_path):
    stereo = np.repeat(np.stack([opening, opening], 1), 2, axis=0)
    result = earmark.run((32000, stereo), model="tiny", speakers="off")
    assert result.transcript.text.startswith("Good evening")
    saved = result.save(tmp_path)
    assert tmp_path / "transcript.digest.mp3" in saved
    copy = result.transcript.audio.parent.name
    assert not [file for file in saved if copy.encode() in file.read_bytes()]
    assert pickle.loads(pickle.dumps(result.transcript)).audio is None


def test_a_recording_as_an_open_file(tmp_path):
    (tmp_path / "said.ctm").write_text("a 1 0.5 0.4 ding\n")
    with (EXAMPLES / "jingle.opus").open("rb") as file:
        transcript = earmark.load(file, text=tmp_path / "said.ctm")
    assert transcript.text == "ding" and transcript.recording.duration > 1


@pytest.mark.parametrize(
    ("source", "cause"),
    [(np.zeros(9), "their rate"), ([0.1, 0.2], "their rate"), ((np.zeros(9), 16), "rate must"), (None, "a path")],
)
def test_what_is_no_source_is_named(source, cause):
    with pytest.raises(InputError, match=cause):
        earmark.transcribe(source)
