"""Damage to a sample of every format gives one line, or a transcript that keeps the rules."""

import json
import os
from random import Random

import pytest
from formats import test_more_tools, test_tools
from formats.reading_aids import read
from formats.tool_files import ROWS, TOOLS, file_of

from earmark.errors import InputError
from earmark.formats import FORMATS, encode_transcript, render_transcript
from earmark.formats.documents import is_json, read_documents
from earmark.formats.registry import BINARY_READERS, CUE_READERS, JSON_READERS, TEXT_READERS
from earmark.formats.sources import cleaned
from earmark.formats.stream import StreamReader

ROUNDS = int(os.environ.get("EARMARK_FUZZ_ROUNDS", "20"))
NOISE = [
    b"",
    b"\0",
    b"\xff",
    b'"',
    b"\n",
    b"-",
    b",",
    b":",
    b" ",
    b"9" * 30,
    b"[",
    b"}",
    b"<",
    b">>",
    b"\\",
    "♪".encode(),
]
WRONG = [None, True, -1, 7, 10**400, 1e300, float("nan"), "", " ", "x y", "...", [], [[]], [1], {}, {"a": 1}]


def as_bytes(sample):
    return (sample if isinstance(sample, str) else json.dumps(sample)).encode()


TRANSCRIPT = read(file_of(list(TOOLS)[1]))
SHAPES = (test_tools.SHAPES, test_tools.CHANNELS, test_more_tools.SHAPES, test_more_tools.SPEAKERS)
FILES = {tool.__name__: file_of(tool) for tool in TOOLS}
FILES |= {f"our {name}": encode_transcript(TRANSCRIPT, name) for name in FORMATS if name != "docx"}
FILES |= {f"{name} {i}": as_bytes(sample) for i, samples in enumerate(SHAPES) for name, sample in samples.items()}
TEXTS = {name: cleaned(content.decode(errors="replace")) for name, content in FILES.items()}
DOCUMENTS = {name: read_documents(text) for name, text in TEXTS.items() if is_json(text)}


def refused_or_sound(content):
    try:
        transcript = read(content)
    except InputError as error:
        return "\n" not in str(error) and len(str(error)) < 500
    words = transcript.words
    assert all(word.text for word in words)
    assert all(w.start <= w.end for w in words) if transcript.timed else all(w.start is w.end is None for w in words)
    assert [word for segment in transcript.segments for word in transcript.words_of(segment)] == list(words)
    formats = ["txt", "md", "csv"]
    if transcript.timed:
        formats += ["srt", "vtt", "ass", "ttml", "ctm", "textgrid"] + ["rttm"] * bool(transcript.speakers)
    for format in formats:
        encode_transcript(transcript, format)
    return read(render_transcript(transcript, "json")) == transcript


def damaged(content, chance):
    place = chance.randrange(len(content))
    return content[:place] + chance.choice(NOISE) + content[place + chance.choice([0, 1, 1, 9, 10**6]) :]


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from slots(value[key])


def test_every_reader_has_a_sample():
    objects = [each for documents in DOCUMENTS.values() for each in documents if isinstance(each, dict)]
    samples = [(JSON_READERS, objects), (TEXT_READERS | CUE_READERS, TEXTS.values()), (BINARY_READERS, FILES.values())]
    assert [name for table, own in samples for name, reader in table.items() if not any(map(reader.claims, own))] == []


@pytest.mark.parametrize("name", FILES)
def test_damaged_bytes(name):
    chance = Random(name)
    for _ in range(ROUNDS):
        content = damaged(FILES[name], chance)
        assert refused_or_sound(content), content


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_wrong_value_or_a_missing_key_anywhere(name):
    chance = Random(name)
    for _ in range(ROUNDS):
        documents = json.loads(json.dumps(DOCUMENTS[name]))
        owner, key = chance.choice(list(slots(documents)))
        if chance.random() < 0.2:
            del owner[key]
        else:
            owner[key] = chance.choice(WRONG)
        assert refused_or_sound(documents), documents


@pytest.mark.parametrize("name", [tool.__name__ for tool in TOOLS if tool.__name__ in DOCUMENTS])
def test_json_that_is_cut_short_is_never_half_read(name):
    content = FILES[name]
    assert len(read(content).words) == len(ROWS)
    with pytest.raises(InputError, match="not valid JSON"):
        read(content[: content.rindex(b"0.9") if b"0.9" in content else len(content) * 2 // 3])


def test_a_stream_outlives_any_line():
    chance = Random(0)
    for content in FILES.values():
        reader = StreamReader()
        lines = damaged(content, chance).splitlines(keepends=True)
        words = [word for line in lines for word in reader.feed(line)] + reader.close()
        assert all(word.text or word.mark for word in words)
