"""WebVTT, as the standard, YouTube, Zoom and Teams write it. The same reader takes SubRip and YouTube's SBV."""

import html
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby, zip_longest

from earmark.errors import InputError
from earmark.formats.assembly import label
from earmark.formats.captions.cues import Caption, Captions
from earmark.formats.captions.display import (
    ALIGNED_COLUMNS,
    Look,
    anchor_at,
    is_plain,
    pieces,
    place_in,
    row_and_column,
    setting_of,
    sheet_of,
    top_of,
    untouched_markup,
)
from earmark.formats.captions.markup import (
    NAMED_COLOURS,
    PLAIN,
    USUAL_PLACE,
    Run,
    anchor_in,
    in_tags,
    place_of,
    tagged_lines,
    text_of,
)
from earmark.formats.clock import read_time, stamp
from earmark.transcript import Cue, Place, Sheet, Word, join_words

HEADER = "WEBVTT\n\n"
_HIGHLIGHT = "STYLE\n::cue(:future) { color: #9e9e9e; }\n\n"
_TIME = r"(?:\d+:)?\d+:\d+(?:[.,:]\d+)?"
_TIMING = re.compile(
    rf"^[ \t]*(?P<start>-?{_TIME})(?P<arrow>[ \t]*(?:-+ ?>|[–—]>|→)[ \t]*|,(?=\d+:\d\d:\d\d\.))"
    rf"(?P<end>-?{_TIME})(?!\S)(?P<settings>.*)",
    re.M,
)
_BROKEN_TIMING = re.compile(r"^[ \t]*\d[\w.,]{0,9}:[\w:.,]{0,20}[ \t]*--+>|^\d+\n\d+:\d\d:\d\d[,.]", re.M)
_CUT_SHORT = re.compile(r"\n\n(?:\d+|(?:\d+\n)?\d+:[\d:.,]*[ \->]*|\d+\n\d+)\Z")
_OPENING = re.compile(r"\s*(?:WEBVTT|\d+\n\d\d:\d\d:)")
_ASIDE = re.compile(r"\n[ \t]*\n(?:NOTE|STYLE|REGION)(?!\S).*?(?=\n\n|\Z)", re.S)
_BLOCK = re.compile(r"^(?:STYLE|REGION)[ \t]*\n.*?(?=\n\n|\Z)", re.M | re.S)
_TIME_TAG = re.compile(r"<\d+:")
_COLOUR_NAMES = {colour: name for name, colour in NAMED_COLOURS.items()}
_MIDDLE_LINE = 7  # of about 15 in a picture


def claims(head: str) -> bool:
    return bool(_OPENING.match(head) or _timings("\n".join(head.lstrip().split("\n", 12)[:12])))


def _timings(text: str) -> list[re.Match[str]]:
    return [found for found in _TIMING.finditer(text) if _is_timing(found)]


def _is_timing(found: re.Match[str]) -> bool:
    """Prose gives times of day too: "9:00 -> 17:00 is the day shift". It gives no fractions of a second."""
    start = found["start"]
    if "." in start or "," in start:
        return True
    only_settings = all(":" in part for part in found["settings"].split())
    return only_settings and ("-->" in found["arrow"] or start.count(":") > 1)


def read(text: str) -> Captions:
    """Blank lines are not trusted to part the cues, since editors add and drop them: the lines with times do."""
    timings = _timings(text)
    header = text[: timings[0].start()] if timings else text
    web = header.lstrip().startswith("WEBVTT")
    numbered = header.rstrip().rpartition("\n")[2].strip().isdigit()
    # Teams pads no field, not even the milliseconds: its 0:1:4.70 is 64.07 s.
    unpadded = bool(timings and re.match(r"\d+:\d:", timings[0]["start"]) and re.search(r":\d+\.\d\d0\s", text))
    _check(text, header, 0)
    if not timings and not web:
        raise InputError("is cut short in its first cue")
    cues = []
    heading = _parted(header, web, numbered)[1]
    for timing, following in zip_longest(timings, timings[1:]):
        start, end = _time(timing["start"], unpadded), _time(timing["end"], unpadded)
        if following:
            body, next_heading = _parted(text[timing.end() : following.start()], web, numbered)
        else:
            body = text[timing.end() :]
            if _cut_short(body, numbered) or (not body and end <= start):
                line = text.rstrip().count("\n") + 1
                raise InputError(f"is cut short in its last cue, at line {line}")
            body, last_notes = _without_notes(body) if web else (body, "")
            heading, next_heading = last_notes + heading, ""
        _check(text, body, timing.end())
        cues.append(_caption(start, end, body.strip(), timing["settings"].strip(), heading))
        heading = next_heading
    if unpadded and not web and all(len(cue.lines) == 2 for cue in cues):  # Teams' text export: a name, then the words
        cues = [cue._replace(lines=[[Run(text_of(cue.lines[1]), speaker=text_of(cue.lines[0]))]]) for cue in cues]
    language = re.search(r"^Language: *(\S+)", header, re.M)
    blocks = "".join(f"{block}\n\n" for block in _BLOCK.findall(header.replace(_HIGHLIGHT, ""))) if web else ""
    return Captions(cues, Sheet("vtt" if web else "srt", blocks, language[1] if language else ""))


def _caption(start: float, end: float, body: str, settings: str, heading: str) -> Caption:
    has_tags = "<" in body or "{" in body or "&" in body
    place = _place(settings) if settings else None
    if has_tags and (anchor := anchor_in(body)):
        place = place_of(anchor)
    markup = "\n".join(filter(str.strip, body.split("\n"))) if has_tags else ""
    return Caption(start, end, tagged_lines(body), place, markup, settings, False, heading)


@lru_cache(maxsize=1024)
def _place(settings: str) -> Place | None:
    """From WebVTT's cue settings."""
    align = re.search(r"\balign:(\w+)", settings)
    column = ALIGNED_COLUMNS.get(align[1], 1) if align else 1
    position = re.search(r"\bposition:(\d+(?:\.\d+)?)%", settings)
    x = float(position[1]) / 100 if position and float(position[1]) != 50 * column else None
    line = re.search(r"\bline:(-?\d+(?:\.\d+)?)(%?)(?:,(\w+))?", settings)
    if not line:
        return place_of(anchor_at(2, column), x)
    if not line[2]:  # counted in lines, from the bottom if negative
        return place_of(anchor_at(0 if 0 <= float(line[1]) < _MIDDLE_LINE else 2, column), x)
    row = {"center": 1, "end": 2}.get(line[3], 0)
    return place_of(anchor_at(row, column), x, float(line[1]) / 100)


def _cut_short(body: str, numbered: bool) -> bool:
    """Whether the file ends with the beginning of another cue."""
    found = _CUT_SHORT.search(body.rstrip()[-80:])
    return bool(found and (numbered or ":" in found[0]))


def _check(text: str, part: str, offset: int) -> None:
    if ":" in part and (broken := _BROKEN_TIMING.search(part)):
        line = text.count("\n", 0, offset + broken.end()) + 1
        raise InputError(f"has times that cannot be read at line {line}; write them as 00:01:02.500 --> 00:01:04.000")


def _time(text: str, unpadded: bool) -> float:
    if text.count(":") == 3:
        text = ".".join(text.rsplit(":", 1))
    if unpadded and "." in text:
        whole, _, fraction = text.partition(".")
        text = f"{whole}.{fraction:0>3}"
    return read_time(text)


def _parted(between: str, web: bool, numbered: bool) -> tuple[str, str]:
    """What stands between two lines of times: the first cue's text, and the second's heading, less any number."""
    bare = between.rstrip()
    rest, _, last = bare.rpartition("\n")
    is_number = last.strip().isdigit()
    is_name = is_number and numbered
    if not is_name and (web or is_number):
        is_touching = between.count("\n", len(bare)) == 1
        is_name = is_touching and bool(rest) and not rest.rpartition("\n")[2].strip()
    text = rest if is_name else between
    if not web:
        return text, ""
    text, notes = _without_notes(text)
    return text, f"{notes}{last.strip()}\n" if is_name and not is_number else notes


def _without_notes(text: str) -> tuple[str, str]:
    """The text without WebVTT's notes and stray blocks, and the notes."""
    if "\n\n" not in text:
        return text, ""
    asides = map(str.strip, _ASIDE.findall(text))
    return _ASIDE.sub("", text), "".join([f"{aside}\n\n" for aside in asides if aside.startswith("NOTE")])


def write(cues: Sequence[Cue], look: Look) -> str:
    sheet = sheet_of(cues)
    blocks = sheet.header if sheet and sheet.format == "vtt" else ""
    headings = _headings(cues) if sheet and sheet.format == "vtt" else {}
    body = "".join([headings.get(at, "") + write_cue(cue, 0, look) for at, cue in enumerate(cues)])
    for colour in sorted(set(re.findall(r"<c\.color([\dA-F]{6})>", body))):
        if f".color{colour}" not in blocks:
            blocks += f"STYLE\n::cue(.color{colour}) {{ color: #{colour}; }}\n\n"
    return HEADER + _HIGHLIGHT * look.highlight + blocks + body


def _headings(cues: Sequence[Cue]) -> dict[int, str]:
    """By the cue's index. A name must be unique, so of a cue that was split only the first part has it."""
    firsts: dict[int, tuple[int, str]] = {}
    for at, setting in enumerate(map(setting_of, cues)):
        if setting and setting.heading:
            firsts.setdefault(setting.number, (at, setting.heading))
    return dict(firsts.values())


def write_cue(cue: Cue, number: int, look: Look) -> str:
    setting = setting_of(cue)
    text = untouched_markup(cue, look, "vtt", tagged_lines)
    if text is None or (setting and setting.start != cue.start and _TIME_TAG.search(text)):
        timed = _highlighted(cue) if look.highlight else {}
        text = "\n".join([_line(line, look, timed) for line in cue.lines if line])
    own = setting.fields if setting and setting.sheet.format == "vtt" else ""
    timing = f"{stamp(cue.start)} --> {stamp(cue.end)} {own or _settings(place_in(cue), len(cue.lines))}"
    return f"{timing.rstrip()}\n{text}\n\n"


def _settings(place: Place, line_count: int) -> str:
    """Not every browser takes an alignment after `line`, so it gives the top of the text."""
    if place == USUAL_PLACE:
        return ""
    row, column = row_and_column(place)
    settings = []
    if place.y is not None or row == 1:
        settings.append(f"line:{100 * top_of(place, line_count):.4g}%")
    elif row == 0:
        settings.append("line:0")
    if place.x is not None:
        settings.append(f"position:{100 * place.x:.4g}%")
    if column != 1:
        settings.append("align:right" if column else "align:left")
    return " ".join(settings)


def _highlighted(cue: Cue) -> dict[Word, str]:
    """The words' time tags. The standard wants each later than the last, and inside the cue."""
    tags, last = {}, cue.start
    for word in (word for line in cue.lines for word in line):
        if word.start is not None and last + 0.001 < word.start < cue.end - 0.001:
            tags[word], last = f"<{stamp(word.start)}>", word.start
    return tags


def _line(line: Sequence[Word], look: Look, timed: dict[Word, str]) -> str:
    if is_plain(line, look) and not line[0].speaker:
        return _escape(join_words(line))
    parts = []
    for speaker, group in groupby(pieces(line, look), lambda piece: piece.speaker):
        text = ""
        for piece in group:
            shown = _escape(piece.text)
            if piece.face != PLAIN:
                colour = piece.face.colour
                shown = in_tags(shown, piece.face)
                shown = f"<c.{_COLOUR_NAMES.get(colour, 'color' + colour)}>{shown}</c>" if colour else shown
            if piece.word:
                shown = f"{timed.pop(piece.word, '')}<c>{shown}</c>"
            text += " " * piece.space + shown
        space = " " * text.startswith(" ")
        parts.append(f"{space}<v {_escape(label(speaker) or '')}>{text.lstrip()}</v>" if speaker else text)
    return "".join(parts)


def _escape(text: str) -> str:
    """Some players obey ASS's overrides in WebVTT too."""
    return html.escape(text, False).replace("{\\", "&#123;\\")
