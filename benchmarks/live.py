"""Live captions: F against look-ahead, work a word, delay from audio in real time, and memory over ten hours.

python benchmarks/live.py DATA [lookahead|delay|memory]...
"""

import argparse
import json
import subprocess
import tempfile
import time
import wave
from itertools import cycle
from pathlib import Path

import numpy as np
import psutil
from common import COMMAND, print_table, read_corpus

import earmark
from earmark.audio.decoding import RATE, open_recording
from earmark.languages.tokens import split_words
from earmark.live import LiveCaptioner, pacing
from earmark.scoring.alignment import align_words, carry_marks
from earmark.scoring.marks import MarkCounts, score_marks
from earmark.scoring.words import WordCounts, score_words
from earmark.training.corpora import speech_of
from earmark.transcript import Transcript

LOOKAHEADS = (1, 2, 4, 8)


def passages(data, size):
    """The middle of each test call, as Kaldi heard it: bare words, and the same with the reference's marks."""
    for document in read_corpus(data / "speech/earnings21-en/test.jsonl.xz"):
        words = speech_of({"words": document["asr_words"]}, "words", data).words
        middle = slice(len(words) // 2, len(words) // 2 + size)
        yield words[middle], carry_marks(split_words(document["text"]), words)[middle]


def lookahead(data, size):
    texts = list(passages(data, size))
    offline = [
        score_marks(marked, earmark.punctuate(Transcript(bare, language="en")).words, "en") for bare, marked in texts
    ]
    yield "whole file", round(100 * sum(offline, MarkCounts()).marks.f, 1), "", ""
    for count in LOOKAHEADS:
        total, costs = MarkCounts(), []
        for bare, marked in texts:
            settled = []
            captioner = LiveCaptioner(language="en", lookahead=count, wording="verbatim", on_words=settled.extend)
            for word in bare:
                began = time.process_time()
                captioner.feed_words([word])
                costs.append(1000 * (time.process_time() - began))
            captioner.close()
            total += score_marks(marked, settled, "en")
        yield count, round(100 * total.marks.f, 1), round(np.mean(costs)), round(np.percentile(costs, 95))


class Clock:
    """Time as a machine with one idle core would see it: it runs while the process works, and skips the waits."""

    def __init__(self):
        self._offset = -time.process_time()

    def __call__(self):
        return time.process_time() + self._offset

    def wait_until(self, moment):
        self._offset += max(0, moment - self())


def aired(samples):
    """Each word with the time at which it was settled, mark and all, and the share of a core that was used."""
    settled = []
    captioner = LiveCaptioner(on_words=lambda new: settled.extend((word, clock()) for word in new))
    pacing.monotonic = time.process_time
    captioner.listen()
    clock = pacing.monotonic = Clock()
    began, fed = time.process_time(), 0
    while fed < len(samples):
        clock.wait_until(fed / RATE + 0.1)
        played = int(clock() * RATE)
        captioner.feed_audio(samples[fed:played])
        fed = played
    captioner.close()
    return settled, (time.process_time() - began) * RATE / len(samples)


def delay(corpus, seconds, count):
    """The opening of each recording, live and as a file. Delay counts from a word's end as the file has it."""
    delays, loads, texts = [], [], []
    for document in read_corpus(corpus)[:count]:
        samples = open_recording(corpus.parent / document["audio"]).samples(0, seconds)
        with tempfile.TemporaryDirectory() as folder:
            save_wave(samples, Path(folder, "opening.wav"))
            filed = earmark.transcribe(Path(folder, "opening.wav"), speakers="auto").words
        settled, load = aired(samples)
        live = [word for word, _ in settled]
        pairs = align_words(filed, live)
        delays += [settled[pairs.target[i]][1] - filed[i].end for i in np.flatnonzero(pairs.equal)]
        loads.append(load)
        texts.append((opening_of(document, filed), live, filed))
    errors = [sum((score_words(text[0], text[side], "en") for text in texts), WordCounts()).wer for side in (1, 2)]
    marks = [sum((score_marks(text[0], text[side], "en") for text in texts), MarkCounts()).marks.f for side in (1, 2)]
    times = [f"{each:.2f}" for each in np.percentile(delays, (50, 90))]
    return corpus.parent.name, *times, *(f"{100 * each:.1f}" for each in errors + marks), f"{np.mean(loads):.2f}"


def opening_of(document, heard):
    """As much of the reference as was heard."""
    words = split_words(document.get("text") or " ".join(turn["text"] for turn in document["turns"]))
    lengths = range(len(heard) * 2 // 3, len(heard) * 4 // 3)
    return words[: min(lengths, key=lambda length: score_words(words[:length], heard, "en").errors)]


def save_wave(samples, path):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((samples.clip(-1, 1) * 32767).astype("<i2").tobytes())


def memory(data, punctuator):
    words = cycle(row for d in read_corpus(data / "speech/earnings21-en/test.jsonl.xz") for row in d["asr_words"])
    command = [*COMMAND, "live", "-f", "vtt", "--punctuator", punctuator]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True) as process:
        now = 0.0
        for hour in range(1, 11):
            while now < 3600 * hour:
                result = []
                for _, (token, start, end, _) in zip(range(25), words, strict=False):
                    result.append({"word": token, "start": round(now, 2), "end": round(now + end - start, 2)})
                    now += end - start + 0.05
                print(json.dumps({"result": result}), file=process.stdin, flush=True)
            if hour in (1, 2, 5, 10):
                yield hour, round(psutil.Process(process.pid).memory_info().rss / 2**20)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=["lookahead", "delay", "memory"])
    parser.add_argument("--words", type=int, default=150, help="of each call")
    parser.add_argument("--seconds", type=float, default=45, help="of each recording")
    parser.add_argument("--recordings", type=int, default=3, help="of each corpus")
    parser.add_argument("--split", default="test")
    parser.add_argument("--punctuator", default="neural", help="for the ten hours")
    args = parser.parse_args()
    if "lookahead" in args.parts:
        rows = list(lookahead(args.data, args.words))
        print_table(["look-ahead", "F", "ms a word, mean", "95th percentile"], rows)
    if "delay" in args.parts:
        corpora = [args.data / f"speech/{name}/{args.split}.jsonl.xz" for name in ("librispeech-en", "clinic-en-bench")]
        heads = "recordings|median delay, s|90th percentile|word errors, %|as a file|marks, F|as a file|share of a core"
        print_table(heads.split("|"), [delay(corpus, args.seconds, args.recordings) for corpus in corpora])
    if "memory" in args.parts:
        print_table(["hours", "resident MB"], memory(args.data, args.punctuator))


if __name__ == "__main__":
    main()
