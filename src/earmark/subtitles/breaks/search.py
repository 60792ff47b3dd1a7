"""Cue and line breaks, chosen together as the cheapest path through every cue that the limits allow.

Tables are (size, first): row `m`, column `i` is for the `m + 1` units from `i`. Costs are in nats, like the breaks'.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from earmark.subtitles.breaks.units import LONG_PAUSE, Floats, Units
from earmark.subtitles.styles import Style

CUE = 0.2  # each cue, so that text is not cut finer than it must be
CUE_BREAK = 1.8  # a break between cues weighs this many between lines
IMBALANCE = 4.0  # times the squared spread of the lines' widths, as shares of the limit
TOP_HEAVY = 0.3
LONE_WORD = 2.0  # a line of one word
STUB = 3.0  # at most, for a scrap of a sentence that fills under a third of a line
ORPHAN = 20.0  # a cue of one word from a longer sentence
SECOND_SENTENCE = 1.0
STOP_IN_LINE = 0.7
STRADDLE = 4.0  # a cue that holds a sentence's end, yet starts or stops inside a sentence
CLAUSE_STRADDLE = 0.7  # the same for any mark
DIALOGUE = 0.5
SILENCE = 2.0  # a second of pause inside a cue, beyond the first half
HOLDS_BACK, TOO_SHORT = 1.0, 14.0  # a cue that would hold back the next, and each second that it does
TOO_FAST = 1.5  # a second missing from the reading time
SHOT = 1.5  # each shot change in the middle of a cue

MOST_UNITS = 96  # in one cue, whatever the limits
WINDOW, OVERLAP = 1500, 200  # units solved at once, and solved again with what follows them


def choose_breaks(units: Units, costs: Floats, style: Style) -> Iterator[list[int]]:
    """For each cue, the unit that starts each of its lines and the one after its end."""
    first, count = 0, len(costs)
    pause = units.pause
    while first < count:
        window = slice(first, min(first + WINDOW, count))
        for cuts in _Window(units, costs, pause, window, style).cheapest():
            first = window.start + cuts[-1]
            yield [window.start + cut for cut in cuts]
            if window.stop < count and first > window.stop - OVERLAP:
                break


def choose_lines(units: Units, costs: Floats, style: Style) -> list[int] | None:
    """The cuts that set all the units as one cue, if they fit."""
    window = _Window(units, costs, units.pause, slice(0, len(costs)), style)
    shapes, line_counts = window.shapes()
    row = len(costs) - 1
    return window.lines(0, row, line_counts) if row < window.size and np.isfinite(shapes[row, 0]) else None


class _Window:
    def __init__(self, units: Units, costs: Floats, pause: Floats, part: slice, style: Style) -> None:
        self.style = style
        self.sign_width = style.width(units.sign)
        # One entry a unit.
        self.costs, self.pause = costs[part], pause[part]
        self.left, self.right = units.left[part], units.right[part]
        self.start, self.end = units.start[part], units.end[part]
        self.turn, self.closes, self.marked = units.turn[part], units.closes[part], units.marked[part]
        self.apart = units.apart[part]
        self.opens = np.append(part.start == 0 or units.closes[part.start - 1], self.closes[:-1])
        self.count = len(self.costs)
        # The most units that a line and a cue can hold.
        fitting = np.searchsorted(self.right, self.left + style.max_line_width, "right") - np.arange(self.count)
        timely = np.searchsorted(self.start, self.start + style.max_duration, "right") - np.arange(self.count)
        most = min(int(timely.max()), MOST_UNITS)
        self.line_size = max(1, min(int(fitting.max()), style.max_words_per_line or most, most))
        self.size = min(self.line_size * style.max_line_count, most)
        # Tables.
        self.words = np.arange(1, self.size + 1)[:, None]
        self.width = self.at_last(self.right) - self.left
        self.stops = self.inside(self.closes)
        self.changes = self.at_last(self.turn) - self.turn
        self.reply = np.searchsorted(self.turn, self.turn, "right")  # where the next speaker starts
        self.top_lines: list[NDArray[np.intp]] = []  # for two lines, three...: the units in the best top line

    def at_last(self, values: NDArray[Any]) -> NDArray[Any]:
        """A table of the value at each stretch's last unit."""
        return sliding_window_view(np.append(values, values[-1:].repeat(self.size - 1)), self.count)

    def inside(self, values: NDArray[Any]) -> NDArray[Any]:
        """A table of the sum over each stretch, without its last unit."""
        before = np.cumsum(values) - values
        return np.asarray(self.at_last(before) - before)

    def cheapest(self) -> Iterator[list[int]]:
        shapes, line_counts = self.shapes()
        table = np.ascontiguousarray((shapes + self.text_costs() + self.time_costs()).T)
        best, sizes = np.full(self.count + self.size + 1, np.inf), [0] * self.count
        best[self.count] = 0
        for first in range(self.count - 1, -1, -1):
            totals = table[first] + best[first + 1 : first + 1 + self.size]
            sizes[first] = row = int(totals.argmin())
            best[first] = totals[row]
        first = 0
        while first < self.count:
            cuts = self.lines(first, sizes[first], line_counts)
            yield cuts
            first = cuts[-1]

    def lines(self, first: int, row: int, line_counts: NDArray[np.intp]) -> list[int]:
        """The cuts of one stretch's best layout."""
        cuts, stop = [first], first + row + 1
        if self.changes[row, first]:
            cuts.append(int(self.reply[first]))
        else:
            for tops in reversed(self.top_lines[: line_counts[row, first] - 1]):
                cuts.append(cuts[-1] + int(tops[stop - cuts[-1] - 1, cuts[-1]]))
        return [*cuts, stop]

    def shapes(self) -> tuple[Floats, NDArray[np.intp]]:
        """The cost of each stretch's best layout in the fewest lines that hold it, and how many those are."""
        share = self.width / self.style.max_line_width
        fits = ((share <= 1) | (self.words == 1)) & (self.words <= self.line_size) & (self.changes == 0)
        shapes = np.where(fits, STOP_IN_LINE * self.stops, np.inf)
        counts = np.ones(shapes.shape, np.intp)
        lower = shapes + IMBALANCE * np.minimum(share, 1) ** 2
        lower[0] += LONE_WORD * ~(self.opens & self.closes)
        top = lower + TOP_HEAVY * share + self.at_last(self.costs)
        for count in range(2, min(self.style.max_line_count, self.size) + 1):
            lower = self.stacked(top, lower, min(self.size, (count - 1) * self.line_size))
            even = np.minimum(share, count)  # what equal lines would cost is free
            wanted = np.isinf(shapes)
            shapes = np.where(wanted, lower - (IMBALANCE * even + TOP_HEAVY * (count - 1)) * even / count, shapes)
            counts[wanted] = count
        if self.style.max_speakers > 1 and self.style.max_line_count > 1 and self.turn[0] != self.turn[-1]:
            shapes[self.dialogues()] = DIALOGUE
        return shapes, counts

    def stacked(self, top: Floats, lower: Floats, lower_size: int) -> Floats:
        """The cheapest way to put one more line above the lower ones."""
        best, tops = np.full(lower.shape, np.inf), np.zeros(lower.shape, np.intp)
        for size in range(1, min(self.line_size + 1, self.size)):
            rows = min(lower_size, self.size - size)
            place = slice(size, size + rows), slice(0, self.count - size)
            costs = top[size - 1, : self.count - size] + lower[:rows, size:]
            np.copyto(tops[place], size, where=costs < best[place])
            np.minimum(best[place], costs, out=best[place])
        best[self.at_last(self.turn) != self.turn] = np.inf
        self.top_lines.append(tops)
        return best

    def dialogues(self) -> NDArray[np.bool_]:
        """The stretches in which two speakers have a line each."""
        room = self.style.max_line_width - self.sign_width
        top_size = self.reply - np.arange(self.count)
        top_fits = (self.right[self.reply - 1] - self.left <= room) & (top_size <= self.line_size)
        bottom = self.at_last(self.right) - self.left[np.minimum(self.reply, self.count - 1)]
        return np.asarray((self.changes == 1) & top_fits & (bottom <= room) & (self.words - top_size <= self.line_size))

    def text_costs(self) -> Floats:
        closes = self.at_last(self.closes)
        loose_ends = 2 - self.opens - closes.astype(int)
        costs = CUE + CUE_BREAK * self.at_last(self.costs) + SECOND_SENTENCE * self.stops
        costs += STRADDLE * (self.stops > 0) * loose_ends
        marked = np.append(self.marked[:-1], True)  # in a stream, what ends the window is not yet known
        loose_clauses = 2 - np.append(True, marked[:-1]) - self.at_last(marked).astype(int)
        costs += CLAUSE_STRADDLE * (self.inside(marked) > 0) * loose_clauses
        costs += STUB * (loose_ends > 0) * np.maximum(0, 1 - 3 * self.width / self.style.max_line_width)
        costs[0] += ORPHAN * (loose_ends[0] > 0)
        return np.asarray(costs)

    def time_costs(self) -> Floats:
        style = self.style
        speech = self.at_last(self.end) - self.start
        free = self.at_last(self.pause - style.min_gap)  # between the speech's end and the next cue
        reading = np.maximum(self.width * style.seconds_a_character, self.words * style.seconds_a_word)
        missing = style.min_duration - speech - free
        costs = np.where(missing > 0, HOLDS_BACK + TOO_SHORT * missing, 0)
        costs += TOO_FAST * np.maximum(0, reading - speech - np.minimum(free, style.max_linger))
        costs += SILENCE * self.inside(np.maximum(0, self.pause - 0.5))
        if style.cuts:
            margin = style.shot_margin / 2  # a cut this near an edge takes the edge to it
            after_start = np.searchsorted(style.cuts, self.start + margin)
            before_end = self.at_last(np.searchsorted(style.cuts, self.end - margin))
            costs += SHOT * np.maximum(0, before_end - after_start)
        shown = speech + self.at_last(np.where(self.pause < style.close_gap, self.pause - style.min_gap, 0))
        barred = (shown > style.max_duration) | (self.inside((self.pause >= LONG_PAUSE) | self.apart) > 0)
        costs[1:][barred[1:]] = np.inf  # one unit alone is always allowed, so there is always a path
        return np.asarray(costs)
