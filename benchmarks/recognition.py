"""Recognition: speed beside its peers, error rates and word times, and memory.

python benchmarks/recognition.py DATA speed [--minutes 4] [--peers transformers small turbo]
python benchmarks/recognition.py DATA accuracy [--models auto small] [--corpora read-pt] [--split dev] [--recordings N]
python benchmarks/recognition.py DATA memory [--minutes 180]
"""

import argparse
import re
import sys
import tempfile
import time
from fractions import Fraction
from functools import lru_cache, partial
from itertools import cycle, groupby, product
from pathlib import Path

import av
import numpy as np
from common import COMMAND, cpu_seconds, print_table, process_cost, read_corpus
from rapidfuzz.distance import Levenshtein
from whisper_normalizer.english import EnglishTextNormalizer

import earmark
from earmark._base.hub import folder_of
from earmark._base.meanwhile import each_at_once
from earmark._base.onnx_graph import Graph
from earmark._base.runtime import open_session, thread_count
from earmark._base.store import prepared
from earmark.audio.decoding import RATE, open_recording
from earmark.audio.vad import speech_probabilities
from earmark.languages import language_for
from earmark.languages.tokens import split_words
from earmark.recognition import load_recognizer, recognize
from earmark.recognition.alignment import carry_times
from earmark.recognition.registry import source_of
from earmark.recognition.whisper.loading import CTRANSLATE
from earmark.scoring.alignment import align_words

ENCODER_OPERATIONS = 14.5e9  # Parakeet's, for a second of sound that is heard whole and at its own pace
CORPORA = ["librispeech-en", "clinic-en-bench", "read-pt", "languages-bench", "commonvoice-zh"]
ENGLISH = EnglishTextNormalizer()

FASTER_WHISPER = """
import sys
import numpy
from faster_whisper import BatchedInferencePipeline, WhisperModel
from faster_whisper.feature_extractor import FeatureExtractor
folder, threads, samples, output = sys.argv[1:]
whisper = WhisperModel(folder, "cpu", compute_type="int8", cpu_threads=int(threads))
whisper.feature_extractor = FeatureExtractor(feature_size=whisper.model.n_mels)
model = BatchedInferencePipeline(whisper)
segments, _ = model.transcribe(numpy.load(samples), word_timestamps=True, beam_size=1, batch_size=8)
open(output, "w", encoding="utf-8").write("".join(segment.text for segment in segments))
"""
TRANSFORMERS = """
import sys
import numpy, torch
from transformers import AutoProcessor, ParakeetForTDT
folder, threads, samples, output = sys.argv[1:]
torch.set_num_threads(int(threads))
processor, model = AutoProcessor.from_pretrained(folder), ParakeetForTDT.from_pretrained(folder)
sound, texts = numpy.load(samples), []
for first in range(0, len(sound) - 1600, 480000):
    with torch.inference_mode():
        found = model.generate(**processor(sound[first : first + 480000], sampling_rate=16000, return_tensors="pt"))
    texts += processor.batch_decode(found.sequences, skip_special_tokens=True)
open(output, "w", encoding="utf-8").write(" ".join(texts))
"""


def documents(data, corpus, split="test"):
    folder = data / "speech" / corpus
    path = folder / f"{split}.jsonl.xz"
    rows = read_corpus(path if path.exists() else next(folder.glob("*.jsonl.xz")))  # some have just one split
    for row in rows:
        row["audio"] = folder / row["audio"]
        row["text"] = row.get("text") or " ".join(turn["text"] for turn in row["turns"])
    return rows


def reference_words(rows):
    return [split_words(token)[0]._replace(start=start, end=end) for token, start, end, *_ in rows]


def join(rows, minutes, path):
    """Write whole clips of the documents, over and over, until they last that long. Returns the text and seconds."""
    texts, written, opened = [], 0, lru_cache(1)(open_recording)
    clips = [(row["audio"], *clip) for row in rows for clip in row["clips"]]
    with av.open(str(path), "w") as container:
        stream = container.add_stream("flac", rate=RATE, layout="mono", options={"compression_level": "0"})
        for audio, start, end, text in cycle(clips):
            if written >= minutes * 60 * RATE:
                break
            samples = (opened(audio).samples(start, end) * 32768).astype(np.int16)
            frame = av.AudioFrame.from_ndarray(samples[None], "s16", "mono")
            frame.sample_rate, frame.time_base, frame.pts = RATE, Fraction(1, RATE), written
            container.mux(stream.encode(frame))
            texts.append(text)
            written += len(samples)
        container.mux(stream.encode())
    return " ".join(texts), written / RATE


def units(text, language):
    """Without case or marks. English is normalised as Whisper's authors do, and a stutter counts once."""
    if not language_for(language).spaced:
        return re.findall(r"[a-z0-9]+|\w", text.lower())
    if language != "en":
        return re.findall(r"\w+", text.lower())
    plain = re.sub(r"\bok\b", "okay", ENGLISH(text)) + " "
    return re.sub(r"(?<!\S)((?:\S+ ){1,4}?)\1+", r"\1", plain).split()


def errors_in(text, reference, language="en"):
    """The errors, and the units of the reference."""
    truth = units(reference, language)
    return np.array([Levenshtein.distance(truth, units(text, language)), len(truth)])


def percent(counts):
    return f"{100 * counts[0] / counts[1]:.1f}"


def eight_bit_limit(work):
    """Operations a second of one 8-bit matrix product whose weights stay in the cache, on all the cores."""
    size, repeats = 1024, 200
    graph = Graph(work / "product.onnx")
    rows = graph.input("rows", np.uint8, [size, size])
    graph.save({"product": graph("MatMulInteger", rows, np.ones((size, size), np.int8))})
    session, inputs = open_session(str(work / "product.onnx"), threads=1), {"rows": np.ones((size, size), np.uint8)}
    began = time.perf_counter()
    each_at_once(lambda _: [session.run(None, inputs)[0].size for _ in range(repeats)], range(thread_count()))
    return 2 * size**3 * repeats * thread_count() / (time.perf_counter() - began)


def peer_job(peer, work):
    """Its name, cost and text. A run on one second comes first, so that its files are in memory as ours are."""
    if peer == "transformers":
        name, script, model = "Parakeet in `transformers`", TRANSFORMERS, folder_of(source_of("parakeet"))
    else:
        name, script, model = f"faster-whisper `{peer}`, batched", FASTER_WHISPER, prepared(source_of(peer), CTRANSLATE)
    for samples in (work / "second.npy", work / "talk.npy"):
        cost = process_cost([sys.executable, "-c", script, model, thread_count(), samples, work / "peer"])
    return name, cost, (work / "peer").read_text("utf-8")


def speed(options, work):
    """Whole processes, start-up included. The peers only recognise, and are given the samples decoded."""
    yield "audio, s", "job", "wall, s", "CPU, s", "MB", "word errors, %", "wall / earmark's", "of the 8-bit limit, %"
    limit = eight_bit_limit(work)
    for minutes in options.minutes or [4]:
        text, seconds = join(documents(options.data, "librispeech-en")[1:], minutes, work / "talk.flac")
        samples = open_recording(work / "talk.flac").samples()
        np.save(work / "talk.npy", samples)
        np.save(work / "second.npy", samples[:RATE])
        for folder in (work / f"first-{minutes}", work / f"second-{minutes}"):
            ours = process_cost([*COMMAND, "run", work / "talk.flac", "-d", folder])
        jobs = [("`earmark run`, every output", ours, earmark.load(folder / "talk.json").text)]
        for name, cost, heard in jobs + [peer_job(peer, work) for peer in options.peers]:
            costs = f"{cost.wall:.1f}", f"{cost.cpu:.1f}", round(cost.megabytes)
            share = round(100 * ENCODER_OPERATIONS * seconds / cost.wall / limit) if cost is ours else ""
            yield round(seconds), name, *costs, percent(errors_in(heard, text)), f"{cost.wall / ours.wall:.1f}", share


def start_errors(reference, words):
    """Of the words that were recognised rightly."""
    pairs = align_words(reference, words)
    return [words[pairs.target[i]].start - reference[i].start for i in np.flatnonzero(pairs.equal)]


def accuracy(options, _):
    """The last two columns align the book's text: whole, and with every third run of 100 words left out."""
    yield "model", "corpus", "language", "minutes", "x real time", "errors, %", "starts in 0.1 s, %", "aligned", "holed"
    for model, corpus in product(options.models, options.corpora):
        rows = documents(options.data, corpus, options.split)[: options.recordings]
        for language, group in groupby(rows, key=lambda row: row["lang"]):
            load_recognizer(model, language)
            counts, seconds, spent, errors = np.zeros(2), 0, 0, ([], [], [])
            for row in group:
                recording = open_recording(row["audio"])
                speech_probabilities(recording)
                cost, heard = cpu_seconds(partial(recognize, recording, model=model))
                counts += errors_in(heard.text, row["text"], language)
                seconds, spent = seconds + recording.duration, spent + cost
                if reference := reference_words(row.get("words") or ()):
                    errors[0].extend(start_errors(reference, heard.words))
                    holed = [word for index, word in enumerate(reference) if index // 100 % 3 != 1]
                    for found, text in zip(errors[1:], (reference, holed), strict=True):
                        timed = carry_times(text, heard.words, recording.duration)
                        found.extend(a.start - b.start for a, b in zip(timed, text, strict=True))
            shares = [f"{100 * np.mean(np.abs(found) <= 0.1):.1f}" if found else "" for found in errors]
            yield model, corpus, language, round(seconds / 60), round(seconds / spent), percent(counts), *shares


def memory(options, work):
    yield "audio, s", "CPU, s", "peak, MB", "word errors, %"
    for minutes in options.minutes or [180]:
        text, seconds = join(documents(options.data, "librispeech-en", "train"), minutes, work / "long.flac")
        cost = process_cost([*COMMAND, "run", work / "long.flac", "-d", work / str(minutes)])
        heard = earmark.load(work / str(minutes) / "long.json").text
        yield round(seconds), round(cost.cpu), round(cost.megabytes), percent(errors_in(heard, text))


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (speed, accuracy, memory)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of the corpora")
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--models", nargs="+", default=["auto"])
    parser.add_argument("--peers", nargs="*", default=["transformers", "small", "turbo"])
    parser.add_argument("--split", default="test")
    parser.add_argument("--minutes", nargs="+", type=float)
    parser.add_argument("--corpora", nargs="+", default=CORPORA)
    parser.add_argument("--recordings", type=int, help="only the first so many of each corpus")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        table = measures[arguments.measure](arguments, Path(folder))
        print_table(next(table), table)
