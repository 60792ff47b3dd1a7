"""Lifting the doubts on words that an editor has checked."""

from collections.abc import Collection
from dataclasses import replace

from earmark.page.doubts import is_unsure
from earmark.transcript import Span, Transcript, segment_over

_ABOUT_WORDS = ("suspect", "unsure", "speaker")


def confirmed(transcript: Transcript, first: int, stop: int, kinds: Collection[str] = _ABOUT_WORDS) -> Transcript:
    words = list(transcript.words)
    for index in range(first, stop):
        if "suspect" in kinds:
            words[index] = words[index]._replace(suspect=False)
        if ("unsure" in kinds or "suspect" in kinds) and is_unsure(words[index]):
            words[index] = words[index]._replace(confidence=None)
    _, _, start, end, _ = segment_over(words, first, stop)
    return without_doubts(transcript.with_words(words), Span(start or 0, end or 0), kinds)


def without_doubts(transcript: Transcript, checked: Span, kinds: Collection[str]) -> Transcript:
    """A doubt that reaches beyond the checked time stays there."""
    doubts = []
    for doubt in transcript.doubts:
        if doubt.label not in kinds:
            doubts.append(doubt)
            continue
        if doubt.start < checked.start:
            doubts.append(doubt._replace(end=min(doubt.end, checked.start)))
        if doubt.end > checked.end:
            doubts.append(doubt._replace(start=max(doubt.start, checked.end)))
    return replace(transcript, doubts=tuple(doubts))
