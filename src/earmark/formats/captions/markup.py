"""A cue's text in runs, and the tags that style it: HTML's in SubRip and WebVTT, and ASS's overrides in all three."""

import html
import math
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from earmark.formats.assembly import label
from earmark.formats.clock import CLOCK, read_time
from earmark.transcript import Face, Place

JOINER = "\u2060"  # invisible; it keeps signs from being read as markup where a format has no escapes
NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")  # it has no way to write these
PLAIN = Face()
USUAL_PLACE = Place()
# WebVTT's classes, in the order of teletext's codes.
NAMED_COLOURS = {
    "black": "000000",
    "red": "FF0000",
    "lime": "00FF00",
    "yellow": "FFFF00",
    "blue": "0000FF",
    "magenta": "FF00FF",
    "cyan": "00FFFF",
    "white": "FFFFFF",
}
_OTHER_COLOURS = {
    **{"aqua": "00FFFF", "fuchsia": "FF00FF", "green": "008000", "gray": "808080", "silver": "C0C0C0"},
    **{"maroon": "800000", "navy": "000080", "olive": "808000", "purple": "800080", "teal": "008080"},
}
SWITCHES = {"i": "italic", "b": "bold", "u": "underline"}
_TAG = re.compile(
    rf"<(?P<time>{CLOCK})>|<rt>[^<]*</rt>|\{{(?P<overrides>\\[^{{}}]*)\}}|(?P<break><br ?/?>)"
    r"|<(?P<closes>/?)(?P<name>[bcisuv]|em|strong|font|span|lang|ruby|rt)(?P<rest>[.\s][^<>]*|)>",
    re.I,
)
_SYNONYMS = {"em": "i", "strong": "b"}
_COLOUR_ATTRIBUTE = re.compile(r"""color\s*[=:]\s*["']?(#?\w+)""", re.I)
_OVERRIDE = re.compile(r"\\([ibu])(\d*)(?![a-z])|\\1?c(?:&?H?([\dA-Fa-f]+)&?)?(?![a-z])|\\(r)")
_ANCHOR = re.compile(r"\\an([1-9])|\\a(\d+)")
_ENTITY = re.compile(r"&#?\w+;")
_DEEPEST = 100  # open tags; more are ignored


class Run(NamedTuple):
    """A stretch of text, with the time, the voice and the face that the markup gives it."""

    text: str
    start: float | None = None
    end: float | None = None
    speaker: str | None = None
    face: Face = PLAIN


Line = list[Run]


def text_of(line: Line) -> str:
    text = line[0].text if len(line) == 1 else "".join([run.text for run in line])
    return " ".join(text.split())


def split_lines(runs: Iterable[Run]) -> list[Line]:
    """Runs parted at their line feeds, without the lines that show nothing."""
    lines: list[Line] = [[]]
    for run in runs:
        if "\n" not in run.text and JOINER not in run.text:
            lines[-1].append(run)
            continue
        first, *rest = run.text.replace(JOINER, "").split("\n")
        if first:
            lines[-1].append(Run(first, *run[1:]))
        times = (None, None) if first.strip() else (run.start, run.end)  # they belong to its first word
        lines += [[Run(text, *times, run.speaker, run.face)] if text else [] for text in rest]
    return [line for line in lines if any(run.text.strip() for run in line)]


@lru_cache(maxsize=1024)
def read_colour(spelling: str) -> str:
    """RRGGBB from a name, `#RRGGBB`, `#RRGGBBAA` or `rgb(...)`. White, and what is no colour, give ""."""
    spelling = spelling.strip().lower()
    colour = NAMED_COLOURS.get(spelling) or _OTHER_COLOURS.get(spelling, "")
    if digits := re.fullmatch(r"(?:#|color)?([\da-f]{6})(?:[\da-f]{2})?", spelling):
        colour = digits[1].upper()
    elif parts := re.match(r"rgba?\(\s*(\d{1,3}),\s*(\d{1,3}),\s*(\d{1,3})", spelling):
        colour = "".join(f"{min(int(part), 255):02X}" for part in parts.groups())
    return "" if colour == NAMED_COLOURS["white"] else colour


def nearest_colour(colour: str, palette: Iterable[str]) -> str:
    """Of a format's few colours, the one most like this."""
    wanted = bytes.fromhex(colour)
    brightened = [part * 255 / max(1, *wanted) for part in wanted]
    return min(palette, key=lambda other: math.dist(brightened, bytes.fromhex(other)))


def swapped(colour: str) -> str:
    """ASS spells a colour blue first."""
    return colour[4:6] + colour[2:4] + colour[:2]


@lru_cache(maxsize=1024)
def overridden(face: Face, overrides: str, base: Face = PLAIN) -> Face:
    """The face after a block of ASS's overrides. A tag without a value goes back to `base`."""
    for found in _OVERRIDE.finditer(overrides):
        switch, value, colour, reset = found.groups()
        if reset:
            face = base
        elif switch:
            name = SWITCHES[switch]
            is_on = value not in ("0", "400") if value else getattr(base, name)  # bold may be a weight
            face = switched(face, name, is_on)
        else:
            face = face._replace(colour=read_colour(swapped(colour[-6:].zfill(6))) if colour else base.colour)
    return face


def switched(face: Face, name: str, is_on: bool) -> Face:
    change: dict[str, Any] = {name: is_on}
    return face._replace(**change)


def anchor_in(markup: str) -> int | None:
    r"""What `\an8`, or the older `\a6`, asks for."""
    found = _ANCHOR.search(markup)
    if not found:
        return None
    return int(found[1]) if found[1] else old_anchor(int(found[2][:2]))


def old_anchor(alignment: int) -> int:
    """SubStation Alpha counts 1 to 3 along the bottom, and adds 4 for the top or 8 for the middle."""
    return (alignment & 3 or 2) + (6 if alignment & 4 else 3 if alignment & 8 else 0)


def place_of(anchor: int, x: float | None = None, y: float | None = None) -> Place | None:
    """None for the usual place."""
    x, y = (None if share is None else round(min(1.0, max(0.0, share)), 4) for share in (x, y))
    place = Place(anchor, x, y)
    return None if place == USUAL_PLACE else place


def tagged_lines(body: str) -> list[Line]:
    """The lines of a cue in SubRip or WebVTT."""
    if "<" in body or "{" in body or "&" in body or JOINER in body:
        return split_lines(_tagged_runs(body))
    return [[Run(line)] for line in body.split("\n") if line.strip()]


def _tagged_runs(body: str) -> Iterator[Run]:
    start = speaker = None
    faces = [("", PLAIN)]  # each open tag, with the face inside it
    untouched = True  # whether nothing has been shown since the last time
    if "<c." not in body:  # YouTube puts every word in a class that styles nothing
        body = body.replace("<c>", "").replace("</c>", "")
    parts = _TAG.split(body)  # a text, then a tag's groups, and so on
    width = 1 + _TAG.groups
    for at in range(0, len(parts) - 1, width):
        text, time, overrides, is_break, closes, name, rest = parts[at : at + width]
        if text:
            yield Run(unescape(text), start, None, speaker, faces[-1][1])
            untouched = untouched and text.isspace()
        name = name and name.lower()
        if time:
            start, untouched = read_time(time), True
        elif is_break:
            yield Run("\n", start, None, speaker)
        elif overrides:
            faces[-1] = faces[-1][0], overridden(faces[-1][1], overrides)
        elif name == "v":
            speaker = None if closes else _voice(rest)
            start = start if untouched else None
        elif closes:
            _close(faces, name)
        elif name and len(faces) < _DEEPEST:
            faces.append((name, _opened(faces[-1][1], name, rest)))
    yield Run(unescape(parts[-1]), start, None, speaker, faces[-1][1])


def _voice(rest: str) -> str | None:
    """The name in `<v.loud Ana>`."""
    return label(unescape(re.sub(r"^\.\S*", "", rest)))


@lru_cache(maxsize=1024)
def _opened(face: Face, name: str, rest: str) -> Face:
    if switch := SWITCHES.get(_SYNONYMS.get(name, name)):
        return switched(face, switch, True)
    spellings = rest.split(".") if name == "c" else _COLOUR_ATTRIBUTE.findall(rest)
    for spelling in spellings:
        if (colour := read_colour(spelling)) or spelling.lower() in ("white", "#ffffff"):
            face = face._replace(colour=colour)
    return face


def _close(faces: list[tuple[str, Face]], name: str) -> None:
    """Close the last tag of the name, and any that were left open inside it."""
    for depth in range(len(faces) - 1, 0, -1):
        if faces[depth][0] == name:
            del faces[depth:]
            return


def unescape(text: str) -> str:
    """Only whole entities count: `html.unescape` alone would spoil an address with "&copy=1" in it."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def in_tags(text: str, face: Face) -> str:
    """Escaped text inside the tags for its italics, bold and underline."""
    for tag, name in SWITCHES.items():
        if getattr(face, name):
            text = f"<{tag}>{text}</{tag}>"
    return text
