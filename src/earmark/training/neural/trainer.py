"""Training a neural punctuator: the encoder on text, then its heads on speech, then its biases on development data."""

import hashlib
import json
import logging
import shutil
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import zstandard

from earmark._base.files import cache_folder, replacing, write_bytes, write_text
from earmark._base.hub import folder_of
from earmark._base.model_files import HEARING_FORMAT, write_model
from earmark.errors import EarmarkError, InputError
from earmark.languages import code_of, detect_language
from earmark.languages.tokens import split_words, word_key
from earmark.punctuation.neural.encoder import WINDOW
from earmark.punctuation.neural.heads import borrowed
from earmark.punctuation.neural.pieces import Splitter
from earmark.punctuation.neural.punctuator import NeuralPunctuator, load_encoder, load_neural
from earmark.punctuation.neural.shipped import GRAPH, PIECES
from earmark.training.corpora import read_texts
from earmark.training.neural.recipes import Recipe, read_recipe
from earmark.training.neural.vocabulary import pruned
from earmark.training.neural.windows import Source, TextSource, Windows

log = logging.getLogger(__name__)
FEWEST_MARKS = 50
CALIBRATION_BATCHES = 8


def train_neural(
    inputs: Sequence[Path],
    output: Path,
    *,
    language: str | None,
    recipe: Path | None,
    data: Path | None,
    minutes: float,
) -> None:
    """Run again with the same texts and output, it goes on from its last checkpoint."""
    if not find_spec("torch"):
        raise EarmarkError("training a neural model needs torch: install earmark with the 'train' extra")
    from earmark.training.neural.heads import fit_biases, fit_heads, text_heads

    plan = read_recipe(recipe, data or recipe.parent) if recipe else _own_recipe(inputs, language)
    earlier = load_neural(plan.start) if plan.start else None  # now, so that a bad one is refused before hours of work
    work = work_folder(plan, output)
    if plan.text and not (work / GRAPH).exists():
        _train_encoder(plan, minutes, work)
    trained = work if plan.text or not plan.start else plan.start
    encoder = load_encoder(trained)
    if earlier and earlier.encoder.hears:
        heads = dict(earlier.heads) if encoder.hears else text_heads()
    else:
        for_text = dict(earlier.heads) if earlier else text_heads()
        heads = borrowed(for_text) if encoder.hears else for_text
    if plan.speech:
        heads |= fit_heads(encoder, plan.speech, work)
    model = NeuralPunctuator(encoder, heads, earlier.biases if earlier and not plan.text else {})
    settings = {"biases": fit_biases(model, plan.languages, plan.dev, work), "heads_fit_encoder": True}
    for name in (PIECES, GRAPH):
        with replacing(output / name) as temporary:
            shutil.copyfile(trained / name, temporary)
    arrays = {f"{name}.{part}": array for name, head in heads.items() for part, array in head._asdict().items()}
    write_model(output, "neural", settings, arrays, HEARING_FORMAT if encoder.hears else 1)
    shutil.rmtree(work)


def work_folder(plan: Recipe, output: Path) -> Path:
    """Where the checkpoints lie. Other texts, or another output, start afresh."""
    key = [str(output.resolve()), plan.base, [(sum(map(len, text.texts)), text.share) for text in plan.text]]
    key += [repr(part) for part in (plan.start, *plan.timed) if part]
    folder = cache_folder() / "training" / hashlib.sha256(json.dumps(key).encode()).hexdigest()[:16]
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _own_recipe(inputs: Sequence[Path], language: str | None) -> Recipe:
    texts = [text for path in inputs for text in read_texts(path)]
    words = split_words(" ".join(text[:100_000] for text in texts[:100]))
    if sum(bool(word.kind) for word in words) < FEWEST_MARKS:
        raise InputError(f"the texts hold fewer than {FEWEST_MARKS} marks: a model needs punctuated text to learn from")
    code = code_of(language or detect_language([word_key(word.text) for word in words]))
    return Recipe([TextSource(texts, 1)], [code])


def _train_encoder(plan: Recipe, minutes: float, work: Path) -> None:
    from earmark.training.neural.encoder import Encoder
    from earmark.training.neural.export import export_encoder
    from earmark.training.neural.fine_tuning import fine_tune
    from earmark.training.neural.quantization import observe
    from earmark.training.neural.warm_start import start_from

    base = folder_of(Path(plan.base) if Path(plan.base).is_dir() else plan.base)
    vocabulary = json.loads((base / "tokenizer.json").read_bytes())["model"]["vocab"]
    kept = pruned(vocabulary, plan.text)
    pieces = [(vocabulary[index][0], round(vocabulary[index][1], 3)) for index in kept]
    model, splitter = Encoder(base / "model.safetensors", kept, hears=bool(plan.timed)), Splitter(pieces)
    if plan.start:
        start_from(model, plan.start)
    sources: list[Source] = [*plan.text, *(corpus.source(work) for corpus in plan.timed)]
    fine_tune(model, splitter, sources, minutes, work / "checkpoint.pt")
    log.info("rounding the weights")
    windows = Windows(sources, splitter, seed=0)
    inputs = observe(model, (windows.batch(8, WINDOW)[:2] for _ in range(CALIBRATION_BATCHES)))
    write_text(work / PIECES, json.dumps(pieces, ensure_ascii=False, separators=(",", ":")))
    write_bytes(work / GRAPH, zstandard.ZstdCompressor(1, write_checksum=True).compress(export_encoder(model, inputs)))
