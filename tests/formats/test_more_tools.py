"""Tools whose layouts resemble Whisper's enough to be misread as it, and what tools get wrong."""

import json
from math import log

import pytest
from formats.reading_aids import read, times, turns_of

from earmark.errors import InputError
from earmark.formats import render_transcript

HELLO_THERE = [("Hello", 1, 2), ("there.", 3, 4)]
WORDS = [{"word": word, "start": start, "end": end} for word, start, end in HELLO_THERE]
PIECES = [("Hel", 1, 1.5), ("lo", 1.5, 2), (" there", 3, 4), (".", 4, 4)]
SONIOX = [{"text": text, "start_ms": start * 1000, "end_ms": end * 1000} for text, start, end in PIECES]
WATSON = {"alternatives": [{"transcript": "Hello there. ", "timestamps": HELLO_THERE}], "final": True}
GLADIA = {"text": "Hello there.", "start": 1, "end": 4, "channel": 0, "words": WORDS}
SCRIBE = [
    {"text": "Hello", "start": 1, "end": 2, "type": "word", "logprob": log(0.5)},
    {"text": " ", "start": 2, "end": 3, "type": "spacing"},
    {"text": "there.", "start": 3, "end": 4, "type": "word"},
]
STAMPS = [[1000, 2000], [3000, 4000]]
SHERPA = {"text": "Hello there.", "tokens": [" Hel", "lo", " there", "."], "timestamps": [1, 1.5, 3, 4]}
SHAPES = {
    "FunASR": [{"key": "talk", "text": "<|en|><|NEUTRAL|>Hello there.", "timestamp": STAMPS}],
    "FunASR's sentences": {"text": "", "sentence_info": [{"text": "Hello there.", "start": 1000, "timestamp": STAMPS}]},
    "FunASR's server": [
        {"mode": "2pass-online", "wav_name": "a", "text": "yellow"},
        {"mode": "2pass-offline", "wav_name": "a", "text": "Hello there.", "timestamp": json.dumps(STAMPS)},
    ],
    "sherpa-onnx": SHERPA | {"durations": [0.5, 0.5, 1, 0]},
    "sherpa-onnx's Paraformer": SHERPA
    | {"tokens": ["hel@@", "lo", "there"], "timestamps": [1, 1.5, 3], "durations": [0.5, 0.5, 1]},
    "Soniox": {"id": "a", "text": "Hello there.", "tokens": SONIOX},
    "Soniox's stream": [
        {"tokens": [SONIOX[0] | {"is_final": True}, {"text": "p", "is_final": False}], "final_audio_proc_ms": 0},
        {"tokens": [*SONIOX[1:], {"text": "Olá", "translation_status": "translation"}, {"text": "<end>"}]},
    ],
    "parakeet-mlx": {
        "text": "Hello there.",
        "sentences": [
            GLADIA
            | {"tokens": [{"text": t, "start": a, "end": b, "confidence": 0.5} for t, a, b in PIECES], "words": None}
        ],
    },
    "Watson": {"result_index": 0, "results": [WATSON]},
    "Watson's job": {"status": "completed", "results": [{"result_index": 0, "results": [WATSON]}]},
    "Watson's stream": [{"state": "listening"}, *({"results": [WATSON | {"final": final}]} for final in (False, True))],
    "NeMo's clips": [
        {"audio_filepath": "a.wav", "offset": start, "duration": 1.0, "text": word} for word, start, _ in HELLO_THERE
    ],
    "NeMo's words": {"audio_filepath": "a.wav", "text": "a reference", "pred_text": "Hello there.", "word": WORDS},
    "WhisperKit": [
        {"timings": {}, "segments": [{"text": f"<|en|><|0.00|> {word}<|1.00|>", "start": start, "end": end}]}
        for word, start, end in HELLO_THERE
    ],
    "Gladia": {"status": "done", "result": {"transcription": {"full_transcript": "", "utterances": [GLADIA]}}},
    "Gladia's stream": [{"type": "transcript", "data": {"is_final": f, "utterance": GLADIA}} for f in (False, True)],
    "ElevenLabs": {"language_code": "eng", "text": "Hello there.", "words": SCRIBE},
    "Podcasting 2.0": {"segments": [{"body": w, "startTime": a, "endTime": b} for w, a, b in HELLO_THERE]},
    "Premiere's captions": "00;00;01;00 - 00;00;02;00\nHello\n\n00;00;03;00 - 00;00;04;00\nthere.\n",
    "Azure's preview": {
        "combinedPhrases": [{"text": "Hello there."}],
        "phrases": [{"text": word, "offset": start * 1000, "duration": 1000} for word, start, _ in HELLO_THERE],
    },
    "Whisper's layout in milliseconds": [{"word": w, "start": a * 1000, "end": b * 1000} for w, a, b in HELLO_THERE],
    "sentences beside a text": {"text": "Hello there.", "sentences": [GLADIA]},
}


@pytest.mark.parametrize("shape", SHAPES)
def test_words_have_their_times(shape):
    assert times(read(SHAPES[shape])) == HELLO_THERE


TURNS = [("Ana", "Did you lock it?", 1, 3), ("Rui", "I did.", 5, 6)]
SPEAKERS = {
    "FunASR": {"sentence_info": [{"spk": s, "text": t, "start": a * 1000, "end": b * 1000} for s, t, a, b in TURNS]},
    "Soniox": {
        "tokens": [{"speaker": s, "text": f" {t}", "start_ms": a * 1e3, "end_ms": b * 1e3} for s, t, a, b in TURNS]
    },
    "Watson": {
        "result_index": 0,
        "results": [{"alternatives": [{"transcript": t, "timestamps": [[t, a, b]]}]} for _, t, a, b in TURNS],
        "speaker_labels": [{"from": a, "to": b, "speaker": s} for s, _, a, b in TURNS],
    },
    "Podcasting 2.0": {"segments": [{"speaker": s, "body": t, "startTime": a} for s, t, a, _ in TURNS]},
    "ElevenLabs' export": {"segments": [{"speaker": {"name": s}, "text": t, "start_time": a} for s, t, a, _ in TURNS]},
    "Premiere's JSON": {
        "language": "??-??",
        "speakers": [{"id": f"id{a}", "name": s} for s, _, a, _ in TURNS],
        "segments": [
            {"speaker": f"id{a}", "words": [{"text": t, "start": a, "duration": b - a}]} for _, t, a, b in TURNS
        ],
    },
    "Premiere's text": "".join(f"00:00:0{a}:00 - 00:00:0{b}:00\n{s}\n{t}\n\n" for s, t, a, b in TURNS),
    "Premiere's CSV": '"Speaker Name","Start Time","End Time","Text"\n\n'
    + "".join(f'"{s}","00;00;0{a};00","00;00;0{b};00","{t}"\n' for s, t, a, b in TURNS),
    "Otter": "".join(f"{s}  0:0{a}  \n{t}\n\n" for s, t, a, _ in TURNS) + "Transcribed by https://otter.ai\n",
    "Zoom": "".join(f"[{s}] 00:00:0{a}\n{t}\n\n" for s, t, a, _ in TURNS),
    "older Zoom": "".join(f"00:00:0{a} {s}: {t}\n" for s, t, a, _ in TURNS),
}


@pytest.mark.parametrize("tool", SPEAKERS)
def test_turns_have_their_speakers_and_starts(tool):
    transcript = read(SPEAKERS[tool])
    assert turns_of(transcript) == [turn[:2] for turn in TURNS]
    assert [segment.start for segment in transcript.segments] == [1, 5]
    assert transcript.language is None


def test_zooms_times_of_day_count_from_the_first_caption(caplog):
    transcript = read("[Ana] 23:59:50\nGood night.\n\n[rui's phone] 00:00:05\nBye.\n")
    assert [(word.speaker, word.start) for word in transcript.words[::2]] == [("Ana", 0), ("rui's phone", 15)]
    assert "times of day" in caplog.text


def test_frames_of_an_unknown_rate_get_a_notice(caplog):
    assert times(read("00:00:01:12 - 00:00:02:24\nHi\n")) == [("Hi", 1.48, 2.96)]
    assert "25 frames a second" in caplog.text


def test_funasr_times_chinese_by_the_character():
    stamps = [[i * 1000, i * 1000 + 500] for i in range(4)]
    assert times(read({"text": "用 它 写 python", "timestamp": stamps}))[2:] == [("写", 2, 2.5), ("python", 3, 3.5)]
    rewritten = read({"text": "有25个", "timestamp": [*stamps, [4000, 4500]]})
    assert [(word.start, word.estimated) for word in rewritten.words] == [(0, True), (1, True), (3, True)]


def test_sherpas_stream_counts_each_segment_once_from_its_own_start():
    messages = [
        SHERPA | {"segment": 0, "text": "Hell"},
        SHERPA | {"segment": 0},
        SHERPA | {"segment": 1, "start_time": 9},
    ]
    assert [word.start for word in read(messages).words] == [1, 3, 10, 12]


def test_elevenlabs_sounds_and_probabilities():
    transcript = read({"words": [*SCRIBE, {"text": "(footsteps)", "type": "audio_event", "start": 4, "end": 5}]})
    assert [(word.tag, word.confidence) for word in transcript.words] == [(None, 0.5), (None, None), ("sound", None)]


@pytest.mark.parametrize(
    ("document", "key"),
    [
        ({"text": "hi", "startMs": 1, "endMs": 2}, "startMs"),
        ([{"text": "hi", "from": 1, "to": 2}, {"text": "yo", "from": 3, "to": 4}], "from"),
        ({"text": "hi", "pieces": [{"text": "hi", "t0": "0:01.5"}]}, "t0"),
        ({"text": "hi", "alignment": {"start_times": [0.5]}}, "start_times"),
        ({"segments": [{"text": "hi", "begin": 1, "end": 2}]}, "begin"),
        ({"segments": [{"text": "hi", "start": 1, "end": 2, "words": [{"word": "hi", "s": 1, "e": 2}]}]}, "s"),
        ({"prediction": [{"transcription": "hi", "time_begin": 1}]}, "time_begin"),
    ],
)
def test_unknown_times_are_refused_by_name(document, key):
    with pytest.raises(InputError, match=f"times under '{key}'"):
        read(document)


def test_a_text_with_facts_about_its_making_is_only_untimed():
    document = {"text": "hi", "duration": 2.5, "timestamp": 1700000000, "usage": {"seconds": 3, "start": 1}}
    assert times(read(document)) == [("hi", None, None)]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("bom dia a reunião em coimbra foi adiada", "pt"),
        ("我们下午开始测试", "zh"),
        ("40 crates cost $1,250 in 2031.", "en"),
    ],
)
def test_whisperx_calls_everything_english(text, language):
    assert read({"segments": [{"text": text}], "word_segments": [], "language": "en"}).language == language
    assert read({"text": text, "segments": [{"text": text}], "language": "en"}).language == "en"


def test_whisperx_times_chinese_letter_by_letter():
    text = "我们用Python写了插件售价是29.9元"
    words = [{"word": c} | ({"start": i, "end": i + 1} if c.isalpha() else {}) for i, c in enumerate(text)]
    transcript = read({"segments": [{"text": text, "start": 0, "end": len(text), "words": words}], "language": "zh"})
    assert transcript.text == text
    assert [row[:2] for row in times(transcript) if row[0].isascii()] == [("Python", 3), ("29.9", 16)]


@pytest.mark.parametrize(("given", "tag"), [("spanish", "es"), ("jpn", "ja"), ("pt_BR", "pt-BR")])
def test_a_language_gets_its_standard_tag(given, tag):
    transcript = read({"text": "hi", "segments": [GLADIA], "language": given})
    assert transcript.language == tag
    assert f'xml:lang="{tag}"' in render_transcript(transcript, "ttml")


def entry(text, start, end, **more):
    return {"text": text, "offsets": {"from": start * 1000, "to": end * 1000}, **more}


def test_whisper_cpp_with_vad():
    segment = entry(" Hello there.", 30, 33, tokens=[entry(" Hello", 0, 1), entry(" there.", 2, 3)])
    assert times(read({"transcription": [segment]})) == [("Hello", 30, 31), ("there.", 32, 33)]


@pytest.mark.parametrize("first", [entry(" hi [SPEAKER_TURN]", 0, 1), entry(" hi", 0, 1, speaker_turn_next=True)])
def test_whisper_cpps_turns_and_silence(first):
    blank = entry(" [BLANK_AUDIO]", 3, 9, tokens=[entry(piece, 3, 9) for piece in (" [", "BLANK", "_AUDIO", "]")])
    transcript = read({"transcription": [first, entry(" yo yo", 2, 3), blank]})
    assert turns_of(transcript) == [(None, "hi"), (None, ">> yo yo"), (None, "")]
    assert transcript.words[1].tag == "turn"


def test_hugging_faces_clock_may_start_again_in_each_window():
    chunks = [{"text": f"at {n}", "timestamp": t} for n, t in enumerate([[0, 14], [14, 28], [0, 5], [5, 29], [1, 2]])]
    assert [segment.start for segment in read({"text": "", "chunks": chunks}).segments] == [0, 14, 28, 33, 58]
