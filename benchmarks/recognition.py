"""Recognition: speed beside faster-whisper, error rates and word times, live passes, and memory.

python benchmarks/recognition.py DATA speed [--models base small] [--minutes 1 4]
python benchmarks/recognition.py DATA peers [--models base] [--split dev]
python benchmarks/recognition.py DATA accuracy [--models base] [--corpora librispeech-en read-pt commonvoice-zh]
python benchmarks/recognition.py DATA live [--models base]
python benchmarks/recognition.py DATA memory [--minutes 180]
"""

import argparse
import sys
import tempfile
from fractions import Fraction
from itertools import cycle
from pathlib import Path

import av
import numpy as np
from common import COMMAND, cpu_seconds, print_table, process_cost, read_corpus

import earmark
from earmark._base.runtime import thread_count
from earmark._base.store import prepared
from earmark.audio.decoding import RATE, open_recording
from earmark.languages.tokens import split_words
from earmark.recognition import load_recognizer, recognize
from earmark.recognition.alignment import carry_times
from earmark.recognition.registry import source_of
from earmark.recognition.whisper.loading import CTRANSLATE
from earmark.scoring.alignment import align_words
from earmark.scoring.words import WordCounts, score_words

PEER = """
import sys
from faster_whisper import BatchedInferencePipeline, WhisperModel
folder, threads, mode, audio, output = sys.argv[1:]
model = WhisperModel(folder, "cpu", compute_type="int8", cpu_threads=int(threads))
if mode == "default":
    segments, _ = model.transcribe(audio, word_timestamps=True)
else:
    segments, _ = BatchedInferencePipeline(model).transcribe(audio, word_timestamps=True, beam_size=1, batch_size=8)
open(output, "w", encoding="utf-8").write("".join(segment.text for segment in segments))
"""


def documents(data, corpus, split="test"):
    folder = data / "speech" / corpus
    return [row | {"audio": folder / row["audio"]} for row in read_corpus(folder / f"{split}.jsonl.xz")]


def reference_words(rows):
    return [split_words(token)[0]._replace(start=start, end=end) for token, start, end, *_ in rows]


def join(rows, minutes, path):
    """Write whole clips of the documents, over and over, until they last that long. Returns the text and seconds."""
    texts, written = [], 0
    clips = [(row["audio"], *clip) for row in rows for clip in row["clips"]]
    with av.open(str(path), "w") as container:
        stream = container.add_stream("flac", rate=RATE, layout="mono", options={"compression_level": "0"})
        for audio, start, end, text in cycle(clips):
            if written >= minutes * 60 * RATE:
                break
            samples = (open_recording(audio).samples(start, end) * 32768).astype(np.int16)
            frame = av.AudioFrame.from_ndarray(samples[None], "s16", "mono")
            frame.sample_rate, frame.time_base, frame.pts = RATE, Fraction(1, RATE), written
            container.mux(stream.encode(frame))
            texts.append(text)
            written += len(samples)
        container.mux(stream.encode())
    return " ".join(texts), written / RATE


def error_rate(text, words):
    return f"{100 * score_words(split_words(text), words).wer:.1f}"


def side_by_side(model, audio, work):
    """Each job's cost and words. Whole processes, start-up included, with the models converted beforehand."""
    folder = prepared(source_of(model), CTRANSLATE)
    prepared(source_of(model), "onnx")
    ours = process_cost([*COMMAND, "run", audio, "-m", model, "-d", work / "out"])
    jobs = {"earmark run": (ours, earmark.load(work / "out" / f"{audio.stem}.json").words)}
    for mode in ("default", "batched greedy"):
        cost = process_cost([sys.executable, "-c", PEER, folder, thread_count(), mode, audio, work / "peer"])
        jobs[f"faster-whisper, {mode}"] = cost, split_words((work / "peer").read_text("utf-8"))
    return jobs


def speed(options, work):
    yield "model", "audio s", "job", "wall s", "CPU s", "MB", "WER %", "wall / earmark's", "CPU / earmark's"
    for model in options.models or ["base", "small"]:
        for minutes in options.minutes or [1, 4]:
            text, seconds = join(documents(options.data, "librispeech-en")[1:], minutes, work / "talk.flac")
            jobs = side_by_side(model, work / "talk.flac", work)
            ours = jobs["earmark run"][0]
            for job, (cost, words) in jobs.items():
                costs = f"{cost.wall:.1f}", f"{cost.cpu:.1f}", round(cost.megabytes)
                ratios = f"{cost.wall / ours.wall:.2f}", f"{cost.cpu / ours.cpu:.2f}"
                yield model, round(seconds), job, *costs, error_rate(text, words), *ratios


def peers(options, work):
    """The same jobs on every recording of a split, which is what an error rate needs."""
    yield "model", "job", "wall s", "CPU s", "WER %", "of each recording"
    for model in options.models or ["base"]:
        rows = documents(options.data, "librispeech-en", options.split)[: options.recordings]
        results = [side_by_side(model, row["audio"], work) for row in rows]
        for job in results[0]:
            costs, heard = zip(*(result[job] for result in results), strict=True)
            counts = [score_words(split_words(row["text"]), words) for row, words in zip(rows, heard, strict=True)]
            seconds = round(sum(cost.wall for cost in costs)), round(sum(cost.cpu for cost in costs))
            each = ", ".join(f"{100 * count.wer:.1f}" for count in counts)
            yield model, job, *seconds, f"{100 * sum(counts, WordCounts()).wer:.1f}", each


def start_errors(reference, words):
    """Of the words that were recognised rightly."""
    pairs = align_words(reference, words)
    return [words[pairs.target[i]].start - reference[i].start for i in np.flatnonzero(pairs.equal)]


def accuracy(options, _):
    """The last two columns align the book's text: whole, and with every third run of 100 words left out."""
    yield "model", "corpus", "minutes", "x real time", "errors %", "starts in 0.1 s %", "aligned %", "with holes %"
    for model in options.models or ["base"]:
        load_recognizer(model)
        for corpus in options.corpora:
            counts, seconds, spent, errors = WordCounts(), 0, 0, ([], [], [])
            for row in documents(options.data, corpus)[: options.recordings]:
                recording = open_recording(row["audio"])
                cost, heard = cpu_seconds(lambda: recognize(recording, model=model))  # noqa: B023
                counts += score_words(split_words(row["text"]), heard.words)
                seconds, spent = seconds + recording.duration, spent + cost
                if reference := reference_words(row["words"] or ()):
                    errors[0].extend(start_errors(reference, heard.words))
                    holed = [word for index, word in enumerate(reference) if index // 100 % 3 != 1]
                    for found, text in zip(errors[1:], (reference, holed), strict=True):
                        timed = carry_times(text, heard.words, recording.duration)
                        found.extend(a.start - b.start for a, b in zip(timed, text, strict=True))
            shares = [f"{100 * np.mean(np.abs(found) <= 0.1):.1f}" if found else "" for found in errors]
            yield model, corpus, round(seconds / 60), round(seconds / spent), f"{100 * counts.wer:.1f}", *shares


def live(options, _):
    """A buffer that grows by a second at each call, from 3 to 15 s, at the start of each recording."""
    yield "model", "CPU ms a call, mean", "longest", "WER % at 15 s"
    for model in options.models or ["base"]:
        recognizer, costs, counts = load_recognizer(model), [], WordCounts()
        for row in documents(options.data, "librispeech-en"):
            recording = open_recording(row["audio"])
            for seconds in range(3, 16):
                cost, heard = cpu_seconds(lambda: recognizer.hear(recording.samples(0, seconds), language="en"))  # noqa: B023
                costs.append(1000 * cost)
            counts += score_words([word for word in reference_words(row["words"]) if word.start < 15], heard.words)
        yield model, round(np.mean(costs)), round(max(costs)), f"{100 * counts.wer:.1f}"


def memory(options, work):
    yield "model", "audio s", "CPU s", "peak MB", "WER %"
    for model in options.models or ["base"]:
        for minutes in options.minutes or [180]:
            text, seconds = join(documents(options.data, "librispeech-en", "train"), minutes, work / "long.flac")
            cost = process_cost([*COMMAND, "run", work / "long.flac", "-m", model, "-d", work])
            words = earmark.load(work / "long.json").words
            yield model, round(seconds), round(cost.cpu), round(cost.megabytes), error_rate(text, words)


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (speed, peers, accuracy, live, memory)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of the corpora")
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--models", nargs="+")
    parser.add_argument("--split", default="test", help="for peers")
    parser.add_argument("--minutes", nargs="+", type=float)
    parser.add_argument("--corpora", nargs="+", default=["librispeech-en", "read-pt", "commonvoice-zh"])
    parser.add_argument("--recordings", type=int, help="only the first so many of each corpus")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        table = measures[arguments.measure](arguments, Path(folder))
        print_table(next(table), table)
