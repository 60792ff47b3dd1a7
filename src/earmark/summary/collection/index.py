"""The external collection: an index of a user's archive, mapped into memory, for feedback and background."""

from array import array
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from earmark._base.array_files import map_arrays, save_arrays
from earmark._base.arrays import Array, ranges
from earmark.errors import InputError, ModelError, OptionError
from earmark.settings.summary import SummarySettings
from earmark.summary.background import background_of
from earmark.summary.collection.retrieval import longest_postings, top_matches
from earmark.summary.document import Document
from earmark.summary.matrix import Matrix, Sparse
from earmark.summary.methods.feedback import Feedback
from earmark.summary.methods.likelihood import lift
from earmark.summary.terms import TermCounter, find_hashes, hashes_of

KIND = "index"
PASSAGE = 1000  # terms; a longer text is indexed in passages, so that feedback stays on one subject
_SHIPPED_TERMS = 100_000  # the shipped background counts as this much text, which steadies a small archive
_ARRAYS = {"hashes", "totals", "lengths", "text_starts", "terms", "counts", "term_starts", "texts", "text_counts"}


def build_index(texts: Iterable[str], code: str, path: Path) -> int:
    """Write the index of some texts in one language, and say how many passages it holds."""
    from scipy.sparse import csr_array

    counter = TermCounter(code)
    terms, counts, starts = array("i"), array("H"), [0]
    for text in texts:
        for passage in counter.passages(text, PASSAGE):
            terms.extend(passage)
            counts.extend(passage.values())
            starts.append(len(terms))
    if not terms:
        raise InputError("there are no words to index")
    hashes, places = np.unique(hashes_of(counter.ids), return_inverse=True)
    by_text = csr_array((counts, places.astype(np.int32)[terms], starts), (len(starts) - 1, len(hashes)))
    by_text.sum_duplicates()
    by_term, lengths = by_text.T.tocsr(), by_text.sum(axis=1)
    for term in np.flatnonzero(np.diff(by_term.indptr) > 1).tolist():  # best first, so that a search may stop early
        span = slice(by_term.indptr[term], by_term.indptr[term + 1])
        order = np.argsort(-(by_term.data[span] / lengths[by_term.indices[span]]), kind="stable")
        by_term.indices[span], by_term.data[span] = by_term.indices[span][order], by_term.data[span][order]
    arrays = {
        "hashes": hashes,
        "totals": by_text.sum(axis=0).astype(np.int64),
        "lengths": lengths.astype(np.int32),
        "text_starts": by_text.indptr.astype(np.int64),
        "terms": by_text.indices.astype(np.int32, copy=False),
        "counts": by_text.data,
        "term_starts": by_term.indptr.astype(np.int64),
        "texts": by_term.indices.astype(np.int32, copy=False),
        "text_counts": by_term.data,
    }
    save_arrays(path, KIND, arrays, language=code)
    return len(lengths)


def index_beside(folder: Path) -> Path:
    """Where a folder's index is by default."""
    return Path(f"{folder if folder.name not in ('', '..') else folder.resolve()}.index")


def is_index(path: Path) -> bool:
    """Of any format version, and whole or not."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return f'"kind":"{KIND}"'.encode() in file.read(200)


class Collection:
    """An index, named by its file or by the folder that it stands beside."""

    def __init__(self, path: Path) -> None:
        if path.is_dir() and not index_beside(path).exists():
            raise ModelError(f"{path} has no index yet: make one with 'earmark index {path}'")
        self.path = path = index_beside(path) if path.is_dir() else path
        self.arrays, notes = map_arrays(path, KIND)
        if self.arrays.keys() != _ARRAYS or "language" not in notes:
            raise ModelError(f"{path} is damaged: make it again with 'earmark index'")
        self.code = notes["language"]

    def _background(self, hashes: Array, general: Array) -> Array:
        totals = self.arrays["totals"]
        at = find_hashes(self.arrays["hashes"], hashes)
        counts = np.where(at < 0, 0, totals[at])
        mixed: Array = (counts + _SHIPPED_TERMS * general) / (totals.sum() + _SHIPPED_TERMS)
        return mixed

    def background(self, document: Document) -> Array:
        """P(w|BG) for the document's terms, as the archive has them."""
        if document.code != self.code:
            raise OptionError(f"{self.path} indexes {self.code} text, but the transcript is in {document.code}")
        return self._background(document.hashes, document.background)

    def feedback(self, document: Document, settings: SummarySettings) -> Feedback:
        """For each sentence, the passages likeliest to generate it."""
        stored, width = self.arrays, len(document.terms)
        places = find_hashes(stored["hashes"], document.hashes)
        found = top_matches(document.counts, self._postings(document, places, settings), settings.feedback_documents)
        used = np.unique(found.indices)
        starts = stored["text_starts"][used]
        lengths = stored["text_starts"][used + 1] - starts
        at = ranges(starts, lengths)
        terms = stored["terms"][at]
        extra = np.setdiff1d(np.flatnonzero(np.bincount(terms)), places)
        columns = np.zeros(len(stored["hashes"]), np.int32)
        columns[places[places >= 0]] = np.flatnonzero(places >= 0)  # the document's terms keep their columns
        columns[extra] = width + np.arange(len(extra))
        rows = np.repeat(np.arange(len(used)), lengths)
        texts = Matrix(rows, columns[terms], stored["counts"][at].astype(float), (len(used), width + len(extra)))
        hashes = stored["hashes"][extra]
        others = self._background(hashes, background_of(hashes, self.code, stored["totals"][extra]))
        return Feedback(found[:, used].sign(), texts, np.append(document.background, others), settings)

    def _postings(self, document: Document, places: Array, settings: SummarySettings) -> Sparse:
        stored = self.arrays
        starts = stored["term_starts"][places]
        lengths = np.where(places < 0, 0, stored["term_starts"][places + 1] - starts)
        lengths = np.minimum(lengths, longest_postings(document.spread, lengths))
        at, rows = ranges(starts, lengths), np.repeat(np.arange(len(places)), lengths)
        texts = stored["texts"][at]
        shares = stored["text_counts"][at] / stored["lengths"][texts]
        lifted = lift(shares, document.background[rows], settings.smoothing)
        return Matrix(rows, texts, lifted, (len(places), len(stored["lengths"]))).sparse()
