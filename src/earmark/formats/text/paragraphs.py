"""A transcript as a reader meets it: paragraph by paragraph."""

from collections.abc import Collection, Iterator
from itertools import pairwise

from earmark.transcript import Transcript, Word

PARAGRAPH_PAUSE = 2.0  # seconds
PARAGRAPH_WORDS = 120  # a paragraph this long ends with its sentence


def paragraphs(transcript: Transcript, cuts: Collection[int] = ()) -> Iterator[tuple[Word, ...]]:
    """The words, parted at each turn and before each of `cuts`, and between segments at pauses or when many."""
    words = transcript.words
    edges = {segment.first for segment in transcript.segments}
    first = 0
    for i, (word, following) in enumerate(pairwise(words), 1):
        parted = word.speaker != following.speaker or following.tag == "turn" or i in cuts
        if parted or (i in edges and _ends_paragraph(word, following, i - first)):
            yield words[first:i]
            first = i
    if words:
        yield words[first:]


def _ends_paragraph(word: Word, following: Word, length: int) -> bool:
    """For the last word of a segment. Text in the picture stands alone."""
    if "sign" in (word.tag, following.tag):
        return True
    pause = following.start - word.end if following.start is not None and word.end is not None else 0
    excess = max(pause / PARAGRAPH_PAUSE, length / PARAGRAPH_WORDS)
    return word.tag != "turn" and excess >= (1 if word.ends_sentence else 2)
