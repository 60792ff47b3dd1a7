"""The same timed words as each tool would write them. Rows are (word, start, end, speaker); every confidence is 0.9."""

import json
from itertools import groupby

from earmark.formats.clock import stamp


def turns(rows):
    return [list(turn) for _, turn in groupby(rows, lambda row: row[3])]


def text(turn):
    return " ".join(row[0] for row in turn)


def ms(seconds):
    return round(seconds * 1000)


def segments(rows, word):
    return [
        {"start": t[0][1], "end": t[-1][2], "text": " " + text(t), "words": [word(*row) for row in t]}
        for t in turns(rows)
    ]


def whisper(rows):
    return {"segments": segments(rows, lambda w, a, b, _: {"word": " " + w, "start": a, "end": b, "probability": 0.9})}


def whisperx(rows):
    own = segments(rows, lambda w, a, b, s: {"word": w, "start": a, "end": b, "score": 0.9, "speaker": s})
    return {"segments": own, "word_segments": [word for segment in own for word in segment["words"]]}


def timestamped(rows):
    return {"segments": segments(rows, lambda w, a, b, _: {"text": w, "start": a, "end": b, "confidence": 0.9})}


def openai_api(rows):
    return {
        "text": text(rows),
        "segments": [{"start": t[0][1], "end": t[-1][2], "text": text(t)} for t in turns(rows)],
        "words": [{"word": w.strip(",.?"), "start": a, "end": b} for w, a, b, _ in rows],
    }


def hugging_face(rows):
    return {"text": text(rows), "chunks": [{"text": " " + w, "timestamp": [a, b]} for w, a, b, _ in rows]}


def whisper_cpp(rows):
    def entry(words, start, end):
        return {"offsets": {"from": ms(start), "to": ms(end)}, "text": " " + words, "p": 0.9}

    return {
        "transcription": [
            entry(text(t), t[0][1], t[-1][2]) | {"tokens": [{"text": "[_BEG_]"}, *(entry(*row[:3]) for row in t)]}
            for t in turns(rows)
        ]
    }


def vosk(rows):
    finals = [
        {"result": [{"word": w, "start": a, "end": b, "conf": 0.9} for w, a, b, _ in t], "text": text(t)}
        for t in turns(rows)
    ]
    return "".join(f'{{"partial": "a guess"}}\n{json.dumps(final, indent=1)}\n' for final in finals)


def pieces(rows):
    """Words and marks apart: (content, start, end, speaker), where a mark has no times."""
    for word, start, end, speaker in rows:
        bare = word.rstrip(",.?")
        yield bare, start, end, speaker
        if bare != word:
            yield word[len(bare) :], None, None, speaker


def aws(rows):
    items = [
        {"alternatives": [{"content": w, "confidence": "0.9"}], "type": "punctuation"}
        | ({} if a is None else {"start_time": str(a), "end_time": str(b), "type": "pronunciation"})
        for w, a, b, _ in pieces(rows)
    ]
    labels = [{"speaker_label": t[0][3], "items": [{"start_time": str(row[1])} for row in t]} for t in turns(rows)]
    return {
        "results": {"transcripts": [{"transcript": text(rows)}], "speaker_labels": {"segments": labels}, "items": items}
    }


def google(rows):
    def word(w, a, b, _):
        return {"word": w, "startTime": f"{a}s", "endTime": f"{b}s", "confidence": 0.9}

    results = [{"alternatives": [{"transcript": text(t), "words": [word(*row) for row in t]}]} for t in turns(rows)]
    again = {"alternatives": [{"words": [word(*row) | {"speakerLabel": row[3]} for row in rows]}]}
    return {"results": [*results, again]}


def azure(rows):
    def word(w, a, b, _):
        ticks = {"offsetInTicks": ms(a) * 10_000, "durationInTicks": ms(b - a) * 10_000}
        return {"word": w.strip(",.?").lower(), **ticks, "confidence": 0.9}

    return {
        "recognizedPhrases": [
            {"speaker": t[0][3], "nBest": [{"display": text(t), "words": [word(*row) for row in t]}]}
            for t in turns(rows)
        ]
    }


def deepgram(rows):
    words = [
        {"word": w.lower(), "punctuated_word": w, "start": a, "end": b, "confidence": 0.9, "speaker": s}
        for w, a, b, s in rows
    ]
    return {"results": {"channels": [{"alternatives": [{"transcript": text(rows), "words": words}]}]}}


def assemblyai(rows):
    def words(own):
        return [{"text": w, "start": ms(a), "end": ms(b), "confidence": 0.9, "speaker": s} for w, a, b, s in own]

    utterances = [{"speaker": t[0][3], "text": text(t), "words": words(t)} for t in turns(rows)]
    return {"audio_url": "", "status": "completed", "text": text(rows), "words": words(rows), "utterances": utterances}


def speechmatics(rows):
    results = [
        {"start_time": a or 0, "end_time": b or 0, "alternatives": [{"content": w, "confidence": 0.9, "speaker": s}]}
        for w, a, b, s in pieces(rows)
    ]
    return {"format": "2.9", "job": {}, "results": results}


def rev(rows):
    def elements(turn):
        for w, a, b, _ in pieces(turn):
            if a is not None:
                yield {"type": "punct", "value": " "}
            yield {"value": w} | ({"type": "punct"} if a is None else {"ts": a, "end_ts": b, "confidence": 0.9})

    return {"monologues": [{"speaker": t[0][3], "elements": list(elements(t))} for t in turns(rows)]}


def soniox(rows):
    def tokens(w, a, b, s):
        head = {"text": f" {w[:1]}", "start_ms": ms(a), "end_ms": ms(a) + 10, "confidence": 0.9, "speaker": s}
        return [head, head | {"text": w[1:], "start_ms": ms(a) + 10, "end_ms": ms(b)}] if w[1:] else [head]

    return {"text": text(rows), "tokens": [token for row in rows for token in tokens(*row)]}


def watson(rows):
    def best(t):
        return {"transcript": text(t), "timestamps": [r[:3] for r in t], "word_confidence": [[r[0], 0.9] for r in t]}

    results = [{"alternatives": [best(t)], "final": True} for t in turns(rows)]
    labels = [{"from": a, "to": b, "speaker": s} for _, a, b, s in rows]
    return {"result_index": 0, "results": results, "speaker_labels": labels}


def gladia(rows):
    own = segments(rows, lambda w, a, b, _: {"word": " " + w, "start": a, "end": b, "confidence": 0.9})
    utterances = [each | {"speaker": t[0][3]} for each, t in zip(own, turns(rows), strict=True)]
    return {"result": {"transcription": {"utterances": utterances}}}


def elevenlabs(rows):
    def entries(w, a, b, s):
        word = {"text": w, "start": a, "end": b, "type": "word", "speaker_id": s}
        return word, word | {"text": " ", "start": b, "type": "spacing"}

    return {"text": text(rows), "words": [entry for row in rows for entry in entries(*row)]}


def parakeet_mlx(rows):
    own = segments(rows, lambda w, a, b, _: {"text": " " + w, "start": a, "end": b, "confidence": 0.9})
    return {"text": text(rows), "sentences": [{"tokens": each.pop("words"), **each} for each in own]}


def sherpa(rows):
    return {"text": text(rows), "tokens": [" " + row[0] for row in rows], "timestamps": [row[1] for row in rows]}


def funasr(rows):
    return [{"key": "talk", "text": text(rows), "timestamp": [[ms(a), ms(b)] for _, a, b, _ in rows]}]


def nemo(rows):
    words = [{"word": w, "start": a, "end": b} for w, a, b, _ in rows]
    return {"audio_filepath": "talk.wav", "pred_text": text(rows), "word": words}


def podcast(rows):
    return {"segments": [{"speaker": s, "startTime": a, "endTime": b, "body": w} for w, a, b, s in rows]}


def json3(rows):
    def event(turn):
        segs = [{"utf8": " " + w, "tOffsetMs": ms(a - turn[0][1])} for w, a, _, _ in turn]
        return {"tStartMs": ms(turn[0][1]), "dDurationMs": ms(turn[-1][2] - turn[0][1]), "segs": segs}

    return {"wireMagic": "pb3", "events": [event(turn) for turn in turns(rows)]}


def rolling_vtt(rows):
    cues, above = ["WEBVTT\n"], " "
    for turn in turns(rows):
        line = turn[0][0] + "".join(f"<{stamp(a)}><c> {w}</c>" for w, a, _, _ in turn[1:])
        cues.append(f"{stamp(turn[0][1])} --> {stamp(turn[-1][2])} align:start\n{above}\n{line}\n")
        above = text(turn)
        cues.append(f"{stamp(turn[-1][2])} --> {stamp(turn[-1][2] + 0.01)} align:start\n{above}\n \n")
    return "\n".join(cues)


def ctm(rows):
    return "".join(f"talk 1 {a:.2f} {b - a:.2f} {w} 0.9 lex {s}\n" for w, a, b, s in rows)


def rttm(rows):
    return "".join(f"LEXEME talk 1 {a:.2f} {b - a:.2f} {w} lex {s} 0.9 <NA>\n" for w, a, b, s in rows)


def textgrid(rows):
    intervals = "".join(
        f'intervals [{i}]:\n xmin = {a}\n xmax = {b}\n text = "{w}"\n' for i, (w, a, b, _) in enumerate(rows, 1)
    )
    bounds = f"xmin = 0\nxmax = {rows[-1][2]}\n"
    return (
        f'File type = "ooTextFile"\nObject class = "TextGrid"\n\n{bounds}tiers? <exists>\nsize = 1\nitem []:\n'
        f'item [1]:\nclass = "IntervalTier"\nname = "words"\n{bounds}intervals: size = {len(rows)}\n{intervals}'
    )


def karaoke(rows):
    def event(turn):
        ends = [turn[0][1], *(row[2] for row in turn)]
        words = " ".join(
            f"{{\\k{ms(a - before) // 10}}}{{\\k{ms(b - a) // 10}}}{w}"
            for (w, a, b, _), before in zip(turn, ends, strict=False)
        )
        return f"Dialogue: 0,{stamp(turn[0][1])[:-1]},{stamp(turn[-1][2])[:-1]},Default,{turn[0][3]},0,0,0,,{words}\n"

    return "[Script Info]\n\n[Events]\n" + "".join(map(event, turns(rows)))


def ttml(rows):
    def spans(turn):
        return " ".join(f'<span begin="{a}s" end="{b}s">{w}</span>' for w, a, b, _ in turn)

    body = "".join(f'<p ttm:agent="{t[0][3]}">{spans(t)}</p>\n' for t in turns(rows))
    namespaces = 'xmlns="http://www.w3.org/ns/ttml" xmlns:ttm="http://www.w3.org/ns/ttml#metadata"'
    return f"<tt {namespaces}><body><div>\n{body}</div></body></tt>"


# With what each holds beside words and starts: ends, speakers, confidences.
TOOLS = {
    whisper: "ec",
    whisperx: "esc",
    timestamped: "ec",
    openai_api: "e",
    hugging_face: "e",
    whisper_cpp: "ec",
    vosk: "ec",
    aws: "esc",
    google: "esc",
    azure: "esc",
    deepgram: "esc",
    assemblyai: "esc",
    speechmatics: "esc",
    rev: "esc",
    soniox: "esc",
    watson: "esc",
    gladia: "esc",
    elevenlabs: "es",
    parakeet_mlx: "ec",
    sherpa: "",
    funasr: "e",
    nemo: "e",
    podcast: "es",
    json3: "",
    rolling_vtt: "",
    ctm: "esc",
    rttm: "esc",
    textgrid: "e",
    karaoke: "es",
    ttml: "es",
}
ROWS = [
    ("Did", 0.5, 0.8, "A"),
    ("you", 0.8, 1.0, "A"),
    ("lock", 1.0, 1.3, "A"),
    ("it?", 1.35, 1.6, "A"),
    ("Yes,", 2.4, 2.7, "B"),
    ("at", 2.8, 2.9, "B"),
    ("10:30.", 2.9, 3.5, "B"),
]


def file_of(tool, rows=ROWS):
    content = tool(rows)
    return (content if isinstance(content, str) else json.dumps(content)).encode()
