"""Mending someone's subtitles: only the cues that break a limit change, and by as little as will do."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from earmark.formats.captions.display import kept_lines, setting_of
from earmark.formats.clock import stamp
from earmark.subtitles.checker import (
    Load,
    duration_faults,
    is_paired,
    is_sign,
    lanes,
    overlap,
    text_faults,
)
from earmark.subtitles.junctions import FAR_NUDGE, retime
from earmark.subtitles.styles import Style
from earmark.transcript import Cue, Setting, Word, join_words

_MOST_ROUNDS = 30


class Change(NamedTuple):
    number: int  # the cue's place in the input, from 1
    start: float  # in the input
    detail: str

    def __str__(self) -> str:
        return f"cue {self.number} at {stamp(self.start)}: {self.detail}"


def kept_cues(words: Sequence[Word]) -> list[Cue]:
    """The cues that the words were read from. A word that has been typed in since joins the one before it."""
    groups: list[tuple[Setting, list[Word]]] = []
    waiting: list[Word] = []
    for word in words:
        if word.layout and not (groups and groups[-1][0].number == word.layout.setting.number):
            groups.append((word.layout.setting, waiting))
            waiting = []
        (groups[-1][1] if groups else waiting).append(word)
    return [Cue(setting.start, setting.end, kept_lines(own)) for setting, own in groups]


def repair(cues: Sequence[Cue], style: Style) -> list[Cue]:
    """One change makes room for another, so this goes on until none is left: a second run then finds none either."""
    current = sorted(cues, key=lambda cue: cue.start)
    tried: set[Cue] = set()  # those that no reflowing helps
    for _ in range(_MOST_ROUNDS):
        reflowed = [part for cue in current for part in ([cue] if cue in tried else _reflowed(cue, style))]
        tried = set(current).intersection(reflowed)
        reflowed = _with_joins(reflowed, _said_at_once(reflowed, style), style)
        retimed = retime(reflowed, style)
        # A join starts from the old times, since the attempt to do without it may have moved them for nothing.
        stuck = _stuck(retimed, style)
        joined = _with_joins(reflowed, stuck, style)
        mended = joined if len(joined) < len(reflowed) else retimed
        if mended == current and stuck:
            mended = retime(current, style, nudge=FAR_NUDGE)
        mended.sort(key=lambda cue: cue.start)
        if mended == current:
            break
        current = mended
    return current


def _reflowed(cue: Cue, style: Style) -> list[Cue]:
    """Refolded if that is enough, or else split."""
    rules = {rule for rule, _ in text_faults(cue, [join_words(line) for line in cue.lines], style)}
    if not (rules or cue.end - cue.start > style.max_duration) or is_sign(cue):
        return [cue]
    from earmark.subtitles import reflow  # loads the break model, which a sound file does not need

    if "punctuation" in rules:
        cue = reflow.with_plain_chinese(cue)
    if is_paired(cue):  # its lines are each other's translations
        return [cue]
    folded = cue if reflow.fits(cue, style) else reflow.refolded(cue, style)
    if folded and not reflow.is_spoken_throughout(cue, style):
        return [folded]
    return reflow.split(cue, style) or [folded or cue]


def _neighbours(cues: Sequence[Cue]) -> Iterator[tuple[int, int]]:
    return (pair for lane in lanes(cues) for pair in pairwise(lane))


def _said_at_once(cues: Sequence[Cue], style: Style) -> list[tuple[int, int]]:
    return [(a, b) for a, b in _neighbours(cues) if overlap(cues[a], cues[b]) > max(style.min_duration, 0.5)]


def _stuck(cues: Sequence[Cue], style: Style) -> list[tuple[int, int]]:
    """The neighbours that still overlap, or of which one is still too short."""
    nothing = Load(0, 0, style)
    short = [any(rule == "short" for rule, _ in duration_faults(cue.end - cue.start, nothing, style)) for cue in cues]
    return [(a, b) for a, b in _neighbours(cues) if short[a] or short[b] or overlap(cues[a], cues[b]) > 0]


def _with_joins(cues: list[Cue], pairs: list[tuple[int, int]], style: Style) -> list[Cue]:
    """With each pair made one cue, where it can be. No cue joins twice."""
    if not pairs:
        return cues
    from earmark.subtitles.reflow import joined

    replaced: dict[int, list[Cue]] = {}
    for first, second in pairs:
        if first not in replaced and (cue := joined(cues[first], cues[second], style)):
            replaced |= {first: [cue], second: []}
    return [part for at, cue in enumerate(cues) for part in replaced.get(at, [cue])]


def changes(before: Sequence[Cue], after: Sequence[Cue]) -> list[Change]:
    """What has become of each cue, told by the words that it had."""
    heirs: dict[int, list[Cue]] = defaultdict(list)
    for cue in after:
        for number in _numbers(cue):
            heirs[number].append(cue)
    found = []
    for cue in before:
        setting = setting_of(cue)
        if setting and (details := list(_differences(cue, heirs[setting.number]))):
            found.append(Change(setting.number, setting.start, ", ".join(details)))
    return found


def _numbers(cue: Cue) -> list[int]:
    numbers = (word.layout.setting.number for line in cue.lines for word in line if word.layout)
    return [number for number, _ in groupby(numbers)]


def _differences(cue: Cue, heirs: list[Cue]) -> Iterator[str]:
    if not heirs or heirs == [cue]:
        return
    own = _numbers(cue)
    partners = [str(number) for heir in heirs for number in _numbers(heir) if number not in own]
    if len(heirs) > 1:
        yield f"split into {len(heirs)}"
    if partners:
        yield f"joined with cue {' and '.join(partners)}"
        return
    texts, new_texts = ([join_words(line) for each in cues for line in each.lines] for cues in ([cue], heirs))
    if len(heirs) == 1 and "".join("".join(texts).split()) != "".join("".join(new_texts).split()):
        yield "marks changed to the house's"
    elif len(heirs) == 1 and texts != new_texts:
        yield "refolded"
    for verb, shift in (("starts", heirs[0].start - cue.start), ("ends", heirs[-1].end - cue.end)):
        if round(shift, 3):
            yield f"{verb} {abs(shift):.3f} s {'later' if shift > 0 else 'earlier'}"
