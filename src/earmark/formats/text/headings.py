"""Text under lines that give a time and often a name: Otter's, Teams', Zoom's saved captions, YouTube's panel."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from earmark.formats.assembly import assemble, join_lines, said
from earmark.formats.clock import read_time
from earmark.formats.labels import is_clause, is_name, split_labels
from earmark.formats.sources import HEAD
from earmark.transcript import Transcript

log = logging.getLogger(__name__)
_CLOCK = r"(?:\d\d?:[0-5]\d|\d{1,3}):[0-5]\d(?:[.,]\d+)?"
_HEADING = re.compile(rf"(?:(?P<name>\S.{{0,59}}?)(?P<gap>\s+))?(?P<bracket>[\[(])?(?P<clock>{_CLOCK})[\])]?:?")
_STAMPED_LINE = re.compile(r"(\d\d:[0-5]\d:[0-5]\d)\s+(.*)")  # Zoom's older captions
_OTTER_CREDIT = "Transcribed by https://otter.ai"
_MOST_TITLE_LINES = 8  # Otter may list keywords and speakers first
_EARLY = 120  # seconds; talk begins sooner than this, and a programme of the day or a verse of scripture seldom does
_DAY = 86_400


class _Heading(NamedTuple):
    line: int
    name: str | None
    start: float
    is_set_off: bool  # as a program writes it, with brackets or a wide gap
    is_zoom: bool


def claims(text: str) -> bool:
    lines = _lines(text[: 8 * HEAD])
    return _are_stamped(lines) or _are_headings(_headings(lines), len(lines))


def read(text: str, recording: str | None) -> Transcript:
    lines = _lines(text)
    if _are_stamped(lines[:1000]):
        return _read_stamped(lines)
    headings = _headings(lines)
    starts = [heading.start for heading in headings]
    if headings[0].is_zoom:
        starts = _from_first(starts)
    stops = [heading.line for heading in headings[1:]] + [len(lines)]
    utterances = [said(line) for line in lines[: headings[0].line]]
    for heading, start, stop in zip(headings, starts, stops, strict=True):
        utterances.append(said(join_lines(lines[heading.line + 1 : stop]), start, None, heading.name))
    return assemble([utterance for utterance in utterances if utterance.words])


def _lines(text: str) -> list[str]:
    lines = [line for line in map(str.strip, text.split("\n")) if line]
    return lines[:-1] if len(lines) > 1 and lines[-1] == _OTTER_CREDIT else lines


def _headings(lines: Sequence[str]) -> list[_Heading]:
    """The lines that end in a time, less those that are sentences, such as "we meet at 10:30"."""
    headings = []
    for number, line in enumerate(lines):
        found = _HEADING.fullmatch(line) if len(line) < 80 and ":" in line else None
        if found:
            name = found["name"] and found["name"].rstrip(":")
            is_zoom = bool(name) and name[0] + name[-1] == "[]"
            is_set_off = is_zoom or bool(found["bracket"]) or found["gap"] not in (" ", None)
            start = read_time(found["clock"])
            headings.append(_Heading(number, name[1:-1] if is_zoom else name, start, is_set_off, is_zoom))
    counts = Counter(heading.name for heading in headings)
    mostly_set_off = sum(heading.is_set_off for heading in headings) * 2 > len(headings)
    mostly_bare = counts[None] * 2 > len(headings)

    def is_heading(heading: _Heading) -> bool:
        name = heading.name
        if not name or heading.is_zoom or (heading.is_set_off and mostly_set_off):
            return True
        return not mostly_bare and (is_name(name) or (counts[name] > 2 and not is_clause(name)))

    return list(filter(is_heading, headings))


def _are_headings(headings: Sequence[_Heading], lines: int) -> bool:
    if not headings or headings[0].line == lines - 1:
        return False
    first = headings[0]
    pairs = list(pairwise(headings))
    steps_back = sum(b.start < a.start for a, b in pairs)
    empty = sum(b.line == a.line + 1 for a, b in pairs)
    if steps_back > len(pairs) / 10 + first.is_zoom or empty > len(pairs) / 4:
        return False
    if first.name and first.is_set_off:
        is_lone_turn = first.line == 0 and (first.is_zoom or is_name(first.name))
        return first.line <= _MOST_TITLE_LINES if pairs else is_lone_turn
    names = [heading.name for heading in headings if heading.name]
    names_recur = len(names) > len(set(names)) + 1
    return bool(pairs) and first.line < 3 and (first.start < _EARLY or names_recur or len(headings) >= 12)


def _are_stamped(lines: Sequence[str]) -> bool:
    stamps = [found[1] for found in map(_STAMPED_LINE.match, lines[:20]) if found]
    return len(stamps) >= max(2, 0.8 * len(lines[:20])) and bool(_STAMPED_LINE.match(lines[0]))


def _read_stamped(lines: Sequence[str]) -> Transcript:
    rows: list[tuple[float, list[str]]] = []
    for line in lines:
        if found := _STAMPED_LINE.match(line):
            rows.append((read_time(found[1]), [found[2]]))
        else:
            rows[-1][1].append(line)
    starts = _from_first([start for start, _ in rows])
    utterances, speaker = [], None
    for start, (name, words) in zip(starts, split_labels([join_lines(own) for _, own in rows]), strict=True):
        speaker = name or speaker
        utterances.append(said(words, start, None, speaker))
    return assemble(utterances)


def _from_first(starts: list[float]) -> list[float]:
    """Zoom writes the time of day, and not when the recording began."""
    if starts[0] < 3600:
        return starts
    log.warning("the captions give times of day, so times are counted from the first caption")
    return [max(0.0, (start - starts[0] + 3600) % _DAY - 3600) for start in starts]  # it may pass midnight
