"""Each tool's usual file, and the other shapes that the same tools write."""

import json

import pytest
from formats.reading_aids import read, times, turns_of
from formats.tool_files import ROWS, TOOLS, file_of

from earmark.errors import InputError


@pytest.mark.parametrize("tool", TOOLS, ids=lambda tool: tool.__name__)
def test_every_tool_gives_the_same_words(tool):
    transcript = read(file_of(tool))
    words, holds = transcript.words, TOOLS[tool]
    assert transcript.text == "Did you lock it? Yes, at 10:30."
    assert [word.start for word in words] == [row[1] for row in ROWS]
    assert [(segment.first, segment.start) for segment in transcript.segments] == [(0, 0.5), (4, 2.4)]
    assert {word.estimated for word in words} == {"e" not in holds}
    if "e" in holds:
        assert [word.end for word in words] == [row[2] for row in ROWS]
    assert [word.speaker for word in words] == [row[3] if "s" in holds else None for row in ROWS]
    assert {word.confidence for word in words} == {0.9 if "c" in holds else None}


def aws_item(word, start, end):
    return {"start_time": start, "end_time": end, "alternatives": [{"content": word}]}


HI, YO = {"word": "hi", "start": 1, "end": 2}, {"word": "yo", "start": 3, "end": 4}
HI_MS, YO_MS = (
    {"text": w["word"], "start": w["start"] * 1000, "end": w["end"] * 1000, "confidence": 1} for w in (HI, YO)
)
GOOGLE_WORDS = [
    {"word": "hi", "start_offset": {"seconds": "1"}, "end_offset": {"seconds": 2, "nanos": 0}},
    {"word": "yo", "startOffset": "3s", "endOffset": "4s"},
]
GOOGLE_RESULTS = {
    "results": [{"alternatives": [{"transcript": "hi yo", "words": GOOGLE_WORDS}]}, {"alternatives": [{}]}]
}
AWS_EVENT = {"Items": [{"Content": w["word"], "StartTime": w["start"], "EndTime": w["end"]} for w in (HI, YO)]}
MATICS = [{"start_time": w["start"], "end_time": w["end"], "alternatives": [{"content": w["word"]}]} for w in (HI, YO)]
REV = [{"value": w["word"], "timestamp": w["start"], "end_timestamp": w["end"]} for w in (HI, YO)]
SHAPES = {
    "bare words": [HI, YO],
    "in a code fence": f"```json\n{json.dumps([HI, YO])}\n```\n",
    "under a comment": f"// exported today\n/* by me */ {json.dumps([HI, YO])}",
    "colour codes and padding": [HI | {"word": "\x1b[32mhi\x1b[0m"}, YO | {"word": "yo\0"}],
    "words, one a line": f"{json.dumps(HI)}\n{json.dumps(YO)}\n",
    "bare segments": [{"content": "hi", "words": [HI]}, {"text": "yo", "start": 3, "duration": 1}],
    "faster-whisper's tuples": {"segments": [{"text": "hi yo", "words": [[1, 2, " hi", 0.5], [3, 4, " yo", 0.5]]}]},
    "hesitations": {"segments": [{"text": "hi yo", "words": [HI, {"text": "[*]", "start": 2, "end": 3}, YO]}]},
    "spacing": {"text": "hi yo", "words": [HI, {"text": " ", "type": "spacing", "start": 2, "end": 3}, YO]},
    "whisper.cpp by clock": {
        "transcription": [
            {"timestamps": {"from": "00:00:01,000", "to": "00:00:02,000"}, "text": " hi[_TT_100]"},
            {"timestamps": {"from": "00:00:03,000", "to": "00:00:04,000"}, "text": " yo", "speaker": "?"},
        ]
    },
    "Vosk's alternatives": [{"alternatives": [{"result": [HI, YO], "text": "hi yo"}, {"text": "no"}]}, {"text": ""}],
    "vosk-transcriber": {
        "monologues": [{"speaker": {"id": "unknown"}, "terms": [w | {"text": w["word"]} for w in (HI, YO)]}]
    },
    "AWS stream": [
        {"Transcript": {"Results": [{"IsPartial": partial, "Alternatives": [AWS_EVENT]}]}} for partial in (True, False)
    ],
    "Google operation": {"done": True, "response": GOOGLE_RESULTS},
    "Google batch": {"results": {"gs://bucket/a.wav": {"inlineResult": {"transcript": GOOGLE_RESULTS}}}},
    "Azure SDK": [
        {"RecognitionStatus": "Success", "DisplayText": "hi", "Offset": 10**7, "Duration": 10**7},
        {"RecognitionStatus": "InitialSilenceTimeout", "Offset": 0, "Duration": 0},
        {"NBest": [{"Display": "yo", "Words": [{"Word": "yo", "Offset": 3 * 10**7, "Duration": 10**7}]}]},
    ],
    "Azure fast": {
        "combinedPhrases": [{"text": "hi yo"}],
        "phrases": [
            {"text": "hi", "offsetMilliseconds": 1000, "durationMilliseconds": 1000},
            {"text": "yo", "words": [{"text": "yo", "offset": "PT3S", "duration": "PT1.0S"}]},
        ],
    },
    "Deepgram stream": [
        *({"channel": {"alternatives": [{"words": [HI, YO]}]}, "is_final": final} for final in (False, True)),
        {"type": "UtteranceEnd", "channel": [0, 1]},
    ],
    "AssemblyAI words": [HI_MS, YO_MS],
    "AssemblyAI sentences": {"sentences": [{"text": "hi yo", "words": [HI_MS, YO_MS]}]},
    "AssemblyAI stream": [
        {"turn_order": 0, "end_of_turn": end, "words": [HI_MS, YO_MS]} for end in (False, True, True)
    ],
    "Speechmatics 1": {
        "job": {},
        "words": [{"name": w["word"], "time": f"{w['start']}", "duration": "1"} for w in (HI, YO)],
    },
    "Speechmatics stream": [{"message": kind, "results": MATICS} for kind in ("AddPartialTranscript", "AddTranscript")],
    "Rev by people": {"monologues": [{"elements": REV}]},
    "Rev stream": [{"type": "connected"}, *({"type": kind, "elements": REV} for kind in ("partial", "final"))],
    "Whisper's TSV": "start\tend\ttext\n1000\t2000\thi\n3000\t4000\tyo\n",
    "whisper.cpp's CSV": 'start,end,text\n1000,2000," hi"\n3000,4000," yo"\n',
    "a spreadsheet": "Word;Start;End\nhi;1,0;2,0\n;;\nyo;3,0;4,0\n",
    "Audacity's labels": "1.000000\t2.000000\thi\n3.000000\t4.000000\tyo\n",
    "Whisper's printout": "[00:01.000 --> 00:02.000]  hi\n[3.00s -> 4.00s] yo\n",
    "SBV": "0:00:01.000,0:00:02.000\nhi\n\n0:00:03.000,0:00:04.000\nyo\n",
    "YouTube's XML": '<transcript><text start="1" dur="1">hi</text><text start="3" dur="1">yo</text></transcript>',
    "YouTube's srv3": '<timedtext><body><p t="1000" d="1000">hi</p>'
    '<p t="3000" d="1000"><s>yo</s></p></body></timedtext>',
    "CTM alternatives": ";; c\nf A 1.0 1.0 hi\nf A 2.0 1.0 <eps>\nf A * * <ALT_BEGIN>\nf A 3.0 1.0 yo\nf A * * <ALT>\n"
    "f A 3.0 1.0 no\nf A * * <ALT_END>\n",
    "CTM as typed": "My talk\nfile channel start length word\nf\t1\t1,0\t1,0\thi\nf 1  3,0 1,0 yo 0,5 \n",
}


@pytest.mark.parametrize("shape", SHAPES)
def test_other_shapes(shape):
    transcript = read(SHAPES[shape])
    assert times(transcript) == [("hi", 1, 2), ("yo", 3, 4)]
    assert transcript.speakers == []


def deepgram_channel(*words):
    return {"alternatives": [{"words": list(words)}]}


THERE = {"word": "there", "start": 2, "end": 3.5}
CHANNELS = {
    "ctm": "f 0 1.0 1.0 hi\nf 1 1.5 1.0 yo\nf 0 2.0 1.0 there\n",
    "stm": "f 1 1 1.5 2.5 <o,f0,male> { yo / @ }\nf 0 0 1.0 3.0 hi there\nf 0 inter_segment_gap 3.0 4.0 <o,,>\n",
    "deepgram": {"results": {"channels": [deepgram_channel(HI, THERE), deepgram_channel(YO)]}},
    "aws": {
        "results": {
            "items": [],
            "channel_labels": {
                "channels": [
                    {"channel_label": "1", "items": [aws_item("yo", "1.5", "2.5")]},
                    {"channel_label": "0", "items": [aws_item("hi", "1", "2"), aws_item("there", "2", "3")]},
                ]
            },
        }
    },
    "call analytics": {
        "Transcript": [
            {"ParticipantRole": "0", "Content": "hi there", "BeginOffsetMillis": 1000, "EndOffsetMillis": 3000},
            {"ParticipantRole": "1", "Content": "yo", "BeginOffsetMillis": 1500, "EndOffsetMillis": 2500},
        ]
    },
    "azure": {
        "recognizedPhrases": [
            {"channel": 1, "offsetInTicks": 15e6, "durationInTicks": 1e7, "nBest": [{"display": "yo"}]},
            {"channel": 0, "offsetInTicks": 1e7, "durationInTicks": 2e7, "nBest": [{"display": "hi there"}]},
        ]
    },
}


@pytest.mark.parametrize("tool", CHANNELS)
def test_channels_are_speakers_and_their_utterances_stay_whole(tool):
    assert turns_of(read(CHANNELS[tool])) == [("0", "hi there"), ("1", "yo")]


def test_google_without_words_runs_from_one_end_to_the_next():
    results = [
        {"alternatives": [{"transcript": word}], "resultEndTime": end} for word, end in (("a", "2s"), ("b", "5.5s"))
    ]
    assert times(read({"results": results})) == [("a", 0, 2), ("b", 2, 5.5)]


def test_whisper_cpp_with_a_character_split_between_tokens():
    def entry(text, start, end, more=b""):
        return b'{"text": "%s", "offsets": {"from": %d, "to": %d}%s}' % (text, start, end, more)

    tokens = b",".join([entry("你".encode(), 0, 300), entry(b"\xe5\xa5", 300, 500), entry(b"\xbd", 500, 700)])
    content = b'{"transcription": [%s]}' % entry("你好".encode(), 0, 700, b', "tokens": [%s]' % tokens)
    assert times(read(content)) == [("你", 0, 0.3), ("好", 0.3, 0.7)]
    assert times(read(b'{"transcription": [%s]}' % tokens)) == [("你", 0, 0.3), ("好", 0.3, 0.7)]


@pytest.mark.parametrize(
    "content",
    [
        "a 1 0.0 1.0 one\nb 1 0.0 1.0 two\n",
        "a 1 s 0.0 1.0 one\nb 1 s 0.0 1.0 two\n",
        [{"id": "a", "segments": [{"text": "one"}]}, {"id": "b", "segments": [{"text": "two"}]}],
    ],
)
def test_several_recordings_need_one_named(content):
    with pytest.raises(InputError, match="holds 2 recordings; choose one with --recording: a, b"):
        read(content)
    with pytest.raises(InputError, match="no recording called 'c'"):
        read(content, recording="c")
    assert read(content, recording="b").text == "two"


def test_a_failed_job_gives_its_reason():
    with pytest.raises(InputError, match="download failed"):
        read({"audio_url": "", "status": "error", "error": "download failed"})
