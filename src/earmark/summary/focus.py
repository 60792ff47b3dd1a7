"""Steering a summary towards a subject."""

import numpy as np

from earmark._base.arrays import Array
from earmark.languages.tokens import split_words, word_key
from earmark.summary.background import background_of
from earmark.summary.document import Document
from earmark.summary.terms import hashes_of, is_content, stem_of, tokens_of
from earmark.summary.word_vectors import word_vectors

_NEAR = (0.42, 0.85)  # the cosines at which a word starts to count for another, and counts for all that it can
_NEAR_WORTH = 0.9  # of the word itself
_NEXT_DOOR = 0.6  # what a word of the query is worth in the sentence before or after
_RELEVANT = 0.36  # the least share of the query that a sentence on the subject holds
_BESIDE_BEST = 0.5  # and the least beside the sentence that holds most
_PULL = 30.0  # how many times more a sentence counts for holding all of it


def _stems(query: str, code: str) -> list[str]:
    """Its content words; or all its words if it has none, since "IT" and "WHO" are subjects too."""
    keys = [word_key(token) for token in tokens_of(split_words(query), code)[0]]
    content = [key for key in keys if is_content(key, code)]
    return list(dict.fromkeys(stem_of(key, code) for key in content or keys))


def _matches(document: Document, stem: str, cosines: Array) -> Array:
    """For each sentence, how nearly one of its words means the stem, from 0 to 1. `cosines` are by term."""
    # The dictionary may join a Mandarin word to its neighbours in one place and not in another.
    as_part = document.language.segmented and len(stem) > 1
    same = np.array([stem in own if as_part else stem == own for own in document.stems])
    near = np.append(np.interp(cosines, _NEAR, (0, _NEAR_WORTH)), 0)  # the last is for function words
    by_token = np.where(same[document.token_keys], 1, near[document.token_terms])
    return np.asarray(np.maximum.reduceat(by_token, document.first_tokens))


def focus_of(document: Document, query: str | None) -> Array | None:
    """For each sentence, a factor above 1 if it is on the subject, and else 0. None if there is no query."""
    if not query or not query.strip():
        return None
    stems = _stems(query, document.code)
    hashes = hashes_of(stems)
    rarity = np.log1p(1e-2 / background_of(hashes, document.code, np.ones(len(stems))))
    term_vectors = word_vectors(document.hashes, document.code)
    pairs = zip(stems, word_vectors(hashes, document.code), strict=True)
    matches = np.array([_matches(document, stem, term_vectors @ vector) for stem, vector in pairs])  # by stem and row
    padded = np.pad(matches, ((0, 0), (1, 1)))
    nearby = np.maximum(matches, _NEXT_DOOR * np.maximum(padded[:, 2:], padded[:, :-2]))
    shares = rarity / rarity.sum()
    own, with_neighbours = shares @ matches, shares @ nearby
    in_subject = with_neighbours >= max(_RELEVANT, _BESIDE_BEST * with_neighbours.max())
    has_own_part = own >= (_RELEVANT / 2 if len(stems) > 1 else _RELEVANT)
    # Where none of its words is said, each needs a near meaning: "weather" alone is not "climate change".
    is_anchored = (matches == 1).any() | (nearby > 0).all(0)
    return np.where(in_subject & has_own_part & is_anchored, 1 + _PULL * (own * with_neighbours), 0)
