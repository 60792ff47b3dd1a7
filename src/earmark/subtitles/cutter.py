"""The steps from words to cues, which a file and a stream share."""

import math
from itertools import groupby

from earmark.subtitles.breaks.costs import break_costs
from earmark.subtitles.breaks.search import choose_breaks
from earmark.subtitles.breaks.units import Units, make_units
from earmark.subtitles.styles import Style
from earmark.subtitles.timing import Clock
from earmark.transcript import Cue, Word


def plan_cues(words: list[Word], style: Style, following: float | None) -> tuple[Units, list[list[int]]]:
    """The units of some paced words, and each cue's cuts between them."""
    units = make_units(words, style, following)
    return units, list(choose_breaks(units, break_costs(units, style), style))


def cut_cues(words: list[Word], clock: Clock, style: Style, following: float | None) -> list[Cue]:
    """Cues for all the paced words. `following` is when speech next starts, if that is known."""
    if not words:
        return []
    units, plan = plan_cues(words, style, following)
    return [clock.show(units, cuts) for cuts in plan]


def cut_by_language(words: list[Word], style: Style) -> list[Cue]:
    """Cues for a whole recording's paced words, with each stretch in the style of its own language."""
    cues: list[Cue] = []
    clock, done = Clock(style), 0
    for language, group in groupby(words, lambda word: word.language):
        stretch, own = list(group), style.for_language(language)
        done += len(stretch)
        clock = clock.restyled(own)
        cues += cut_cues(stretch, clock, own, words[done].start if done < len(words) else math.inf)
    return cues
