"""Mending the times of cues, one junction at a time: where a cue ends and the next one starts."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from earmark.subtitles.checker import (
    Load,
    cuts_near,
    duration_faults,
    end_faults,
    gap_faults,
    lanes,
    load_of,
    start_faults,
)
from earmark.subtitles.styles import Style
from earmark.transcript import Cue, join_words

NUDGE = 0.125  # seconds, three frames: the most that a start moves, but for a shot change
FAR_NUDGE = 0.6  # as a last resort, for a cue that is too short to be seen
_START_WEIGHT = 2  # a moved start is noticed more than a moved end
_OVERLAP_WEIGHT = 1.5  # worse than one other broken rule, and better than two
_LARGEST_TRIM = 0.5  # seconds; more is cut off a cue only if it keeps half of its reading time
_MOST_ROUNDS = 20


class _Cost(NamedTuple):
    """Compared in this order."""

    broken: float  # limits on durations and gaps; an overlap counts for more
    shots: int
    too_short: float  # seconds missing from the shortest time
    too_fast: int
    unread: float  # seconds missing from the reading time

    @property
    def hard(self) -> tuple[float, int]:
        """The part for which a sound cue may be disturbed."""
        return self.broken, self.shots


class _Timed:
    """A cue whose times may change."""

    def __init__(self, cue: Cue, style: Style) -> None:
        self.start, self.end = cue.start, cue.end
        self.load: Load = load_of(cue, [join_words(line) for line in cue.lines], style)
        last = cue.lines[-1][-1] if cue.lines and cue.lines[-1] else None
        self.spoken = math.inf if last is None or last.estimated or last.end is None else last.end


def retime(cues: Sequence[Cue], style: Style, *, shots_only: bool = False, nudge: float = NUDGE) -> list[Cue]:
    """The same cues, moved by the least that leaves fewer faults, until no move does."""
    result = list(cues)
    for lane in lanes(cues):
        timed = [_Timed(cues[at], style) for at in lane]
        junctions = [_Junction(*pair, style, shots_only, nudge) for pair in pairwise([None, *timed, None])]
        waiting = list(range(len(junctions)))
        for _ in range(_MOST_ROUNDS):
            moved = [at for at in waiting if junctions[at].mend()]
            waiting = sorted({near for at in moved for near in (at - 1, at, at + 1) if 0 <= near < len(junctions)})
        for at, times in zip(lane, timed, strict=True):
            result[at] = cues[at]._replace(start=times.start, end=times.end)
    return result


class _Junction:
    def __init__(
        self, before: _Timed | None, after: _Timed | None, style: Style, shots_only: bool, nudge: float
    ) -> None:
        self._before, self._after = before, after
        self._style, self._shots_only, self._nudge = style, shots_only, nudge

    def mend(self) -> bool:
        """Whether anything moved."""
        before, after = self._before, self._after
        end, start = before.end if before else 0.0, after.start if after else 0.0
        now = self._cost(end, start)
        if not (now.shots if self._shots_only else any(now)):
            return False
        wanted_end = min(end, before.spoken) if before else end  # lingering is the first thing to give up
        faults_before, faults_after = self._faults(end, start)
        choices = []
        for new_start in set(self._starts()):
            for new_end in set(self._ends(new_start)):
                moves_sound_cue = (new_end != end and not faults_before) or (new_start != start and not faults_after)
                disturbs = moves_sound_cue or abs(new_start - start) > NUDGE + 0.001
                if (disturbs and not any(now.hard)) or (new_end, new_start) == (end, start):
                    continue
                cost = self._cost(new_end, new_start)
                if self._is_worth_it(now, cost, disturbs, new_start != start) and self._leaves_gap(new_end, new_start):
                    distance = abs(new_end - wanted_end) + _START_WEIGHT * abs(new_start - start)
                    choices.append((cost.hard, disturbs, cost, distance, new_end, new_start))
        if not choices:
            return False
        *_, end, start = min(choices)
        if before:
            before.end = end
        if after:
            after.start = start
        return True

    @staticmethod
    def _is_worth_it(now: _Cost, cost: _Cost, disturbs: bool, moves_start: bool) -> bool:
        """An end moves to ease a fault, a start only to cure one, and a sound cue or a far start never for speed."""
        if disturbs:
            return cost.hard < now.hard
        cures = (cost.broken, cost.shots, cost.too_fast) < (now.broken, now.shots, now.too_fast)
        return cost < now and (cures or not moves_start)

    def _leaves_gap(self, end: float, start: float) -> bool:
        """A check passes a gap that is a little short, but none is made so."""
        style = self._style
        return not (self._before and self._after and 0 <= start - end < style.min_gap - self._slack - 0.0005)

    def _faults(self, end: float, start: float) -> tuple[list[str], list[str]]:
        """The rules that the cue before and the cue after would break."""
        style, before, after = self._style, self._before, self._after
        next_start = start if after else None
        earlier: list[tuple[str, str]] = []
        later: list[tuple[str, str]] = []
        if before:
            earlier += duration_faults(end - before.start, before.load, style)
            earlier += [*gap_faults(end, next_start, style), *end_faults(end, next_start, style)]
        if after:
            later += [*duration_faults(after.end - start, after.load, style), *start_faults(start, style)]
        return [rule for rule, _ in earlier], [rule for rule, _ in later]

    def _cost(self, end: float, start: float) -> _Cost:
        before, after = self._before, self._after
        earlier, later = self._faults(end, start)
        too_short = unread = 0.0
        for timed, own in ((before, earlier), (after, later)):
            if timed and own:
                seconds = end - timed.start if timed is before else timed.end - start
                too_short += (self._style.min_duration - seconds) * ("short" in own)
                unread += (timed.load.seconds - seconds) * ("speed" in own)
        rules = earlier + later
        broken = sum(map(rules.count, ("short", "long", "gap"))) + _OVERLAP_WEIGHT * rules.count("overlap")
        if self._shots_only:
            return _Cost(broken, rules.count("shot"), 0, 0, 0)
        return _Cost(broken, rules.count("shot"), round(too_short, 3), rules.count("speed"), round(unread, 3))

    def _starts(self) -> Iterator[float]:
        style, before, after = self._style, self._before, self._after
        yield after.start if after else 0.0
        if after is None:
            return
        nudged = [self._down(after.end - style.min_duration), self._down(after.end - after.load.seconds)]
        if before:
            ends = (before.end, self._up(before.start + style.min_duration))
            nudged += [self._up(end + gap) for end in ends for gap in (style.min_gap, style.close_gap)]
        starts = [start for start in nudged if abs(start - after.start) <= self._nudge + 0.001]
        for cut in cuts_near(after.start, style):
            starts += [cut, self._down(cut - style.shot_margin), self._up(cut + style.shot_margin)]
        earliest = before.start if before else 0.0
        for start in starts:
            # After a cut the houses want the cue brought forward to it, never held back.
            is_held_back = start > after.start + self._nudge and start not in style.cuts
            if earliest <= start < after.end and not is_held_back:
                yield start

    def _ends(self, next_start: float) -> Iterator[float]:
        style, before = self._style, self._before
        yield before.end if before else 0.0
        if before is None:
            return
        longest = self._down(before.start + style.max_duration)
        needed = [style.min_duration, max(style.min_duration, 0 if self._shots_only else before.load.seconds)]
        ends = [min(longest, self._up(before.start + seconds)) for seconds in needed]
        ends = [end for end in ends if end > before.end]
        if before.end > longest:
            ends.append(longest)
        if self._after:
            ends += [self._down(next_start - style.min_gap), self._down(next_start - style.close_gap)]
        for cut in {cut for end in (before.end, *ends) for cut in cuts_near(end, style)}:
            ends += [self._down(cut - style.min_gap), self._up(cut + style.shot_margin)]
        soonest = min(before.end - _LARGEST_TRIM - style.min_gap, before.start + before.load.seconds / 2, longest)
        latest = max(before.end, before.start + needed[-1]) + max(style.close_gap, 2 * style.shot_margin)
        yield from (end for end in ends if max(soonest, before.start + 0.001) <= end <= latest)

    def _up(self, time: float) -> float:
        return self._on_tick(math.ceil((time - self._slack) * self._style.ticks_a_second))

    def _down(self, time: float) -> float:
        return self._on_tick(math.floor((time + self._slack) * self._style.ticks_a_second))

    @property
    def _slack(self) -> float:
        """A time that was rounded for a file is still on its frame."""
        return self._style.precision + 1e-4 if self._style.frame_rate else 1e-6

    def _on_tick(self, tick: int) -> float:
        style = self._style
        return round(round(tick / style.ticks_a_second / style.precision) * style.precision, 3)
