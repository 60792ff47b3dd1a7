"""Words' times: those that are missing estimated, and those that are impossible mended."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import accumulate
from math import inf
from typing import cast

from earmark.languages.tokens import is_unspaced, word_key
from earmark.transcript import Word
from earmark.words.fields import with_estimate
from earmark.words.tags import TURN

_SHORTEST = 0.002  # seconds: any less, and a word could vanish when times are rounded
_REVIVED = 0.04  # seconds given to a word that had no length
_LONGEST_GUESS = 2.0  # seconds for an untimed word among timed ones
_RESTART = 1.0  # a step back in time of more seconds than this is another stretch of speech, not an overlap


def usual_length(words: Iterable[Word]) -> float:
    """Seconds that the words take at an unhurried pace."""
    return sum([_usual_length(word.text) for word in words])


@lru_cache(maxsize=1 << 16)
def _usual_length(text: str) -> float:
    return 0.25 * len(text) if is_unspaced(text[:1]) else 0.2 + 0.06 * len(word_key(text))


def spread(words: Sequence[Word], start: float, end: float, weights: Sequence[float] = ()) -> list[Word]:
    """The words laid end to end over a stretch, each by its weight or else its length, and marked as estimates."""
    if len(words) == 1:
        return [with_estimate(words[0], start, max(start, round(end * 1000) / 1000))]
    sums = list(accumulate(weights or [_weight(word.text) for word in words], initial=0.0))
    scale = max(0.0, end - start) / (sums[-1] or 1)
    edges = [round((start + scale * total) * 1000) / 1000 for total in sums]
    return list(map(with_estimate, words, edges, edges[1:]))


@lru_cache(maxsize=1 << 16)
def _weight(text: str) -> int:
    return 0 if text == TURN else len(word_key(text)) + 2


def estimate_times(words: Sequence[Word], start: float, end: float | None = None) -> list[Word]:
    """Every word with both times: missing ones are estimated between their neighbours, or `start` and `end`."""
    if not [word for word in words if word.start is None or word.end is None]:
        return list(words)
    result: list[Word] = []
    first = 0
    while first < len(words):
        word = words[first]
        if word.start is not None and word.end is not None:
            result.append(word)
            first += 1
            continue
        stop = first + 1
        while stop < len(words) and words[stop].start is None and words[stop - 1].end is None:
            stop += 1
        run = words[first:stop]
        earliest = cast(float, result[-1].end) if result else start
        latest = words[stop].start if stop < len(words) else end
        result += spread(run, *_room_for(run, earliest, latest, after_word=first > 0, before_word=stop < len(words)))
        first = stop
    return result


def _room_for(
    run: Sequence[Word], earliest: float, latest: float | None, *, after_word: bool, before_word: bool
) -> tuple[float, float]:
    """The start and end of a run of untimed words, which keeps close to a timed word beside it."""
    start = earliest if run[0].start is None else run[0].start
    if run[-1].end is not None:
        return start, run[-1].end
    if run[0].start is not None:  # only starts were measured, so a long wait for the next one is a pause
        return start, min(inf if latest is None else latest, start + usual_length(run))
    end = start + usual_length(run) if latest is None else latest
    longest = _LONGEST_GUESS * len(run)
    if after_word:
        return start, min(end, start + longest)
    if before_word:
        return max(min(start, end), end - longest), end
    return start, end


def repair_times(words: Sequence[Word], fresh: Collection[int] = ()) -> list[Word]:
    """Timed words, each with a length and none running into its speaker's next. Sound times do not move.

    An overlap shortens the earlier word, and words that start together share their stretch. A word whose index is
    in `fresh` may overlap those before it. A turn marker takes no time, and stands where the next word starts.
    """
    tags = [word.tag for word in words]
    if tags.count("turn") in (0, len(words)):
        return _repaired(words, fresh)
    spoken = [i for i, tag in enumerate(tags) if tag != "turn"]
    result = list(words)
    fresh_spoken = {bisect_left(spoken, i) for i in fresh}
    for i, word in zip(spoken, _repaired([words[i] for i in spoken], fresh_spoken), strict=True):
        result[i] = word
    clock = result[spoken[-1]].end
    for i, word in reversed(list(enumerate(result))):
        if word.tag == "turn":
            result[i] = word._replace(start=clock, end=clock)
        else:
            clock = word.start
    return result


def _repaired(words: Sequence[Word], fresh: Collection[int]) -> list[Word]:
    result = list(words)
    starts = cast(list[float], [word.start for word in words])
    ends = cast(list[float], [word.end for word in words])

    def next_start(first: int, stop: int) -> float:
        """Where the word after `words[first:stop]` starts, if they must make way for it."""
        if stop == len(words) or stop in fresh or words[stop].speaker != words[first].speaker:
            return inf
        return starts[stop] if starts[stop] > starts[first] - _RESTART else inf

    times = zip(starts, ends, [*starts[1:], inf], strict=False)
    unsound = [i for i, (start, end, following) in enumerate(times) if not start < end <= following]
    stop = 0
    for first in unsound:
        if first < stop:  # mended with the words before it
            continue
        stop = first + 1
        while next_start(first, stop) < starts[first] + _SHORTEST * (stop - first):
            stop += 1
        limit = next_start(first, stop)
        if stop > first + 1 or ends[first] <= starts[first]:
            result[first:stop] = _laid_out(words[first:stop], limit)
        elif limit < ends[first]:
            result[first] = words[first]._replace(end=limit)
    return result


def _laid_out(words: Sequence[Word], limit: float) -> list[Word]:
    """Words that start together or have no length, one after another and ending by `limit`."""
    times = cast(list[tuple[float, float]], [(word.start, word.end) for word in words])
    start = times[0][0]
    last_end = max(end for _, end in times)
    end = min(max(last_end, start + _REVIVED * len(words)), limit)
    lengths = [max(until - since, _REVIVED) for since, until in times]
    one_would_vanish = (end - start) * min(lengths) < _SHORTEST * sum(lengths)
    return spread(words, start, end, [1.0] * len(words) if one_would_vanish else lengths)
