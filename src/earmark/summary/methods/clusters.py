"""Overlapped sentence clusters (Liu et al., 2014, section 3): the prior, and feedback from within the document."""

import numpy as np
from scipy.sparse import eye_array
from scipy.special import logsumexp

from earmark._base.arrays import Array
from earmark.settings.summary import SummarySettings
from earmark.summary.collection.retrieval import top_matches
from earmark.summary.document import Document
from earmark.summary.matrix import Matrix, Sparse
from earmark.summary.methods.likelihood import lifts, likelihood_by

_OVERLAP_WEIGHT, _CLUSTER_WEIGHT = 0.03, 0.2  # in the normalised prior, beside the log-likelihood of one term


class Clusters:
    """Each sentence with its k nearest by cosine. A sentence that shares no term with it is no neighbour."""

    def __init__(self, document: Document, settings: SummarySettings) -> None:
        self.document, self.settings = document, settings
        vectors = document.vectors
        nearest = top_matches(vectors, vectors.transposed.sparse(), settings.neighbours, others=True)
        self.members: Sparse = nearest.sign() + eye_array(document.size, format="csr")  # cluster by sentence
        self.counts = Matrix.of(self.members @ document.counts.sparse())

    def log_prior(self) -> Array:
        """Eq. 5. As printed the likelihood drowns |OverClu|; normalised, both count for each term of the document."""
        overlaps = np.log(self.members.sum(axis=0))
        likelihood = likelihood_by(self.document, self.counts, self.settings)
        if self.settings.prior == "normalised":
            overlaps *= _OVERLAP_WEIGHT * self.document.counts.values.sum()
            likelihood *= _CLUSTER_WEIGHT
        prior: Array = overlaps + likelihood - logsumexp(overlaps + likelihood)
        return prior

    def feedback(self) -> Sparse:
        """How often each other sentence is in the M clusters likeliest to generate each sentence."""
        postings = lifts(self.counts, self.document.background, self.settings.smoothing).sparse().T.tocsr()
        chosen = top_matches(self.document.counts, postings, self.settings.feedback_clusters).sign() @ self.members
        chosen.data[chosen.indices == Matrix.of(chosen).rows] = 0
        chosen.eliminate_zeros()
        return chosen
