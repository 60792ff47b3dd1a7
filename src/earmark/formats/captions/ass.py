"""Advanced SubStation Alpha, and SubStation Alpha before it."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from earmark.errors import InputError
from earmark.formats.assembly import label
from earmark.formats.captions.cues import Caption, Captions
from earmark.formats.captions.display import (
    Look,
    is_plain,
    pieces,
    place_in,
    point_of,
    setting_of,
    sheet_of,
    untouched_markup,
)
from earmark.formats.captions.markup import (
    JOINER,
    PLAIN,
    SWITCHES,
    USUAL_PLACE,
    Line,
    Run,
    anchor_in,
    old_anchor,
    overridden,
    place_of,
    split_lines,
    swapped,
    text_of,
)
from earmark.formats.clock import read_time
from earmark.transcript import Cue, Face, Place, Sheet, join_words

_FIELDS = "Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text"
_HEADER = f"""\
[Script Info]
ScriptType: v4.00+
PlayResX: 1920
PlayResY: 1080
WrapStyle: 0
ScaledBorderAndShadow: yes

[V4+ Styles]
Format: Name, Fontname, Fontsize, PrimaryColour, SecondaryColour, OutlineColour, BackColour, Bold, Italic, \
Underline, StrikeOut, ScaleX, ScaleY, Spacing, Angle, BorderStyle, Outline, Shadow, Alignment, MarginL, MarginR, \
MarginV, Encoding
Style: Default,Arial,60,&H00FFFFFF,&H009E9E9E,&H00000000,&H80000000,0,0,0,0,100,100,0,0,1,3,0,2,60,60,60,1

[Events]
Format: {_FIELDS}
"""
_USUAL_VALUES = {"layer": "0", "marked": "Marked=0", "marginl": "0", "marginr": "0", "marginv": "0"}
_TIMES = ("start", "end")
_EVENTS = re.compile(r"^[ \t]*\[Events\][ \t]*$((?:\n(?!\[).*)*+\n?)", re.I | re.M)
_OVERRIDE = re.compile(r"(?<!\\)\{([^{}]*)\}")
_DRAWING = re.compile(r"\\p(\d)")  # 0 ends it
_POINT = re.compile(r"\\(?:pos|move)\(\s*(-?\d+(?:\.\d*)?)\s*,\s*(-?\d+(?:\.\d*)?)")
_LEADING = re.compile(r"(?:\{\\[^{}\n]*\})*")
_KARAOKE = re.compile(r"\\(?:k[fo]?|K)(\d+)")
_SIGN_NAME = re.compile(r"(?<![a-z])(?:signs?|typeset\w*|titles?|on.?screen|ts)(?![a-z])|屏幕|标题|注释", re.I)
_ESCAPE = re.compile(r"\\([Nnh{}])")
_MEANINGS = {"N": "\n", "n": "\n", "h": " ", "{": "{", "}": "}"}

Event = dict[str, str]  # by the names of its fields, in lower case


class _Style(NamedTuple):
    face: Face = PLAIN  # without its colour, which is the file's own look and no emphasis
    anchor: int = USUAL_PLACE.anchor


class _Script:
    """What a file says before its events."""

    def __init__(self, text: str) -> None:
        events = _EVENTS.search(text)
        if not events:
            raise InputError("is ASS that is cut short: it has no [Events]")
        self.opening, self.events, self.closing = text[: events.start(1)], events[1], text[events.end(1) :]
        self.names = _format(self.events) or _FIELDS.lower().split(", ")
        self.styles = dict(_styles(self.opening))
        usual = _USUAL_VALUES | {"style": next(iter(self.styles), "Default")}
        self.usual_event = {name: usual.get(name, "") for name in self.names}
        width, height = (re.search(rf"^PlayRes{axis}: *([1-9]\d{{0,5}})", self.opening, re.M) for axis in "XY")
        assumed_height = int(width[1]) * 3 / 4 if width else 288  # as libass has it
        self.height = int(height[1]) if height else assumed_height
        self.width = int(width[1]) if width else self.height * 4 / 3

    def event(self, values: str) -> Event | None:
        parts = values.split(",", len(self.names) - 1)
        return dict(zip(self.names, parts, strict=True)) if len(parts) == len(self.names) else None

    def style(self, event: Event) -> _Style:
        return self.styles.get(event.get("style", "").strip(" *")) or _Style()

    def place(self, markup: str, style: _Style) -> Place | None:
        anchor = anchor_in(markup) or style.anchor
        if point := _POINT.search(markup):
            return place_of(anchor, float(point[1]) / self.width, float(point[2]) / self.height)
        return None if anchor == USUAL_PLACE.anchor else Place(anchor)


def _format(section: str) -> list[str]:
    found = re.search(r"^[ \t]*Format:(.*)", section, re.M)
    return [name.strip().lower() for name in found[1].split(",")] if found else []


def _styles(opening: str) -> Iterator[tuple[str, _Style]]:
    names = _format(opening)
    is_old = "[v4 styles]" in opening.lower()
    for values in re.findall(r"^[ \t]*Style:(.*)", opening, re.M):
        style = dict(zip(names, map(str.strip, values.split(",")), strict=False))
        italic, bold, underline = (style.get(name, "0") != "0" for name in SWITCHES.values())
        alignment = int(style["alignment"]) if re.fullmatch(r"[1-9]|1[01]", style.get("alignment", "")) else 2
        anchor = old_anchor(alignment) if is_old or alignment > 9 else alignment
        yield style.get("name", ""), _Style(Face(italic, bold, underline), anchor)


def claims(head: str) -> bool:
    return bool(re.search(r"^[ \t]*\[(?:Script Info|V4\+? Styles|Events)\][ \t]*$", head[:1000], re.M | re.I))


def read(text: str) -> Captions:
    """Comments, drawings and an effect's copies of a line stay in the sheet's header, for writing ASS again."""
    script = _Script(text)
    cues: list[Caption] = []
    others: list[str] = []
    layers: dict[tuple[object, ...], str] = {}
    for line in filter(None, map(str.strip, script.events.split("\n"))):
        kind, _, values = line.partition(":")
        if kind != "Dialogue":
            others.append(line)
            continue
        event = script.event(values.lstrip())
        if event is None:
            raise InputError(f"has a line that is cut short: {line!r:.60}")
        cue = _caption(event, script)
        # The same words at the same time are two people's, unless they are one's on another layer or in one place.
        key = (cue.start, cue.end, _name(event), cue.place and cue.place.anchor, *map(text_of, cue.lines))
        layer = event.get("layer", "")
        is_copy = key in layers and (layers[key] != layer or bool(cue.place or _name(event)))
        layers.setdefault(key, layer)
        if cue.lines and not is_copy:
            cues.append(cue)
        else:
            others.append(line)
    header = "\n".join([script.opening, *others, "\n" + script.closing if script.closing else ""])
    cues.sort(key=lambda cue: cue.start)  # events may stand in any order
    return Captions(cues, Sheet("ass", "" if header == _HEADER else header))


def _name(event: Event) -> str | None:
    return label(event.get("name", event.get("actor")))


def _caption(event: Event, script: _Script) -> Caption:
    start, end, text = read_time(event["start"]), read_time(event["end"]), event["text"]
    style, name = script.style(event), _name(event)
    is_sign = _is_sign(event.get("style", ""), name or "")
    lines = _lines(text, start, None if is_sign else name, style.face)
    fields = ",".join((event | {"start": "", "end": "", "text": ""}).values())
    markup = text if "{" in text or "\\" in text.replace("\\N", "") else ""
    return Caption(start, end, lines, script.place(text, style), markup, fields, is_sign)


@lru_cache(maxsize=1024)
def _is_sign(style: str, name: str) -> bool:
    return bool(_SIGN_NAME.search(style) or _SIGN_NAME.fullmatch(name))


def _lines(text: str, clock: float = 0, speaker: str | None = None, base: Face = PLAIN) -> list[Line]:
    """Karaoke tags time the text after them, in hundredths of a second; drawings are not text."""
    opening, *parts = _OVERRIDE.split(text)
    runs = [Run(_plain(opening), None, None, speaker, base)] if opening else []
    start, end, face, drawing = None, None, base, False
    milliseconds = round(1000 * clock)
    for tags, following in zip(parts[::2], parts[1::2], strict=True):
        face, drawing, syllables = _after(tags, face, drawing, base)
        for length in syllables:
            start = milliseconds / 1000
            milliseconds += length
            end = milliseconds / 1000
        if following and not drawing:
            runs.append(Run(_plain(following), start, end, speaker, face))
    return split_lines(runs)


@lru_cache(maxsize=1024)
def _after(tags: str, face: Face, drawing: bool, base: Face) -> tuple[Face, bool, tuple[int, ...]]:
    """The face and whether a drawing follows, after a block of overrides, and its karaoke tags' milliseconds."""
    if scales := _DRAWING.findall(tags):
        drawing = scales[-1] != "0"
    lengths = tuple(round(1000 * read_time(length, 100)) for length in _KARAOKE.findall(tags))
    return overridden(face, tags, base), drawing, lengths


def _plain(text: str) -> str:
    return _ESCAPE.sub(lambda found: _MEANINGS[found[1]], text) if "\\" in text else text


def write(cues: Sequence[Cue], look: Look) -> str:
    """Cues that were read from ASS keep their file's styles, and their own layers, margins and effects."""
    sheet = sheet_of(cues)
    script = _Script(sheet.header if sheet and sheet.format == "ass" and sheet.header else _HEADER)
    events = [*_other_events(script, cues), *(_event(cue, look, script) for cue in cues)]
    return "\n".join([script.opening, *events, "\n" + script.closing if script.closing else ""])


def _other_events(script: _Script, cues: Sequence[Cue]) -> Iterator[str]:
    """Each moves as far as the cue before it has."""
    shifts = {setting.start: cue.start - setting.start for cue in reversed(cues) if (setting := setting_of(cue))}
    starts = sorted(shifts)
    for line in filter(None, script.events.split("\n")):
        kind, _, values = line.partition(":")
        event = script.event(values.lstrip()) if kind in ("Dialogue", "Comment") else None
        if not event or not starts or not all(re.fullmatch(r"\d:\d+:\d+\.\d+", event.get(t, "")) for t in _TIMES):
            yield line
            continue
        shift = shifts[starts[max(0, bisect_right(starts, read_time(event["start"])) - 1)]]
        event |= {name: _stamp(read_time(event[name]) + shift) for name in _TIMES}
        yield f"{kind}: {','.join(event.values())}"


def _event(cue: Cue, look: Look, script: _Script) -> str:
    setting = setting_of(cue)
    event = script.event(setting.fields) if setting and setting.sheet.format == "ass" else None
    event = event or script.usual_event.copy()
    speakers = {word.speaker for line in cue.lines for word in line}
    if speakers != {None}:
        name = (label(speakers.pop()) or "").replace(",", ";") if len(speakers) == 1 else ""
        event["actor" if "actor" in event else "name"] = name
    style = script.style(event)
    text = untouched_markup(cue, look, "ass", partial(_lines, base=style.face)) or _text(cue, look, script, style)
    event |= {"start": _stamp(cue.start), "end": _stamp(cue.end), "text": text}
    return "Dialogue: " + ",".join([event[name] for name in script.names])


def _text(cue: Cue, look: Look, script: _Script, style: _Style) -> str:
    opening = _opening_tags(cue, script, style)
    face = overridden(style.face, opening, style.face)
    if face == PLAIN and all(is_plain(line, look) for line in cue.lines):
        return opening + "\\N".join([_escape(join_words(line)) for line in cue.lines])
    clock, end = round(cue.start * 100), round(cue.end * 100)
    lines = []
    for line in cue.lines:
        text = ""
        for piece in pieces(line, look):
            text += " " * piece.space + _change(face, piece.face)
            face = piece.face
            if piece.word and piece.word.start is not None and piece.word.end is not None:
                start = min(max(round(piece.word.start * 100), clock), end)
                stop = min(max(round(piece.word.end * 100), start), end)
                text += f"{{\\k{start - clock}}}" * (start > clock) + f"{{\\k{stop - start}}}"
                clock = stop
            text += _escape(piece.text)
        lines.append(text)
    return opening + "\\N".join(lines)


def _opening_tags(cue: Cue, script: _Script, style: _Style) -> str:
    """The overrides that opened the cue in its own file, or else those that put it in its place."""
    setting, place = setting_of(cue), place_in(cue)
    if setting and setting.sheet.format == "ass":
        leading = _LEADING.match(setting.markup)
        kept = _KARAOKE.sub("", leading[0] if leading else "").replace("{}", "")
        if script.place(kept, style) == setting.place and not _DRAWING.search(kept):
            return kept
    tags = "" if place.anchor == style.anchor else f"\\an{place.anchor}"
    if place.x is not None or place.y is not None:
        x, y = point_of(place)
        tags += f"\\pos({x * script.width:.0f},{y * script.height:.0f})"
    return f"{{{tags}}}" if tags else ""


def _change(before: Face, after: Face) -> str:
    if before == after:
        return ""
    tags = [
        f"\\{tag}{getattr(after, name):d}"
        for tag, name in SWITCHES.items()
        if getattr(before, name) != getattr(after, name)
    ]
    if before.colour != after.colour:
        tags.append(f"\\c&H{swapped(after.colour or 'FFFFFF')}&")
    return f"{{{''.join(tags)}}}"


def _escape(text: str) -> str:
    return text.replace("\\", "\\" + JOINER).replace("{", "\\{").replace("}", "\\}")


def _stamp(seconds: float) -> str:
    whole, hundredths = divmod(max(round(seconds * 100), 0), 100)
    parts = whole // 3600, whole // 60 % 60, whole % 60, hundredths
    return "%d:%02d:%02d.%02d" % parts  # noqa: UP031 - as in `stamp`
