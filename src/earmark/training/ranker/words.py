"""Distil word vectors from a sentence encoder: it reads each common word alone, and the main axes are kept."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import numpy as np

from earmark._base.array_files import save_arrays
from earmark._base.arrays import Array
from earmark.languages import language_for
from earmark.languages.tokens import split_signs, word_key
from earmark.languages.zh import simplified
from earmark.summary.terms import hashes_of, is_content, stem_of
from earmark.summary.word_vectors import KIND, WIDTH, unit_rows
from earmark.training.background import CORPORA
from earmark.training.corpora import read_rows

TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
STEMS = {"en": 18_000, "pt": 14_000, "zh": 22_000}
_BATCH = 256
_STEPS_A_DEVIATION = 5  # so coarse that a number compresses to about four bits
_WHITENING = 0.5  # of each axis's deviation is divided out, lest a few axes make all rare words alike


def common_words(data: Path, code: str) -> dict[str, str]:
    """The stems that the most texts hold, each with its commonest form."""
    import rjieba

    texts_with: Counter[str] = Counter()
    for name in CORPORA[code]:
        for row in read_rows(data / "text" / name / "train.jsonl.xz"):
            text = row["text"]
            texts_with.update(set(rjieba.cut(simplified(text)) if language_for(code).segmented else text.split()))
    counts: Counter[str] = Counter()
    forms: dict[str, str] = {}
    for token, count in sorted(texts_with.items(), key=lambda item: (-item[1], item[0])):
        form = split_signs(token)[1]
        if form.isalpha() and is_content(word_key(form), code):
            stem = stem_of(word_key(form), code)
            counts[stem] += count
            forms.setdefault(stem, form)
    return {stem: forms[stem] for stem, _ in counts.most_common(STEMS[code])}


def teacher_vectors(words: Sequence[str]) -> Array:
    import torch
    from transformers import AutoModel, AutoTokenizer

    pieces = AutoTokenizer.from_pretrained(TEACHER)(list(words))["input_ids"]
    model = AutoModel.from_pretrained(TEACHER, dtype=torch.bfloat16).eval()
    vectors = np.zeros((len(words), model.config.hidden_size), np.float32)
    by_length = sorted(range(len(words)), key=lambda word: len(pieces[word]))
    for _, group in groupby(by_length, lambda word: len(pieces[word])):
        alike = list(group)
        for first in range(0, len(alike), _BATCH):
            batch = alike[first : first + _BATCH]
            with torch.inference_mode():
                states = model(input_ids=torch.tensor([pieces[word] for word in batch])).last_hidden_state
            vectors[batch] = states.float().mean(1).numpy()
    return vectors


def reduced(vectors: Array) -> Array:
    """The first principal components, as small whole numbers."""
    centred = unit_rows(vectors) - unit_rows(vectors).mean(0)
    variances, axes = np.linalg.eigh(np.cov(centred.T))
    units = unit_rows(centred @ axes[:, -WIDTH:] / variances[-WIDTH:] ** (_WHITENING / 2))
    return np.asarray(np.rint(units * _STEPS_A_DEVIATION * WIDTH**0.5), np.int8)


def train_word_vectors(data: Path, path: Path) -> None:
    words = {code: common_words(data, code) for code in STEMS}
    vectors = reduced(teacher_vectors([form for forms in words.values() for form in forms.values()]))
    by_language = np.split(vectors, np.cumsum([len(forms) for forms in words.values()])[:-1])
    arrays: dict[str, Array] = {}
    for (code, forms), own in zip(words.items(), by_language, strict=True):
        hashes, rows = np.unique(hashes_of(forms), return_index=True)
        arrays |= {f"{code}.hashes": hashes, f"{code}.vectors": own[rows]}
    save_arrays(path, KIND, arrays)
