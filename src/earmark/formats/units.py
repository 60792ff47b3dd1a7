"""Times whose unit a file does not state: seconds or milliseconds, and frames of an unknown rate."""

import logging
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from earmark.formats.clock import Timebase, timecode_parts
from earmark.languages.tokens import split_words
from earmark.words.repair import usual_length

log = logging.getLogger(__name__)
TIMECODE = r"\d\d?[:;][0-5]\d[:;][0-5]\d[:;]\d\d"
_RATES = (24, 25, 30, 50, 60)
_SLOWED = (24, 30, 60)  # NTSC has each a thousandth slower, with the same timecodes
_SAMPLE = 200  # rows
# A row's length in the file's unit, over the seconds that its words usually take.
_SLOWEST_IN_SECONDS = 60
_FASTEST_IN_MILLISECONDS = 400
_GROUPED = re.compile(r"\d{1,3}(?:([,.' \xa0\u202f])\d{3})(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")


def units_per_second(times: Sequence[tuple[Any, Any, Any]], texts: Sequence[str], *, by_word: bool) -> int | None:
    """1 or 1000, whichever gives the rows a pace at which people speak, or None if neither does.

    Each row has a start, an end and a duration, any of which may be missing.
    """
    rows = [[_number(value) for value in row] for row in times[:_SAMPLE]]
    paces = []
    for i, (start, end, duration) in enumerate(rows):
        if end is None and i + 1 < len(rows):
            end = rows[i + 1][0]
        if duration is None and start is not None and end is not None:
            duration = end - start
        if duration and duration > 0 and (usual := usual_length(split_words(texts[i]))):
            paces.append(duration / usual)
    pace = sorted(paces)[len(paces) // 2] if paces else 0
    if pace < _SLOWEST_IN_SECONDS:
        return 1
    whole = all(value is None or value == round(value) for row in rows for value in row)
    if by_word or (whole and pace >= _FASTEST_IN_MILLISECONDS):
        return 1000
    return 1 if not whole and pace < _FASTEST_IN_MILLISECONDS else None


def _number(value: Any) -> float | None:
    """None for a time that has its unit in it, as `0:01` and `1.5s` do."""
    try:
        number = float(value.replace(",", ".") if isinstance(value, str) else value)
    except (TypeError, ValueError):
        return None
    return number if abs(number) < 1e15 else None


def thousands_sign(numbers: Sequence[str]) -> str:
    """The sign that a spreadsheet put between the thousands of these times, in the file's order, or else ""."""
    grouped = [found for found in map(_GROUPED.fullmatch, numbers) if found]
    if not grouped:
        return ""
    sign = grouped[0][1]
    if any(sign in number and not _GROUPED.fullmatch(number) for number in numbers):
        return ""
    # "1,250" could be a second and a quarter, but not beside "1,065,000" or "1,250.0", nor right after "950".
    is_clear = any(not re.fullmatch(r"\d+[.,]\d+", found[0]) for found in grouped)
    follows_more = any(
        a.isdigit() and len(a) == 3 and sign in b and int(a) > int(b.partition(sign)[0]) for a, b in pairwise(numbers)
    )
    return sign if is_clear or follows_more else ""


def frame_rate(timecodes: Sequence[str]) -> int:
    """The lowest usual rate that has every frame. Semicolons mean drop-frame, which keeps to the clock."""
    last = max(int(timecode[-2:]) for timecode in timecodes)
    drop_frame = ";" in timecodes[0]
    rate = next((rate for rate in ((30, 60) if drop_frame else _RATES) if rate > last), 100)
    if not drop_frame:
        doubt = f"; if it is {rate / 1.001:.5g}, times are 3.6 s an hour early: export JSON or SRT" * (rate in _SLOWED)
        log.warning("the timecodes state no frame rate, so %d frames a second are assumed%s", rate, doubt)
    return rate


def timecode_seconds(timecode: str, rate: int) -> float:
    return round(Timebase(rate).seconds(*timecode_parts(timecode)), 3)
