"""What happens to cues on their way into a file: their order, their timecodes, and a notice of what it cannot hold."""

import logging
import re
from collections.abc import Iterator, Sequence

from earmark.errors import OptionError, counted
from earmark.formats.broadcast import scc, stl
from earmark.formats.captions.display import SPEAKER_COLOURS, Look, faces_in, setting_of, sheet_of, words_in
from earmark.formats.captions.markup import NAMED_COLOURS
from earmark.formats.clock import Timebase, exact_rate, timecode_parts
from earmark.languages import spoken_language
from earmark.settings.subtitles import DeliverySettings
from earmark.transcript import Cue, Setting, Sheet, Word

log = logging.getLogger(__name__)
_USUAL_RATE = 25.0  # for a timecode's frames, if no rate is known
_NEED_LANGUAGE = ("ebu-tt-d", "imsc", "stl")
_PALETTES = {"ebu-tt-d": SPEAKER_COLOURS, "stl": NAMED_COLOURS.values(), "scc": NAMED_COLOURS.values()}
# Tags that no face or place stands for.
_EFFECTS = re.compile(
    r"<font[^<>]*\b(?:face|size)\b|<ruby|<s>|\{[^{}]*\\(?:f[a-z]|t\(|move|i?clip|[xy]?bord|[xy]?shad|blur|[234]c)", re.I
)


def deliver(cues: Sequence[Cue], format: str, look: Look, delivery: DeliverySettings) -> tuple[list[Cue], Look]:
    """The cues in order at the times to write, and the look with its timecode."""
    sheet = sheet_of(cues) or Sheet(format)
    timebase = _timebase(format, delivery, sheet)
    origin = _origin(format, delivery, sheet, timebase or Timebase(_USUAL_RATE))
    scale = speed_change(delivery, delivery.frame_rate)
    ordered = sorted((cue for cue in cues if any(cue.lines)), key=lambda cue: cue.start)
    if scale != 1 or delivery.offset:
        ordered = _from_zero([moved(cue, scale, delivery.offset or 0) for cue in ordered])
    if origin:
        ordered = [moved(cue, 1, origin) for cue in ordered]
    if ordered and not delivery.retimes and format not in ("stl", "scc"):
        _check_origin(ordered[0].start, sheet)
    if losses := list(_losses(ordered, format, sheet)):
        log.warning("%s does not keep the input's %s", format, ", or its ".join(losses))
    if format in _NEED_LANGUAGE and ordered and not look.language:
        look = look._replace(language=spoken_language(words_in(ordered)))
    return ordered, look._replace(timebase=timebase, origin=origin)


def _check_origin(first: float, sheet: Sheet) -> None:
    """Programmes often start at a timecode of one hour or ten, but SCC and TTML cannot say whether this one does."""
    if sheet.format not in ("scc", "ttml") or not sheet.frame_rate:
        return
    timebase = Timebase(sheet.frame_rate, sheet.drop_frame)
    if hours := timebase.timecode(first)[0]:
        cure = f"if the programme starts at {hours:02}:00:00, give --offset {-timebase.seconds(hours, 0, 0, 0):.1f}"
        log.warning("the first cue has the timecode %s, and keeps that time; %s", timebase.stamp(first), cure)


def speed_change(delivery: DeliverySettings, frame_rate: float | None) -> float:
    """What times are multiplied by when the same frames are played at another rate."""
    if delivery.from_frame_rate is None:
        return 1.0
    if not frame_rate:
        raise OptionError("--from-frame-rate needs the rate to convert to: give --frame-rate")
    return exact_rate(delivery.from_frame_rate) / exact_rate(frame_rate)


def moved(cue: Cue, scale: float, offset: float) -> Cue:
    lines = tuple(tuple(moved_word(word, scale, offset) for word in line) for line in cue.lines)
    return Cue(round(cue.start * scale + offset, 3), round(cue.end * scale + offset, 3), lines)


def moved_word(word: Word, scale: float, offset: float) -> Word:
    if word.start is None or word.end is None:
        return word
    return word._replace(start=round(word.start * scale + offset, 3), end=round(word.end * scale + offset, 3))


def _from_zero(cues: list[Cue]) -> list[Cue]:
    kept = [cue if cue.start >= 0 else cue._replace(start=0.0) for cue in cues if cue.end > 0]
    if len(kept) < len(cues):
        log.warning("the offset leaves out %s before the start", counted(len(cues) - len(kept), "cue"))
    return kept


def _timebase(format: str, delivery: DeliverySettings, sheet: Sheet) -> Timebase | None:
    rate = exact_rate(delivery.frame_rate or sheet.frame_rate)
    drop = delivery.drop_frame
    if drop is None and ";" in (delivery.start_timecode or ""):
        drop = True
    if drop is None and sheet.format in ("stl", "scc") and rate == sheet.frame_rate == scc.FRAME_RATE:
        drop = sheet.drop_frame
    if format == "scc":
        return scc.timebase_for(drop)
    if drop and rate not in (0, scc.FRAME_RATE, 2 * scc.FRAME_RATE):
        raise OptionError(f"drop-frame timecode is for 29.97 or 59.94 frames a second, not {rate:.5g}")
    rate = rate or (scc.FRAME_RATE if drop else 0)
    if format == "stl":
        return stl.timebase_for(rate, drop)
    return Timebase(rate, bool(drop)) if rate else None


def _origin(format: str, delivery: DeliverySettings, sheet: Sheet, timebase: Timebase) -> float:
    """An STL file's own start is kept only where times are timecodes."""
    if delivery.start_timecode:
        timecode = timecode_parts(delivery.start_timecode)
        origin = timebase.seconds(*timecode)
        if timebase.timecode(origin) != timecode:
            kind = "drop-frame timecode" if timebase.drop else "timecode"
            raise OptionError(f"{delivery.start_timecode} is no {kind} at {timebase.rate:.5g} frames a second")
        return origin
    if sheet.origin and sheet.frame_rate and format in ("stl", "scc"):
        return timebase.seconds(*Timebase(sheet.frame_rate, sheet.drop_frame).timecode(sheet.origin))
    return 0.0


def _losses(cues: Sequence[Cue], format: str, sheet: Sheet) -> Iterator[str]:
    settings = [setting for setting in map(setting_of, cues) if setting]
    if not settings:
        return
    if sheet.format != format or format == "ttml":
        if sheet.header or any(_EFFECTS.search(setting.markup) for setting in settings if setting.markup):
            yield "own fonts, styles and effects"
        if any(setting.heading.startswith("NOTE") for setting in settings):
            yield "notes"
        if any(_loses_place(setting, format) for setting in settings):
            yield "exact positions (each cue takes the nearest that it has)"
    if format in _PALETTES:
        faces = faces_in(cues)
        if any(face.colour and face.colour not in _PALETTES[format] for face in faces):
            yield "exact colours"
        if format != "ebu-tt-d" and any(face.bold for face in faces):
            yield "bold type"


def _loses_place(setting: Setting, format: str) -> bool:
    if setting.fields and re.search(r"\b(?:vertical|region|X1):", setting.fields):
        return True
    place = setting.place
    return format in ("srt", "stl", "scc") and place is not None and (place.x, place.y) != (None, None)
