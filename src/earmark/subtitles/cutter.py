"""The steps from words to cues, which a file and a stream share."""

from collections.abc import Iterable

from earmark.subtitles.breaks.costs import break_costs
from earmark.subtitles.breaks.search import choose_breaks
from earmark.subtitles.breaks.units import Units, by_character, make_units
from earmark.subtitles.pace import Pacer
from earmark.subtitles.styles import Style
from earmark.subtitles.suspects import trusted
from earmark.subtitles.timing import Clock
from earmark.transcript import Cue, Word


def prepare(words: Iterable[Word], pacer: Pacer, style: Style) -> list[Word]:
    """The words to show, all timed and in order."""
    return pacer.place(by_character(trusted(words, style)))


def plan_cues(words: list[Word], style: Style, following: float | None) -> tuple[Units, list[list[int]]]:
    """The units of some prepared words, and each cue's cuts between them."""
    units = make_units(words, style, following)
    return units, list(choose_breaks(units, break_costs(units, style), style))


def cut_cues(words: list[Word], clock: Clock, style: Style, following: float | None) -> list[Cue]:
    """Cues for all the prepared words. `following` is when speech next starts, if that is known."""
    if not words:
        return []
    units, plan = plan_cues(words, style, following)
    return [clock.show(units, cuts) for cuts in plan]
