"""Giving words their speakers from a diariser's turns."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import cast

from earmark.errors import InputError
from earmark.transcript import Segment, Span, Transcript, Word, segment_over

_REACH = 0.8  # seconds of speech that a change of speaker may move across
_FULL_PAUSE = 0.5  # seconds; a longer pause is no better a place for a change
_COST = 0.7  # of moving by the whole reach, where a full pause and a sentence's end are each worth 1
_MARGIN = 0.3  # a move must gain this much


def assign_speakers(transcript: Transcript, turns: Sequence[Span], *, snap: bool = True) -> Transcript:
    """Each word with the speaker who overlaps it most, and each change moved to a pause or sentence end beside it.

    Diarisers miss a change by a word or two; one that has weighed the words itself needs no `snap`.
    A segment in which the speaker changes is cut there.
    """
    if not transcript.words or not turns:
        return transcript
    if not transcript.timed:
        raise InputError("speaker turns need a transcript with times, and this text has none")
    words = transcript.words
    are_early = all(turn.end < cast(float, words[0].start) for turn in turns)
    are_late = all(turn.start > cast(float, words[-1].end) for turn in turns)
    if are_early or are_late:
        raise InputError("no speaker turn falls within the transcript's times; are both from the same recording?")
    names = speakers_by_overlap(words, turns)
    if snap:
        _snap(names, words, {segment.first for segment in transcript.segments})
    words = tuple(word._replace(speaker=name) for word, name in zip(words, names, strict=True))
    segments = tuple(part for segment in transcript.segments for part in _by_speaker(segment, words))
    return replace(transcript, words=words, segments=segments)


def speakers_by_overlap(words: Sequence[Word], turns: Sequence[Span]) -> list[str]:
    """For each timed word, the label of the turn that overlaps it most, or else lies nearest."""
    waiting = sorted(turns, reverse=True)
    near: list[Span] = []  # the turns that have begun and not ended, and the last to end
    names, name = [""] * len(words), ""
    by_time = sorted((cast(float, word.start), cast(float, word.end), i) for i, word in enumerate(words))
    for start, end, i in by_time:
        while waiting and waiting[-1].start < end:
            near.append(waiting.pop())
        if len(near) > 1:
            near = [turn for turn in near if turn.end > start] or [max(near, key=lambda turn: turn.end)]
        # Where two speak at once, the one who has the floor keeps it.
        choices = [(_overlap(turn, start, end), turn.label == name, turn.label) for turn in near + waiting[-1:]]
        names[i] = name = max(choices)[2]
    return names


def _overlap(turn: Span, start: float, end: float) -> float:
    """In seconds, and negative for a gap. Rounded, so that ties are seen."""
    return round(min(turn.end, end) - max(turn.start, start), 3)


def _snap(names: list[str], words: Sequence[Word], edges: set[int]) -> None:
    starts, ends = cast(list[float], [w.start for w in words]), cast(list[float], [w.end for w in words])

    def worth(i: int) -> float:
        """How likely a place for a change it is before word `i`. Estimated times hide pauses: cues stand in."""
        pause = min(max(starts[i] - ends[i - 1], 0) / _FULL_PAUSE, 1)
        return max(pause, 0.7 * (i in edges and words[i].estimated)) + words[i - 1].ends_sentence

    changes = [i for i in range(1, len(names)) if names[i] != names[i - 1]]
    floor = 0
    for change, ceiling in pairwise([*changes, len(names)]):
        best, most = change, worth(change) + _MARGIN
        # Neither turn may lose its last word, so a real "yes" between two turns stays.
        for places in (range(change - 1, floor, -1), range(change + 1, ceiling)):
            moved = 0.0
            for place in places:
                crossed = place if place < change else place - 1
                moved += ends[crossed] - starts[crossed]
                if moved > _REACH:
                    break
                if (score := worth(place) - _COST * moved / _REACH) > most:
                    best, most = place, score
        low, high = sorted((best, change))
        names[low:high] = [names[change if best < change else change - 1]] * (high - low)
        floor = best


def _by_speaker(segment: Segment, words: Sequence[Word]) -> list[Segment]:
    cuts = [i for i in range(segment.first + 1, segment.stop) if words[i].speaker != words[i - 1].speaker]
    if not cuts:
        return [segment]
    first, *middle, last = (segment_over(words, a, b) for a, b in pairwise([segment.first, *cuts, segment.stop]))
    return [first._replace(start=segment.start), *middle, last._replace(end=segment.end, question=segment.question)]
