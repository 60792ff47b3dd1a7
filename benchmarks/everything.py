"""Every feature through the Python call, the command and the server, at three sizes, with its peer where one runs.

python benchmarks/everything.py DATA [--only FEATURE...] [--sizes SIZE...] [--peers]

The Python call, the server and the peers are timed with their models loaded; the command, from start to exit.
"""

import argparse
import json
import logging
import socket
import subprocess
import tempfile
import time
import wave
from collections.abc import Callable
from contextlib import contextmanager
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import httpx
import numpy as np
from common import COMMAND, print_table, process_cost, read_corpus
from websockets.sync.client import connect

import earmark
from earmark.audio.decoding import RATE, open_recording
from earmark.formats import render_transcript
from earmark.formats.stream import StreamReader
from earmark.live import LiveCaptioner
from earmark.scoring.sources import score, score_summary
from earmark.search import search
from earmark.summary.collection.archive import index_folder
from earmark.tasks import Task, write_files
from earmark.training.maxent.inputs import Inputs, train_own

# Words and seconds of audio; then the same for streams.
SIZES = {"small": (500, 15, 60, 6), "usual": (5_000, 90, 300, 15), "ten times": (50_000, 900, 3_000, 150)}
WARM_UP = (500, 5, 20, 3)


class Feature(NamedTuple):
    source: str  # the input's name in a size's folder
    arguments: str  # of the command; {} is that folder
    python: Callable[[Path], object]
    served: Callable[[httpx.Client, Path], object] | None = None
    peer: Callable[[], Callable[[Path], object]] | None = None  # loads it


def write_words(data, folder, count, streamed):
    rows, now = [], 0.0
    spoken = (row for call in read_corpus(data / "speech/earnings22-en/test.jsonl.xz") for row in call["words"])
    for token, start, end, speaker in islice(cycle(spoken), count):
        length = min(max(end - start, 0.05), 1) + 0.02
        rows.append({"word": f" {token}", "start": round(now, 2), "end": round(now + length, 2), "speaker": speaker})
        now += length + 0.5 * token.endswith(".")
    bare = [row | {"word": row["word"].lower().rstrip(".,?!;:…")} for row in rows if any(map(str.isalnum, row["word"]))]
    texts = {"marked": rows, "bare": bare, "tenth": rows[: count // 10]}
    texts |= {f"archive/{first}": rows[first : first + 300] for first in range(0, count, 300)}
    (folder / "archive").mkdir(parents=True)
    for name, chosen in texts.items():
        (folder / f"{name}.txt").write_text(text := "".join(row["word"] for row in chosen), encoding="utf-8")
        if name in ("marked", "bare"):
            (folder / f"{name}.json").write_text(json.dumps({"segments": [{"text": text, "words": chosen}]}))
    earmark.subtitle(folder / "marked.json", punctuator="maxent").save(folder / "marked.srt")
    results = (json.dumps({"result": bare[first : first + 20]}) for first in range(0, streamed, 20))
    (folder / "stream.jsonl").write_text("\n".join(results))


def write_speech(data, folder, seconds, streamed):
    books, sounds, script = data / "speech/librispeech-en", [], []
    for book in read_corpus(books / "test.jsonl.xz"):
        script += [token for token, _, end, *_ in book["words"] if end + sum(map(len, sounds)) / RATE < seconds]
        sounds.append(open_recording(books / book["audio"]).samples())
    (folder / "script.txt").write_text(" ".join(script), encoding="utf-8")
    for name, length in (("speech.wav", seconds), ("stream.wav", streamed)):
        with wave.open(str(folder / name), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes((np.concatenate(sounds)[: length * RATE] * 32767).astype("<i2").tobytes())


def live_words(path):
    captioner, reader = LiveCaptioner(), StreamReader()
    return [captioner.feed_words(reader.feed(line)) for line in path.open("rb")], captioner.close()


def live_audio(path):
    captioner = LiveCaptioner()
    return captioner.feed_audio(open_recording(path).samples()), captioner.close()


def post(endpoint, client, path):
    return client.post(endpoint, files={"file": (path.name, path.read_bytes())}).raise_for_status()


def job(client, path):
    """Through the queue, and then each file that `run` writes."""
    address = f"/v1/jobs/{post('/v1/jobs', client, path).json()['id']}"
    while client.get(address).json()["state"] in ("waiting", "running"):
        time.sleep(0.05)
    for ending in ("txt", "json", "srt", "vtt", "summary.md", "digest.mp3", "html"):
        client.get(f"{address}/files/{ending}").raise_for_status()


def live_socket(client, path):
    with connect(f"ws://127.0.0.1:{client.base_url.port}/v1/live", proxy=None, max_queue=None) as stream:
        for block in open_recording(path).blocks(1):
            stream.send((block * 32767).astype("<i2").tobytes())
        stream.send("end")
        return list(stream)


def xlm_r():
    from punctuation import xlm_roberta

    forward = xlm_roberta()
    return lambda path: forward(path.with_suffix(".txt").read_text("utf-8"))


def rouge_score():
    from rouge_score.rouge_scorer import RougeScorer

    scorer = RougeScorer(["rouge1", "rouge2", "rougeL"], use_stemmer=True)
    return lambda path: scorer.score(path.with_stem("marked").read_text("utf-8"), path.read_text("utf-8"))


def sumy():
    from summaries import sumy_order

    return lambda path: sumy_order(earmark.punctuate(path), "sumy-lexrank")


def word_file(path):
    write_files(Task("convert", path, None, "docx"), {"docx": path.with_suffix(".docx")})


FEATURES = {
    "convert": Feature("marked.json", "convert -f ctm", lambda p: render_transcript(earmark.load(p), "ctm")),
    "punctuate": Feature("bare.json", "punctuate", earmark.punctuate, partial(post, "/v1/punctuate"), xlm_r),
    "maxent": Feature("bare.json", "punctuate --punctuator maxent", partial(earmark.punctuate, punctuator="maxent")),
    "subtitle": Feature(
        "marked.json", "subtitle", lambda p: earmark.subtitle(p).render(), partial(post, "/v1/subtitle")
    ),
    "summarize": Feature(
        "marked.json", "summarize", lambda p: earmark.summarize(p).render(), partial(post, "/v1/summarize"), sumy
    ),
    "wording": Feature("marked.json", "convert --wording clean", partial(earmark.load, wording="clean")),
    "fix": Feature(
        "marked.srt", "subtitle --fix --max-line-width 37", partial(earmark.subtitle, fix=True, max_line_width=37)
    ),
    "ebu-tt-d": Feature("marked.json", "subtitle -f ebu-tt-d", lambda p: earmark.subtitle(p).render("ebu-tt-d")),
    "docx": Feature("marked.json", "convert -o {}/talk.docx", word_file),
    "search": Feature("archive", "search revenue", lambda p: search("revenue", [p])),
    "index": Feature("archive", "index", lambda p: index_folder(p, p.with_suffix(".index"))),
    "train": Feature("marked.json", "train -o {}/model", lambda p: train_own(Inputs([p])).save(p.parent / "trained")),
    "score": Feature("marked.json", "score {}/bare.json", lambda p: score(p, p.with_stem("bare"))),
    "rouge": Feature(
        "tenth.txt",
        "score --summary {}/marked.txt",
        lambda p: score_summary([p.with_stem("marked")], p),
        None,
        rouge_score,
    ),
    "live-words": Feature("stream.jsonl", "live -f vtt", live_words),
    "live-audio": Feature("stream.wav", "live -f vtt", live_audio, live_socket),
    "transcribe": Feature("speech.wav", "transcribe", earmark.transcribe, partial(post, "/v1/audio/transcriptions")),
    "align": Feature(
        "speech.wav", "transcribe --text {}/script.txt", lambda p: earmark.transcribe(p, text=p.with_name("script.txt"))
    ),
    "run": Feature("speech.wav", "run -d {}/out --force", lambda p: earmark.run(p).save(p.parent / "made"), job),
}


def timed(work, path):
    began = time.perf_counter()
    work(path)
    return f"{time.perf_counter() - began:.2f}"


@contextmanager
def server(folder):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [*COMMAND, "serve", "--port", str(port), "--data-dir", folder / "jobs"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            transport = httpx.HTTPTransport(retries=8)
            yield httpx.Client(base_url=f"http://127.0.0.1:{port}", transport=transport, timeout=None)
        finally:
            process.terminate()


def measure(name, root, client, args):
    source, arguments, python, served, peer = FEATURES[name]
    callers = [python, served and partial(served, client), peer() if peer and args.peers else None]
    for caller in filter(None, callers):
        caller(root / "warm" / source)
    for size in args.sizes:
        path = root / size / source
        if size == "ten times":
            callers[2] = None  # the peers would take from minutes to hours
        called, answered, theirs = (timed(caller, path) if caller else "" for caller in callers)
        command = [*COMMAND, *(argument.format(path.parent) for argument in arguments.split()), path]
        cost = process_cost(command, stderr=subprocess.DEVNULL)
        beside = theirs and f"{peer.__name__} {theirs}"
        yield name, size, called, f"{cost.wall:.2f}", round(cost.megabytes), answered, beside


def start_and_workers(root):
    yield "earmark --help", f"{min(process_cost([*COMMAND, '--help']).wall for _ in range(5)):.2f}"
    (root / "many").mkdir()
    for number in range(6):
        (root / "many" / f"{number}.json").write_bytes((root / "usual" / "bare.json").read_bytes())
    for jobs in (1, 2):
        command = ["env", "OMP_NUM_THREADS=1", *COMMAND, "punctuate", root / "many", "-d", root / "done", "--force"]
        cost = process_cost([*command, "--jobs", jobs], stderr=subprocess.DEVNULL)
        yield f"punctuate six usual files, {jobs} one-thread workers", f"{cost.wall:.2f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", default=[*FEATURES, "other"], choices=[*FEATURES, "other"])
    parser.add_argument("--sizes", nargs="+", default=list(SIZES), choices=SIZES)
    parser.add_argument("--peers", action="store_true")
    args = parser.parse_args()
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as name, server(Path(name)) as client:
        root = Path(name)
        for size, (words, seconds, live_count, live_seconds) in (SIZES | {"warm": WARM_UP}).items():
            write_words(args.data, root / size, words, live_count)
            write_speech(args.data, root / size, seconds, live_seconds)
        header = ["feature", "input", "Python, s", "command, s", "its peak MB", "server, s", "peer, s"]
        print_table(
            header, (row for each in FEATURES if each in args.only for row in measure(each, root, client, args))
        )
        if "other" in args.only:
            print_table(["command", "seconds"], start_and_workers(root))


if __name__ == "__main__":
    main()
