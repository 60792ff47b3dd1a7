"""The parts of a summary, which point into its transcript."""

from bisect import bisect_right
from typing import NamedTuple

from earmark.transcript import Transcript, join_words, segment_over
from earmark.words.shown import shown_words


class Sentence(NamedTuple):
    index: int  # type: ignore[assignment]  # its place among the transcript's segments
    rank: int  # the order in which it was chosen, from 0
    score: float  # on the method's own scale
    first: int  # it is `words[first:stop]`
    stop: int
    start: float | None
    end: float | None
    speaker: str | None
    text: str  # in the shown wording


class Chapter(NamedTuple):
    title: str
    first: int  # it is `words[first:stop]`; the chapters cover the transcript
    stop: int
    start: float | None
    end: float | None
    gist: Sentence  # its best sentence; one that the summary had no room for ranks after all the others


def sentence_of(transcript: Transcript, first: int, stop: int, *, rank: int, score: float) -> Sentence:
    """Any run of the spoken words as a sentence."""
    words = shown_words([word for word in transcript.words[first:stop] if not word.tag])
    start, end = times_of(transcript, first, stop)
    speaker = words[0].speaker if words else None
    return Sentence(
        segment_at(transcript, first), rank, float(score), first, stop, start, end, speaker, join_words(words)
    )


def segment_at(transcript: Transcript, word: int) -> int:
    """The index of the segment that holds a word."""
    return bisect_right(transcript.segments, word, key=lambda segment: segment.first) - 1


def times_of(transcript: Transcript, first: int, stop: int) -> tuple[float | None, float | None]:
    """When a run of words starts and ends. Whole segments keep their own times, which a cue has and its words lack."""
    if first == stop:
        return None, None
    by_words = segment_over(transcript.words, first, stop)
    opening = transcript.segments[segment_at(transcript, first)]
    closing = transcript.segments[segment_at(transcript, stop - 1)]
    start = opening.start if opening.first == first and opening.start is not None else by_words.start
    end = closing.end if closing.stop == stop and closing.end is not None else by_words.end
    return (None, None) if start is None or end is None else (float(start), float(end))
