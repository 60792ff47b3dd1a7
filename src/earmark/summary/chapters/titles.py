"""A chapter's title: one of its noun phrases.

One network gives each term's probability of being in a reader's title, and a second scores the phrases that hold the
likeliest terms.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from earmark._base.arrays import Array, numbered, sum_by
from earmark.summary.chapters.phrases import KINDS, LONGEST, NUMBER, Phrases
from earmark.summary.document import Document
from earmark.summary.network import probabilities
from earmark.summary.weights import shipped_networks
from earmark.summary.word_vectors import unit_rows, word_vectors

CANDIDATES = 40  # phrases of a chapter that the second network sees
ONE_WORD = 0.5  # what is left of the score of a phrase of one word, which seldom tells enough
UNTAGGED_ONCE = 0.1  # and of a longer one said once, where no tagger tells a phrase from chance neighbours
_LONGEST_TITLE = 80  # characters
_OPENING_TOKENS = 5
_ONE_HOT = np.eye(len(KINDS), dtype=np.float32)


class Candidates(NamedTuple):
    spans: Array  # (phrases, 2): the first and stop token of a mention
    counts: Array  # of its mentions
    inputs: Array


class Titler:
    def __init__(self, document: Document, salience: Array | None) -> None:
        """`salience` is each sentence's probability of being a key one, where that is known."""
        self.document = document
        self.phrases = Phrases(document)
        self._spans = np.column_stack(self.phrases.spans())
        self._spans = self._spans[np.argsort(self._spans[:, 0], kind="stable")]
        self._salience = np.zeros(document.size) if salience is None else salience
        self._totals = document.counts.column_sums
        self._vectors = word_vectors(document.hashes, document.code)
        self._rarity = document.rarity
        self._subject = unit_rows((np.sqrt(self._totals) * self._rarity) @ self._vectors)

    def tokens(self, first: int, stop: int) -> Array:
        """Of rows `first` to `stop`."""
        return np.arange(*np.searchsorted(self.document.token_rows, [first, stop]))

    def term_inputs(self, tokens: Array) -> tuple[Array, Array]:
        """The chapter's terms, and what the first network knows of each."""
        document, phrases = self.document, self.phrases
        said = tokens[document.token_terms[tokens] >= 0]
        terms, firsts, mentions, counts = np.unique(
            document.token_terms[said], return_index=True, return_inverse=True, return_counts=True
        )
        elsewhere = self._totals[terms] - counts
        expected = document.background[terms] + elsewhere / (self._totals.sum() - len(said) + 200)
        keyness = counts * np.log1p(counts / (len(said) + 1) / expected)
        vectors = self._vectors[terms]
        places = np.arange(len(said)) / max(len(said), 1)
        salience = self._salience[document.token_rows[said]]
        by_mention = np.column_stack(
            [
                _ONE_HOT[phrases.kinds[said]][:, : NUMBER + 1],
                _ONE_HOT[phrases.kind_before(said)],
                _ONE_HOT[phrases.kind_after(said + 1)],
                places,
                np.log1p(document.english_lengths[document.token_rows[said]]) / 3,
                3 * salience,
            ]
        )
        columns = [
            np.log(counts),
            counts == 1,
            counts / counts.max(initial=1),
            np.log1p(elsewhere) / 2,
            keyness / keyness.max(initial=1),
            np.log1p(np.argsort(np.argsort(-keyness, kind="stable"))) / 3,
            self._rarity[terms] / 3,
            places[firsts],
            np.exp(-firsts / 15),
            np.log1p(3 * sum_by(mentions, salience, len(terms))),
            np.full(len(terms), self._salience.any()),
            np.full(len(terms), np.log1p(len(said)) - 5),
            np.minimum([len(document.terms[term]) for term in terms], 8) / 4,
            vectors.any(1),
            3 * vectors @ unit_rows(keyness @ vectors),
            3 * vectors @ self._subject,
        ]
        return terms, np.column_stack([*columns, _means(mentions, by_mention), 2 * vectors]).astype(np.float32)

    def candidates(self, tokens: Array, terms: Array, term_probabilities: Array) -> Candidates:
        """The chapter's likeliest phrases, and what the second network knows of each."""
        document, phrases = self.document, self.phrases
        spans = self._spans[slice(*np.searchsorted(self._spans[:, 0], [tokens[0], tokens[-1] + 1]))]
        mentions, _ = numbered(document.token_keys[first:stop].tobytes() for first, stop in spans.tolist())
        _, firsts, counts = np.unique(mentions, return_index=True, return_counts=True)
        contexts = [_ONE_HOT[phrases.kind_before(spans[:, 0])], _ONE_HOT[phrases.kind_after(spans[:, 1])]]
        salience = self._salience[document.token_rows[spans[:, 0]]]
        context = _means(mentions, np.column_stack([*contexts, 3 * salience]))
        spans = spans[firsts]

        places = spans[:, :1] + np.arange(LONGEST)  # (phrases, LONGEST) tokens, of which some are beyond the phrase
        inside = places < spans[:, 1:]
        places = np.where(inside, places, spans[:, :1])
        counted = inside & (document.token_terms[places] >= 0)
        at = np.searchsorted(terms, document.token_terms[places]).clip(0, len(terms) - 1)
        likely = term_probabilities[at] * counted
        size = counted.sum(1)
        term_counts = np.bincount(document.token_terms[tokens] + 1)[terms + 1][at]
        columns = [
            3 * likely.sum(1) / size,
            3 * likely.max(1),
            3 * np.where(counted, likely, 1).min(1),
            2 * likely.sum(1),
            likely.sum(1) / term_probabilities.max(),
            3 * likely[:, 0],
            np.log(counts),
            counts / np.where(counted, term_counts, np.inf).min(1),
            counts / (term_counts * counted).max(1),
            (spans[:, 0] - tokens[0]) / len(tokens),
            np.full(len(spans), document.language.noun_first),
            np.full(len(spans), document.language.segmented),
            np.eye(LONGEST)[inside.sum(1) - 1],
            (_ONE_HOT[phrases.kinds[places]] * inside[..., None]).sum(1),
            _ONE_HOT[phrases.kinds[spans[:, 0]]],
            _ONE_HOT[phrases.kinds[spans[:, 1] - 1]],
            context,
        ]
        same_term = (at[:, :, None] == at[:, None]) & counted[:, :, None] & counted[:, None]
        repeats = np.triu(same_term, 1).any((1, 2))
        best = np.argsort(-likely.sum(1) / (size + 1), kind="stable")
        best = best[~repeats[best]][:CANDIDATES]
        return Candidates(spans[best], counts[best], np.column_stack(columns)[best].astype(np.float32))

    def _trust(self, spans: Array, counts: Array) -> Array:
        """A factor for each phrase, for what the networks did not learn. `counts` are its mentions in the chapter."""
        single = spans[:, 1] - spans[:, 0] == 1
        factors = np.where(single, ONE_WORD, 1)
        if not self.phrases.tagged:
            factors[~single & (counts == 1)] = UNTAGGED_ONCE
        if not self.document.language.function_words:
            # A word that stands alone may be a function word, unless this chapter repeats it and the others do not.
            totals = self._totals[self.document.token_terms[spans[:, 0]]]
            factors[single & ((counts == 1) | (counts < totals / 2))] = UNTAGGED_ONCE**2
        return factors

    def titles(self, first: int, stop: int) -> Iterator[str]:
        """For rows `first` to `stop`, best first. The last resort is their opening words."""
        networks = shipped_networks()
        tokens = self.tokens(first, stop)
        terms, inputs = self.term_inputs(tokens)
        if len(terms):
            likely = probabilities(networks.title_terms, inputs, [])[:, 0]
            spans, counts, inputs = self.candidates(tokens, terms, likely)
            scores = probabilities(networks.title_phrases, inputs, [])[:, 0] * self._trust(spans, counts)
            yield from (self.phrases.written(*span) for span in spans[np.argsort(-scores, kind="stable")])
        yield self.phrases.written(tokens[0], tokens[:_OPENING_TOKENS][-1] + 1)


def _means(groups: Array, rows: Array) -> Array:
    counts = np.bincount(groups)
    sums = np.zeros((len(counts), rows.shape[1]))
    np.add.at(sums, groups, rows)
    return np.asarray(sums / counts[:, None])


def chapter_titles(document: Document, edges: list[int], salience: Array | None) -> list[str]:
    """No title is part of an earlier one, unless its chapter has no other phrase."""
    titler = Titler(document, salience)
    titles: list[str] = []
    for first, stop in pairwise(edges):
        *phrases, opening = titler.titles(first, stop)
        earlier = "\n".join(titles).lower()
        fresh = [phrase for phrase in phrases if phrase.lower() not in earlier]
        titles.append([*fresh, *phrases, opening][0][:_LONGEST_TITLE])
    return titles
