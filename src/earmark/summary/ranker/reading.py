"""What the networks make of a transcript's sentences."""

from typing import NamedTuple

import numpy as np

from earmark._base.arrays import Array
from earmark.summary.chapters.cuts import SURE, likeliest_edges, sure_levels
from earmark.summary.document import Document
from earmark.summary.network import neighbours, probabilities
from earmark.summary.ranker.context import courtesies
from earmark.summary.ranker.encoder import sentence_vectors
from earmark.summary.ranker.evidence import Evidence
from earmark.summary.weights import shipped_networks

COURTESY = 0.05  # what is left of a greeting's probability of being usable
# Lengths are in English words.
SHORT = 1500  # the network learnt from longer transcripts, and is shy of cutting one below this
HEADLINES = 15  # a sentence that starts so early may be the headlines
FIRST_STORY = 85  # a cut so early may show only when the first sentences are read too
# The cosine by meaning between so many words on each side of a cut, and where it starts to speak for or against one.
SUBJECT_REACH, OTHER_SUBJECT, SAME_SUBJECT = 70, 0.4, 0.6
# The probability that a cut in a short transcript needs: alone, where cohesion cuts, and with another subject too.
SURE_ALONE, SURE_IF_COHESIVE, SURE_IF_OTHER_SUBJECT = 0.5, 0.1, 0.03


class Reading(NamedTuple):
    evidence: Evidence
    key: Array  # each sentence's probability of telling one of the few points that a reader should learn
    usable: Array  # that of saying something, and needing no sentence before it
    edges: list[int]  # each chapter's first row, and the row after the last

    def same_point(self, row: int, others: slice) -> Array:
        """For each of the others, the probability that it tells the same point as one sentence, if both are key."""
        return probabilities(shipped_networks().pairs, self.evidence.likeness(row, others), [])[:, 0]


def read(document: Document) -> Reading:
    encoded = sentence_vectors(document)
    evidence = Evidence(document, encoded, shipped_networks().usual)
    key, usable, opens = _judged(evidence)
    usable[courtesies(document)] *= COURTESY
    if document.english_lengths.sum() < SHORT:
        edges = _story_edges(evidence, encoded, opens)
    else:
        edges = likeliest_edges(document, opens, sure_levels(evidence.cohesive_edges))
    return Reading(evidence, key, usable, edges)


def _judged(evidence: Evidence) -> Array:
    """(3, sentences): the probabilities of being key, of being usable, and of opening a chapter."""
    return probabilities(shipped_networks().sentences, evidence.inputs(), neighbours([evidence.document.size])).T


def _story_edges(evidence: Evidence, encoded: Array, opens: Array) -> list[int]:
    """A short transcript is read again without its opening: headlines name every story, so that none seems new."""
    document = evidence.document
    starts = np.cumsum(document.english_lengths) - document.english_lengths
    skipped = int(np.searchsorted(starts, HEADLINES))
    opens = np.where(starts < FIRST_STORY, opens, 0)
    body_cuts = []
    if document.english_lengths[skipped:].any():
        body = Evidence(document.from_row(skipped), encoded[skipped:], shipped_networks().usual)
        _, _, opens_in_body = _judged(body)
        opens[skipped + 1 :] = np.maximum(opens[skipped + 1 :], opens_in_body[1:])
        body_cuts = [skipped + edge for edge in body.cohesive_edges[1:-1]]

    likeness = evidence.meaning.likeness_across(SUBJECT_REACH)
    cohesive = _beside(body_cuts, document.size)
    cohesive_in_either = cohesive | _beside(evidence.cohesive_edges[1:-1], document.size)
    sure = np.where(cohesive, SURE_IF_COHESIVE, SURE_ALONE)
    sure[cohesive_in_either & (likeness < OTHER_SUBJECT)] = SURE_IF_OTHER_SUBJECT
    sure[likeness > SAME_SUBJECT] = SURE
    return likeliest_edges(document, opens, sure)


def _beside(cuts: list[int], size: int) -> Array:
    """Whether each row is at a cut or next to one, since cohesion is often a sentence out."""
    return np.isin(np.arange(size), [cut + step for cut in cuts for step in (-1, 0, 1)])
