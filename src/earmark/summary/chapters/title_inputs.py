"""What the two title networks know of a chapter's terms and of its phrases.

The order of the inputs is the trained networks', and the constant factors bring each to about unit scale.
"""

from typing import NamedTuple

import numpy as np

from earmark._base.arrays import Array, numbered, sum_by
from earmark.summary.chapters.phrases import KINDS, LONGEST, NUMBER, Phrases
from earmark.summary.document import Document
from earmark.summary.word_vectors import unit_rows, word_vectors

CANDIDATES = 40  # phrases of a chapter that the second network sees
_ELSEWHERE_PRIOR = 200  # terms added to the rest of the transcript, which may be all but empty
_ONE_HOT = np.eye(len(KINDS), dtype=np.float32)

Inputs = dict[str, Array]  # each a column, or a block of columns


class Candidates(NamedTuple):
    spans: Array  # (phrases, 2): the first and stop token of a mention
    counts: Array  # of its mentions
    inputs: Array


class _Slots(NamedTuple):
    """(phrases, LONGEST) each: a phrase's tokens, padded with its first."""

    tokens: Array
    inside: Array  # whether the slot is no padding
    counted: Array  # and whether it holds a term
    terms: Array  # that term's place among the chapter's


class TitleInputs:
    def __init__(self, document: Document, salience: Array | None) -> None:
        """`salience` is each sentence's probability of being a key one, where that is known."""
        self.document = document
        self.phrases = Phrases(document)
        spans = np.column_stack(self.phrases.spans())
        self._spans = spans[np.argsort(spans[:, 0], kind="stable")]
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
        document = self.document
        said = tokens[document.token_terms[tokens] >= 0]
        terms, firsts, mentions, counts = np.unique(
            document.token_terms[said], return_index=True, return_inverse=True, return_counts=True
        )
        elsewhere = self._totals[terms] - counts
        expected = document.background[terms] + elsewhere / (self._totals.sum() - len(said) + _ELSEWHERE_PRIOR)
        keyness = counts * np.log1p(counts / (len(said) + 1) / expected)
        keyness_rank = np.argsort(np.argsort(-keyness, kind="stable"))
        vectors = self._vectors[terms]
        places = np.arange(len(said)) / max(len(said), 1)
        rows = document.token_rows[said]
        by_mention = {
            "kind": _ONE_HOT[self.phrases.kinds[said]][:, : NUMBER + 1],
            **self._neighbours(said, said + 1),
            "place": places,
            "sentence length": np.log1p(document.english_lengths[rows]) / 3,
            "salience": 3 * self._salience[rows],
        }
        inputs = {
            "count": np.log(counts),
            "said once": counts == 1,
            "count beside the highest": counts / counts.max(initial=1),
            "count elsewhere": np.log1p(elsewhere) / 2,
            "keyness": keyness / keyness.max(initial=1),
            "keyness rank": np.log1p(keyness_rank) / 3,
            "rarity": self._rarity[terms] / 3,
            "first place": places[firsts],
            "near the start": np.exp(-firsts / 15),
            "total salience": np.log1p(3 * sum_by(mentions, self._salience[rows], len(terms))),
            "salience is known": np.full(len(terms), self._salience.any()),
            "chapter length": np.full(len(terms), np.log1p(len(said)) - 5),
            "letters": np.minimum([len(document.terms[term]) for term in terms], 8) / 4,
            "has a vector": vectors.any(1),
            "near the chapter's subject": 3 * vectors @ unit_rows(keyness @ vectors),
            "near the transcript's subject": 3 * vectors @ self._subject,
            "mentions": _means(mentions, by_mention),
            "vector": 2 * vectors,
        }
        return terms, _stacked(inputs).astype(np.float32)

    def candidates(self, tokens: Array, terms: Array, term_probabilities: Array) -> Candidates:
        """The chapter's likeliest phrases, and what the second network knows of each."""
        document, kinds = self.document, self.phrases.kinds
        spans, counts, context = self._distinct_phrases(tokens)
        slots = self._slots(spans, terms)
        likely = term_probabilities[slots.terms] * slots.counted
        sizes = slots.counted.sum(1)
        chapter_counts = np.bincount(document.token_terms[tokens] + 1)[terms + 1]
        term_counts = chapter_counts[slots.terms]
        inputs = {
            "mean probability": 3 * likely.sum(1) / sizes,
            "highest probability": 3 * likely.max(1),
            "lowest probability": 3 * np.where(slots.counted, likely, 1).min(1),
            "total probability": 2 * likely.sum(1),
            "total beside the best term's": likely.sum(1) / term_probabilities.max(),
            "first term's probability": 3 * likely[:, 0],
            "count": np.log(counts),
            "share of its rarest term": counts / np.where(slots.counted, term_counts, np.inf).min(1),
            "share of its commonest term": counts / (term_counts * slots.counted).max(1),
            "first place": (spans[:, 0] - tokens[0]) / len(tokens),
            "noun first": np.full(len(spans), document.language.noun_first),
            "segmented": np.full(len(spans), document.language.segmented),
            "length": np.eye(LONGEST)[slots.inside.sum(1) - 1],
            "kinds": (_ONE_HOT[kinds[slots.tokens]] * slots.inside[..., None]).sum(1),
            "first kind": _ONE_HOT[kinds[spans[:, 0]]],
            "last kind": _ONE_HOT[kinds[spans[:, 1] - 1]],
            "mentions": context,
        }
        order = np.argsort(-likely.sum(1) / (sizes + 1), kind="stable")
        best = order[~_repeats_a_term(slots)[order]][:CANDIDATES]
        return Candidates(spans[best], counts[best], _stacked(inputs)[best].astype(np.float32))

    def _distinct_phrases(self, tokens: Array) -> tuple[Array, Array, Array]:
        """For each phrase of the chapter: its first mention, how many it has, and what surrounds them."""
        first, stop = np.searchsorted(self._spans[:, 0], [tokens[0], tokens[-1] + 1])
        spans = self._spans[first:stop]
        mentions, _ = numbered(self.document.token_keys[slice(*span)].tobytes() for span in spans.tolist())
        _, firsts, counts = np.unique(mentions, return_index=True, return_counts=True)
        salience = self._salience[self.document.token_rows[spans[:, 0]]]
        return spans[firsts], counts, _means(mentions, self._neighbours(*spans.T) | {"salience": 3 * salience})

    def _neighbours(self, firsts: Array, stops: Array) -> Inputs:
        before, after = self.phrases.kind_before(firsts), self.phrases.kind_after(stops)
        return {"kind before": _ONE_HOT[before], "kind after": _ONE_HOT[after]}

    def _slots(self, spans: Array, terms: Array) -> _Slots:
        firsts, stops = spans[:, :1], spans[:, 1:]
        running = firsts + np.arange(LONGEST)
        inside = running < stops
        tokens = np.where(inside, running, firsts)
        own_terms = self.document.token_terms[tokens]
        return _Slots(tokens, inside, inside & (own_terms >= 0), np.searchsorted(terms, own_terms))


def _repeats_a_term(slots: _Slots) -> Array:
    same = slots.terms[:, :, None] == slots.terms[:, None]
    both_counted = slots.counted[:, :, None] & slots.counted[:, None]
    return np.asarray(np.triu(same & both_counted, 1).any((1, 2)))


def _stacked(inputs: Inputs) -> Array:
    return np.column_stack(list(inputs.values()))


def _means(groups: Array, inputs: Inputs) -> Array:
    """For each group, the mean of its members' inputs."""
    rows, counts = _stacked(inputs), np.bincount(groups)
    sums = np.zeros((len(counts), rows.shape[1]))
    np.add.at(sums, groups, rows)
    return np.asarray(sums / counts[:, None])
