"""The probability that a person would put each sentence in a long extract, by two logistic models.

The general one is the mean of models fitted to different corpora and languages. The other knows conversation, and in
English its common words; it counts for more the more of a transcript is short interjections.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from earmark._base.array_files import map_arrays, save_arrays
from earmark._base.arrays import Array
from earmark._base.files import SHIPPED_MODELS
from earmark.summary.chapters.cohesion import chapter_numbers
from earmark.summary.document import Document
from earmark.summary.matrix import Matrix
from earmark.summary.ranker.features import Features, share_before
from earmark.summary.terms import find_hashes, hashes_of

KIND = "summary ranker"
SHIPPED = SHIPPED_MODELS / "summary-ranker.safetensors"
WORDS_LANGUAGE = "en"  # of the corpus from which single words got their weights
PAIR_SLOTS = 1 << 15
_KNUTH_HASH = 2654435761
# What these say of a sentence changes from one genre to the next, so the general model does without them.
CONVERSATION_ONLY = ("position", "opening", "closing", "rate", "pause", "own", "capital", "finished")
MOST_CONVERSATION = 0.85
STORY_LEAD, FIRST_LEAD = 0.6, 0.4  # log-odds for opening a short story, and a short recording
_LEAD_TOKENS, _NEWS_TOKENS = 40, 1500  # over which that fades, and the length of a story that halves it
_SHORT_SENTENCE, _PRIOR_SENTENCES = 3, 10  # tokens; and so many longer ones are taken as given
_SHORT_SHARES = (0.08, 0.22)  # of the sentences, between which a transcript turns into a conversation


def general_inputs(features: Features) -> Array:
    return np.stack([values for name, values in features.items() if not name.startswith(CONVERSATION_ONLY)], 1)


def conversation_inputs(features: Features) -> Array:
    plain = np.stack(list(features.values()), 1)
    return np.hstack([plain, np.abs(plain), plain * features["length"][:, None] / 2])


def word_inputs(document: Document, vocabulary: Array) -> Matrix:
    """Words, first words, last words and hashed pairs. All words outside the vocabulary count as one."""
    rows, width = document.token_rows, len(vocabulary) + 1
    ids = (find_hashes(vocabulary, hashes_of(document.stems)) + 1).astype(np.int64)[document.token_keys]
    scale = 1 / np.sqrt(document.token_counts + 2)[rows]
    first = np.append(True, np.diff(rows) > 0)
    last = np.roll(first, -1)
    with_next = ids * width + np.roll(ids, -1)
    pairs = (with_next * _KNUTH_HASH >> 7) % PAIR_SLOTS
    columns = np.stack([ids, width + ids, 2 * width + ids, 3 * width + pairs], 1)
    values = np.stack([scale, 0.5 * first, 0.5 * last, 0.7 * scale * ~last], 1)
    return Matrix(np.repeat(rows, 4), columns.ravel(), values.ravel(), (document.size, 3 * width + PAIR_SLOTS))


def conversation_share(document: Document) -> float:
    """Nearly half of a meeting's sentences have three words or fewer, and hardly any of a bulletin's."""
    short = (document.token_counts <= _SHORT_SENTENCE).sum() / (document.size + _PRIOR_SENTENCES)
    return float(np.interp(short, _SHORT_SHARES, (0, MOST_CONVERSATION)))


def _lead(document: Document, groups: Array) -> Array:
    """1 at the start of a news-length group of sentences, and less further in, or in a long group."""
    tokens = document.token_counts
    totals = np.bincount(groups, tokens)[groups]
    lead: Array = np.exp(-share_before(groups, tokens) * totals / _LEAD_TOKENS) / (1 + (totals / _NEWS_TOKENS) ** 2)
    return lead


@dataclass(frozen=True)
class Ranker:
    """Each model's last weight is its bias."""

    general: Array
    conversation: Array  # empty to use the general model alone
    vocabulary: Array  # sorted hashes of English stems
    words: Array

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**map_arrays(path, KIND)[0])

    def save(self, path: Path) -> None:
        save_arrays(path, KIND, vars(self))

    def log_odds(self, document: Document, features: Features, edges: list[int]) -> Array:
        chapters = chapter_numbers(edges)
        odds: Array = general_inputs(features) @ self.general[:-1] + self.general[-1]
        odds += STORY_LEAD * _lead(document, chapters) + FIRST_LEAD * _lead(document, np.zeros_like(chapters))
        if len(self.conversation) and (share := conversation_share(document)):
            talk = conversation_inputs(features) @ self.conversation[:-1] + self.conversation[-1]
            if document.code == WORDS_LANGUAGE:
                talk += word_inputs(document, self.vocabulary).times(self.words)
            odds += share * (talk - odds)
        return odds


@cache
def shipped_ranker() -> Ranker:
    return Ranker.load(SHIPPED)
