"""What users stored opens in every later release. These files are never regenerated: a new version adds one."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from factories import EXAMPLES, earmark_command, timed

import earmark
from earmark.summary.collection.index import Collection
from earmark.transcript import Heard, Picture, Segment, Span, Transcript, Word
from earmark.web.store import Store

STORED = Path(__file__).parent


def test_transcript_1():
    phones = (Span(1.0, 1.1, "IH"), Span(1.1, 1.2, "Z"))
    words = (
        Word("Is", "", 1.0, 1.2, "Ana", 0.9, "“", boundary=0.01, phones=phones),
        Word("it", "?”", 1.2, 1.5, "Ana", 0.8, estimated=True),
        Word("好", "。", 2.0, 2.5, "Bo", suspect=True),
    )
    segments = (Segment(0, 2, 1.0, 1.5, "yes/no"), Segment(2, 2, 1.5, 2.0), Segment(2, 3, 2.0, 2.5))
    wanted = Transcript(words, segments, "en-GB", Path("talk.mp3"), (Span(0.0, 0.9, "sting"),))
    assert earmark.load(STORED / "transcript-1.json") == wanted


def test_transcript_1_with_wording_and_doubts():
    words = (
        Word("[Music]", "", 0.0, 0.9, tag="sound"),
        Word("Um", ",", 1.0, 1.2, "Ana", 0.5, shown=""),
        Word("five", "", 1.2, 1.5, "Ana", 0.9, shown="5%.", heard=Heard("", (0.1, 0.0, 0.0))),
        Word("percent", ".", 1.5, 2.0, "Ana", 0.9, heard=Heard(",", (0.5, 0.4, 0.0), True), shown="", absorbed=True),
        Word("Danke", ".", 3.0, 3.5, "Bo", 0.8, language="de"),
    )
    t = Transcript(
        words, (Segment(0, 1, 0.0, 0.9), Segment(1, 4, 1.0, 2.0), Segment(4, 5, 3.0, 3.5)), "en", Path("talk.mp4")
    )
    wanted = replace(
        t, marks_by="earmark", doubts=(Span(2.0, 3.0, "untranscribed"),), track=2, picture=Picture(25.0, (2.4,))
    )
    assert earmark.load(STORED / "transcript-1-worded.json") == wanted


def test_ledger_1(tmp_path):
    """The record still vouches for the old output, so it is replaced and not kept beside a new one."""
    archive = shutil.copytree(STORED / "ledger-1", tmp_path / "archive")
    (archive / "talk.txt").write_text("Good night.")
    earmark_command("convert", "talk.txt", "-d", "out", cwd=archive)
    assert [earmark.load(path).text for path in archive.glob("out/*.json")] == ["Good night."]


@pytest.mark.parametrize("name", ["maxent-1", "neural-1"])
def test_punctuators_1(name):
    given = earmark.from_text("ship sails over north oslo roger ship north", "no")
    assert (
        earmark.punctuate(given, punctuator=str(STORED / name)).text == "Ship sails over, north Oslo roger. Ship north."
    )


def test_a_punctuator_that_hears_2():
    starts = [0, 0.3, 0.6, 0.9, 1.8, 2.1, 2.4, 3.3, 3.6]
    said = timed([(text, at, at + 0.3) for text, at in zip("ship sails north".split() * 3, starts, strict=True)], "no")
    result = earmark.punctuate(said, punctuator=str(STORED / "neural-2"))
    assert result.text == "Ship sails north ship. Sails north ship. Sails north."


def test_collection_1():
    index = STORED / "collection-1.index"
    assert len(Collection(index).arrays["text_starts"]) == 3
    assert earmark.summarize(EXAMPLES / "bulletin.json", method="rm", collection=index, sentences=2).sentences[1].text


def test_jobs_1(tmp_path):
    store = Store(shutil.copytree(STORED / "server-1", tmp_path / "data"))
    [job] = store.jobs.values()
    assert (job.state, job.source.name, store.transcript(job).text) == ("done", "talk.txt", "Good evening.")
    store.close()
