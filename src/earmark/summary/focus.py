"""Steering a summary towards a subject."""

import logging

import numpy as np

from earmark._base.arrays import Array
from earmark.languages.tokens import split_words, word_key
from earmark.summary.document import Document
from earmark.summary.methods.selection import unit_range
from earmark.summary.terms import is_content, stem_of, tokens_of

_PULL = 30.0  # how many times more a sentence on the subject counts
_RELATED = 0.15  # what sharing terms with such sentences, or standing beside one, is worth


def focus_of(document: Document, query: str | None) -> Array | None:
    """A factor of 1 or more for each sentence, None without a query, and zeros if its subject does not come up."""
    if not query or not query.strip():
        return None
    keys = map(word_key, tokens_of(split_words(query), document.code)[0])
    stems = {stem_of(key, document.code) for key in keys if is_content(key, document.code)}
    # The dictionary may join a Mandarin word to its neighbours in one place and not in another.
    parts = [stem for stem in stems if len(stem) > 1 and document.language.segmented]
    asked = np.array([term in stems or any(part in term for part in parts) for term in document.terms], bool)
    if not asked.any():
        logging.getLogger(__name__).warning("the subject %r does not come up, so the summary is empty", query)
        return np.zeros(document.size)
    holds = document.counts.with_values(np.ones(len(document.counts.values)))
    direct = holds.times(asked * np.log1p(document.size / document.spread))
    direct /= direct.max()
    alike = unit_range(document.vectors.times(document.vectors.weighted_rows(direct)))
    beside = np.convolve(direct, [0.2, 0, 0.4])[1:-1]
    focus: Array = 1 + _PULL * (direct + _RELATED * (alike + beside) / 2)
    return focus
