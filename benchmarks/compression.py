"""Two ways to fit the neural punctuator into 75 MB, coarser weights or fewer layers, and what each costs.

python benchmarks/compression.py DATA [--steps 250]

Each depth is trained from XLM-R on the same windows of English, and scored on dev text.
"""

import argparse
import json
import tempfile
from itertools import count
from pathlib import Path
from unittest.mock import patch

import numpy as np
import torch
import zstandard
from common import cpu_seconds, print_table

from earmark._base.hub import folder_of
from earmark.languages.tokens import split_words
from earmark.punctuation.neural.encoder import WINDOW, TextEncoder
from earmark.punctuation.neural.pieces import Splitter
from earmark.scoring.marks import count_marks
from earmark.training.corpora import read_texts
from earmark.training.neural import fine_tuning
from earmark.training.neural.encoder import Encoder
from earmark.training.neural.export import BITS, export_encoder
from earmark.training.neural.heads import USUAL_BIAS
from earmark.training.neural.quantization import observe
from earmark.training.neural.recipes import BASE
from earmark.training.neural.vocabulary import pruned
from earmark.training.neural.windows import TextSource, Windows

FULL = 8.0  # bits: no rounding beyond what 8-bit arithmetic needs
MODELS = {12: (FULL, BITS, 4.0), 7: (FULL,)}  # layers, and the bits a weight
TRAIN, DEV = ("en-changelog", "en-audreytang", "en-whitehouse", "en-presidential"), ("en-ted-nc", "en-changelog")


def rows(data, steps, work):
    base = folder_of(BASE)
    vocabulary = json.loads((base / "tokenizer.json").read_bytes())["model"]["vocab"]
    sources = [TextSource(read_texts(data / "text" / name / "train.jsonl.xz"), 1) for name in TRAIN]
    kept = pruned(vocabulary, sources)
    pieces = [vocabulary[index] for index in kept]
    texts = (text for name in DEV for text in read_texts(data / "text" / name / "dev.jsonl.xz")[:15])
    dev = [split_words(text[:4000])[:-1] for text in texts]
    wanted = np.array([word.kind for words in dev for word in words])
    for layers, sizes in MODELS.items():
        torch.manual_seed(0)
        model = Encoder(base / "model.safetensors", kept, hears=False)
        del model.layers[layers:]
        with patch.multiple(fine_tuning, monotonic=count().__next__, PIECES_A_STEP=768):  # a step for a second
            fine_tuning.fine_tune(model, Splitter(pieces), sources, steps / 60, work / f"{layers}.pt")
        windows = Windows(sources, Splitter(pieces), seed=1)
        inputs = observe(model, (windows.batch(8, WINDOW)[:2] for _ in range(8)))
        for bits in sizes:
            graph = export_encoder(model, inputs, bits)
            encoder = TextEncoder(graph, Splitter(pieces))
            seconds, marks = cpu_seconds(lambda e=encoder: np.concatenate([e.read(words).marks for words in dev]))
            f = count_marks(wanted, (marks + USUAL_BIAS).argmax(1)).marks.f
            loss, size = -marks[np.arange(len(wanted)), wanted].mean(), len(zstandard.compress(graph, 1)) / 1e6
            yield layers, f"{bits:g}", round(size), f"{100 * f:.1f}", f"{loss:.4f}", round(len(wanted) / seconds)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--steps", type=int, default=250)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        header = ["layers", "bits a weight", "MB", "F", "log loss", "words a second"]
        print_table(header, rows(args.data, args.steps, Path(folder)))
