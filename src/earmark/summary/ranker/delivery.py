"""The part of the prior that comes from the sound: how prominently a sentence is said, and how surely it was heard.

No corpus at hand has both recordings and people's extracts, so these weights are set, small, and not learnt.
"""

import numpy as np

from earmark._base.arrays import Array
from earmark.summary.document import Document
from earmark.summary.ranker.features import standardised

PROMINENCE_WEIGHT = 0.12  # log-odds for one deviation
_FEWEST_FRAMES = 10


def prominence(document: Document) -> Array:
    """Loudness, pitch height and pitch range, in deviations from the same speaker's other sentences."""
    result = np.zeros(document.size)
    if document.transcript.audio is None or document.times is None:
        return result
    from earmark.audio.decoding import recording_of
    from earmark.audio.pitch import FRAME_RATE, recording_contours

    contours = recording_contours(recording_of(document.transcript))
    measures = np.full((document.size, 3), np.nan)
    frames = ((document.times - contours.start) * FRAME_RATE).astype(int).clip(0)
    for row, (first, stop) in enumerate(frames):
        voiced = contours.pitch[first:stop] > 0
        if voiced.sum() >= _FEWEST_FRAMES:
            pitches = np.sort(np.log(contours.pitch[first:stop][voiced]))
            low, middle, high = pitches[len(pitches) * np.array([1, 5, 9]) // 10]
            measures[row] = contours.energy[first:stop][voiced].mean(), middle, high - low
    for speaker in np.unique(document.speakers):
        own = (document.speakers == speaker) & ~np.isnan(measures[:, 0])
        if own.sum() > 2:
            result[own] = np.mean([standardised(column, document.lengths[own] + 1) for column in measures[own].T], 0)
    return result


def trust(document: Document) -> Array:
    """The share of each sentence's pairs of words that were heard right, beside the usual share; at most 1."""
    by_word = np.array([word.confidence for word in document.transcript.words], float)
    confidences = by_word[document.token_words[:, 0]]
    known = ~np.isnan(confidences)
    if not known.any() or not (usual := confidences[known].mean()):
        return np.ones(document.size)
    means = np.bincount(document.token_rows, np.where(known, confidences, usual)) / document.token_counts
    shares: Array = (means / usual).clip(0.1, 1) ** 2
    return shares
