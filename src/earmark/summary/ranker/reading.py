"""What the networks make of a transcript's sentences."""

from typing import NamedTuple

from earmark._base.arrays import Array
from earmark.summary.chapters.cuts import likeliest_edges
from earmark.summary.document import Document
from earmark.summary.network import neighbours, probabilities
from earmark.summary.ranker.context import courtesies
from earmark.summary.ranker.encoder import sentence_vectors
from earmark.summary.ranker.evidence import Evidence
from earmark.summary.weights import shipped_networks

COURTESY = 0.05  # what is left of a greeting's probability of being usable


class Reading(NamedTuple):
    evidence: Evidence
    key: Array  # each sentence's probability of telling one of the few points that a reader should learn
    usable: Array  # that of saying something, and needing no sentence before it
    edges: list[int]  # each chapter's first row, and the row after the last

    def same_point(self, row: int, others: slice) -> Array:
        """For each of the others, the probability that it tells the same point as one sentence, if both are key."""
        return probabilities(shipped_networks().pairs, self.evidence.likeness(row, others), [])[:, 0]


def read(document: Document) -> Reading:
    networks = shipped_networks()
    evidence = Evidence(document, sentence_vectors(document), networks.usual)
    key, usable, opens = probabilities(networks.sentences, evidence.inputs(), neighbours([document.size])).T
    usable[courtesies(document)] *= COURTESY
    return Reading(evidence, key, usable, likeliest_edges(document, opens, evidence.cohesive_edges))
