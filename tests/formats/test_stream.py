import json

import pytest
from formats.tool_files import ROWS, ctm, karaoke, vosk

from earmark.formats.stream import StreamReader
from earmark.transcript import join_words

SAID = "Did you lock it? Yes, at 10:30."
WORDS = [{"word": word, "start": start, "end": end} for word, start, end, _ in ROWS]
SRT = "1\n00:00:01,000 --> 00:00:02,000\n<i>Did you</i>\nlock it?\n\n2\n00:00:03,000 --> 00:00:04,000\nYes, at 10:30.\n"
STREAMS = {
    "text": "Did you lock it?\n\nYes, at 10:30.",
    "Vosk after a banner": "Listening...\n####\n" + vosk(ROWS),
    "a list on one line": json.dumps(WORDS),
    "an indented list": json.dumps(WORDS, indent=2),
    "a list that is not indented": json.dumps(WORDS, indent=0),
    "SRT": SRT,
    "SRT from Windows, without blank lines": SRT.replace("\n\n", "\n").replace("\n", "\r\n"),
    "WebVTT": "WEBVTT\nKind: captions\n\nNOTE no\n\n" + SRT.replace(",000", ".000"),
    "CTM": ctm(ROWS),
    "ASS": karaoke(ROWS),
    "a table": "start\tend\ttext\n0\t2000\tDid you lock it?\n2000\t4000\tYes, at 10:30.\n",
    "Deepgram": "".join(
        json.dumps({"channel": {"alternatives": [{"words": WORDS}]}, "is_final": final}) + "\n"
        for final in (False, True)
    ),
}


def heard(content):
    reader = StreamReader()
    lines = (content if isinstance(content, bytes) else content.encode()).splitlines(keepends=True)
    return [word for line in lines for word in reader.feed(line)] + reader.close(), reader.damaged


@pytest.mark.parametrize("stream", STREAMS)
def test_only_the_words_come_out(stream):
    words, damaged = heard(STREAMS[stream])
    assert (join_words(words), damaged) == (SAID, 0)


@pytest.mark.parametrize(
    ("content", "text", "damaged"),
    [
        (b"good evening\nthe caf\xe9 is open\nand so on", "good evening the café is open and so on", 0),
        ("{laughs} hello there\nhow are you", "{laughs} hello there how are you", 0),
        ('{"partial": "no"}\n{"text": ""}\n{"alternatives": [{"text": "so long"}, {"text": "no"}]}', "so long", 0),
        ("Well...\n12\nmonkeys", "Well... 12 monkeys", 0),
        ('{"text": "one"}\n{"text": "tw\n{"text": "three"}', "one three", 1),
        ('{"text": "one"}\nreconnecting\n{"colour": 1}\n{"word": "x", "start": "soon"}\n{"text": "two"}', "one two", 3),
        ('{\n "text": "one"\n}\n{\n "text":', "one", 1),
        ("00:01.000 --> 00:02.000\none\n\n00:03.000 --> soon\ntwo\n\n00:05.000 --> 00:06.000\nsix", "one six", 1),
    ],
)
def test_a_bad_line_costs_only_itself(content, text, damaged):
    words, skipped = heard(content)
    assert (join_words(words), skipped) == (text, damaged)


def test_words_are_given_as_soon_as_they_are_whole():
    reader = StreamReader()
    assert [len(reader.feed(line)) for line in (b"[\n", b' {"word": "a"},\n', b' {"word":\n', b' "b"}\n')] == [
        0,
        1,
        0,
        1,
    ]


@pytest.mark.parametrize("content", ["Hello\n,\nit", "Hello\n, it", '{"word": "Hello"}\n{"word": ","}\n{"word": "it"}'])
def test_a_mark_by_itself_has_no_text(content):
    assert [(word.text, word.mark) for word in heard(content)[0]] == [("Hello", ""), ("", ","), ("it", "")]


def test_a_name_that_has_been_a_speakers_stays_one():
    reader = StreamReader()
    lines = [b"Okafor: Hello.", b"Okafor: the bridge is shut", b"Paris: It fell."]
    firsts = [reader.feed(line)[0] for line in lines]
    assert [(word.text, word.speaker) for word in firsts] == [("Hello", "Okafor"), ("the", "Okafor"), ("Paris", None)]
