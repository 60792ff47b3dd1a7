"""When each cue comes and goes. Times are counted in whole milliseconds or frames, so rounding breaks no limit."""

import math
from collections.abc import Sequence

from earmark.subtitles.breaks.units import Units
from earmark.subtitles.styles import Style
from earmark.transcript import Cue

USUAL_LINGER = 0.5
BLIND_LINGER = 0.25  # at most, in a stream, where the next cue may need the screen at once


class Clock:
    """Times cues one after another. A cue starts with its speech, unless the one before has not had its time."""

    def __init__(self, style: Style) -> None:
        self._style = style
        self._rate = style.frame_rate or 1000
        self._shortest = max(1, self._at_least(style.min_duration), self._at_least(0.04))
        self._longest = max(self._shortest, math.floor(style.max_duration * self._rate + 1e-6))
        self._gap = self._at_least(style.min_gap)
        self._open_gap = max(self._gap, self._at_least(style.close_gap) + bool(style.close_gap))
        self._free: int | None = None  # the earliest that the next cue may start

    def restyled(self, style: Style) -> "Clock":
        """One that goes on from here within other limits, at the same frame rate."""
        clock = Clock(style)
        clock._free = self._free
        return clock

    def _at_least(self, seconds: float) -> int:
        return math.ceil(seconds * self._rate - 1e-6)

    def delay(self, start: float) -> float:
        """How long a cue for speech that starts then would have to wait."""
        return max(0.0, (self._free or 0) / self._rate - start)

    def show(self, units: Units, cuts: Sequence[int]) -> Cue:
        """The next cue, whose lines lie between these units."""
        first, last = cuts[0], cuts[-1] - 1
        start = max(0, round(float(units.start[first]) * self._rate))
        if self._free is not None and start < self._free - self._gap + self._open_gap:
            start = self._free
        characters = float(units.right[last] - units.left[first])
        if units.turn[first] != units.turn[last]:
            characters += 2 * self._style.width(units.sign)
        reading = self._style.reading_time(characters, last - first + 1)
        following = float(units.start[last + 1]) if last + 1 < len(units.start) else units.following
        end = self._end(start, round(float(units.end[last]) * self._rate), reading, following)
        self._free = end + self._gap
        return Cue(round(start / self._rate, 3), round(end / self._rate, 3), units.lines(cuts, self._style))

    def _end(self, start: int, spoken: int, reading: float, following: float | None) -> int:
        """`spoken` is when the cue's speech ends, and `following` when the next starts, in seconds, if known."""
        linger = self._style.max_linger
        earliest, latest = start + self._shortest, start + self._longest
        read = min(start + self._at_least(reading), spoken + self._at_least(linger))
        needed = max(earliest, spoken, read)
        end = max(needed, spoken + self._at_least(min(USUAL_LINGER, linger)))
        if following is None:
            end = max(spoken, min(needed, spoken + self._at_least(BLIND_LINGER)))
        elif following * self._rate - end < self._open_gap:
            # The gap would flicker: close it, or else widen it.
            chained = round(following * self._rate) - self._gap
            apart = round(following * self._rate) - self._open_gap
            closes = chained <= latest and (chained <= end or needed > apart)
            end = chained if closes else apart
        return max(earliest, min(end, latest))
