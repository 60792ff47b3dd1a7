"""Fit the two networks that choose a chapter's title."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from earmark._base.arrays import Array
from earmark.summary.chapters.title_inputs import TitleInputs
from earmark.summary.document import Document
from earmark.summary.network import Weights, probabilities
from earmark.summary.terms import TermCounter
from earmark.summary.word_vectors import WIDTH
from earmark.training.ranker.fitting import Recipe, Rows, fit_network

TERMS = Recipe(width=64, blocks=0, epochs=4, batch=12, rate=5e-3, dropout=0.1)
PHRASES = Recipe(width=64, blocks=0, epochs=8, members=3, batch=24, rate=5e-3, dropout=0.1)
WHOLE_PHRASE = 0.4  # the share of a phrase's target that it earns by being a whole phrase of the labelled title
WITHOUT_VECTORS = 0.25  # of the chapters, as in a language that has none
_BETWEEN_PHRASES = re.compile("(?:, |: | and | e |[、，：与與和及])(?:the |[oa]s? )?|^(?:the|an?|[oa]s?|uma?) ")


class Titled(NamedTuple):
    """A labelled chapter."""

    inputs: TitleInputs
    tokens: Array
    title: str
    wanted: Array  # whether each of the document's terms is in the title


def titled_chapters(
    document: Document, edges: Sequence[int], titles: Sequence[str], salience: Array | None
) -> Iterator[Titled]:
    inputs = TitleInputs(document, salience)
    for (first, stop), title in zip(pairwise(edges), titles, strict=True):
        counter = TermCounter(document.code)
        counter.terms(title)
        wanted = np.array([term in counter.ids for term in document.terms])
        if document.counts.row_sums[first:stop].any():
            yield Titled(inputs, inputs.tokens(first, stop), title, wanted)


def _phrase_rows(chapter: Titled, terms: Array, likely: Array) -> Rows:
    """A phrase's target is the share of its terms that the title has, less if it has few of the title's."""
    spans, _, inputs = chapter.inputs.candidates(chapter.tokens, terms, likely)
    whole = set(_BETWEEN_PHRASES.split(chapter.title.lower()))
    targets = np.zeros((len(spans), 1))
    for number, (first, stop) in enumerate(spans.tolist()):
        own = chapter.inputs.document.token_terms[first:stop]
        hits = chapter.wanted[own[own >= 0]]
        overlap = hits.mean() * min(hits.sum() / 3, 1) ** 0.5
        is_whole = chapter.inputs.phrases.written(first, stop).lower() in whole
        targets[number] = (1 - WHOLE_PHRASE) * overlap + WHOLE_PHRASE * is_whole
    return Rows(inputs, targets, np.ones(targets.shape))


def _noise(width: int, random: np.random.Generator) -> Array:
    factors = np.ones(width)
    factors[-WIDTH:] = random.random() > WITHOUT_VECTORS
    return factors


def fit_titles(chapters: Sequence[Titled]) -> tuple[Weights, Weights]:
    described = [chapter.inputs.term_inputs(chapter.tokens) for chapter in chapters]
    term_rows = [
        Rows(inputs, chapter.wanted[terms, None], np.ones((len(terms), 1)))
        for chapter, (terms, inputs) in zip(chapters, described, strict=True)
    ]
    term_network = fit_network(term_rows, TERMS, _noise)
    phrase_rows = [
        _phrase_rows(chapter, terms, probabilities(term_network, inputs, [])[:, 0])
        for chapter, (terms, inputs) in zip(chapters, described, strict=True)
    ]
    return term_network, fit_network(phrase_rows, PHRASES)
