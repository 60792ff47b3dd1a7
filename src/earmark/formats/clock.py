"""Time stamps and timecodes, written and read."""

import math
from functools import lru_cache
from typing import Any, NamedTuple

LATEST = 10_000 * 3600.0  # seconds
CLOCK = r"(?:\d+:)?\d+:\d+(?:[.,]\d+)?"


def stamp(seconds: float, separator: str = ".") -> str:
    """`01:02:03.450`"""
    whole, thousandths = divmod(round(seconds * 1000), 1000) if seconds > 0 else (0, 0)
    parts = whole // 3600, whole // 60 % 60, whole % 60, separator, thousandths
    return "%02d:%02d:%02d%s%03d" % parts  # noqa: UP031 - twice as quick as an f-string with widths


def short_stamp(seconds: float) -> str:
    """`2:03` or `1:02:03`, as players show it."""
    minutes, rest = divmod(max(0, int(seconds)), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"


def read_time(value: Any, per_second: float = 1) -> float:
    """Seconds, to the millisecond, from a number of units, `"1.5"`, `"1,5"`, `"1.5s"` or `"0:01:02,5"`."""
    try:
        if type(value) is not str:
            seconds = float(value) / per_second
        elif ":" in value:
            minutes, _, rest = value.replace(",", ".").rpartition(":")
            seconds = _minute_start(minutes) + float(rest)
        else:
            seconds = float(value[:-1]) if value[-1:] == "s" else float(value.replace(",", ".")) / per_second
    except (TypeError, ValueError):
        raise ValueError(f"{value!r:.40} is not a time") from None
    if not seconds < LATEST:
        raise ValueError(f"{value!r:.40} is not a time within 10,000 hours")
    return round(seconds * 1000) / 1000 if seconds > 0 else 0.0


@lru_cache(maxsize=1024)
def _minute_start(clock: str) -> float:
    """Seconds from `1:02` or `62`, which many times in a file share. Minus infinity if it is before the start."""
    hours, colon, minutes = clock.rpartition(":")
    seconds = 3600 * float(hours if colon else 0) + 60 * float(minutes)
    return -math.inf if clock.lstrip().startswith("-") else seconds  # "-00" has lost its sign


def optional_time(value: Any, per_second: float = 1) -> float | None:
    """As `read_time`; null, an empty string and the NaN that WhisperX writes are no time."""
    if (type(value) is float or type(value) is int) and 0 <= value < LATEST:
        rounded: float = round(value * 1000 / per_second) / 1000
        return rounded
    return None if value is None or value != value or value == "" else read_time(value, per_second)


def exact_rate(frame_rate: float) -> float:
    """24000/1001 for 23.976 or 23.98, and likewise for the other rates that NTSC slowed."""
    slowed = round(frame_rate) * 1000 / 1001
    return slowed if abs(frame_rate - slowed) < 0.006 else frame_rate


def timecode_parts(timecode: str) -> tuple[int, ...]:
    """Hours, minutes, seconds and frames."""
    return tuple(map(int, timecode.replace(";", ":").split(":")))


class Timebase(NamedTuple):
    """How SMPTE timecode labels frames. Drop-frame skips labels, never frames, to keep up with the clock."""

    rate: float  # frames a second
    drop: bool = False

    @property
    def _dropped(self) -> int:
        """Labels skipped at the start of each minute but every tenth."""
        return round(self.rate) // 15 if self.drop else 0

    def seconds(self, hours: int, minutes: int, seconds: int, frames: int) -> float:
        minutes += 60 * hours
        labels = (60 * minutes + seconds) * round(self.rate) + frames
        return (labels - self._dropped * (minutes - minutes // 10)) / self.rate

    def timecode(self, seconds: float) -> tuple[int, int, int, int]:
        """The hours, minutes, seconds and frames of the nearest frame."""
        frame = max(0, round(seconds * self.rate))
        nominal, dropped = round(self.rate), self._dropped
        short_minute = 60 * nominal - dropped
        tens, within = divmod(frame, 10 * short_minute + dropped)
        frame += dropped * (9 * tens + max(0, within - dropped) // short_minute)
        whole, frames = divmod(frame, nominal)
        return whole // 3600, whole // 60 % 60, whole % 60, frames

    def stamp(self, seconds: float) -> str:
        """`10:00:01:12`, or `10:00:01;12` in drop-frame."""
        hours, minutes, whole, frames = self.timecode(seconds)
        return f"{hours:02}:{minutes:02}:{whole:02}{';' if self.drop else ':'}{frames:02}"
