"""Advanced SubStation Alpha, and SubStation Alpha before it."""

import re
from collections.abc import Iterator, Sequence

from earmark.errors import InputError
from earmark.formats.assembly import label
from earmark.formats.captions.cues import COLOURS, JOINER, Caption, Captions, Look, split_lines
from earmark.formats.clock import read_time
from earmark.transcript import Cue
from earmark.words.repair import Token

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
_OVERRIDE = re.compile(r"(?<!\\)\{([^{}]*)\}")
_TIMING = re.compile(r"\\(?:(?:k[fo]?|K)(\d+)|p(\d))")  # karaoke, and drawing switched on or off
_ESCAPE = re.compile(r"\\([Nnh{}])")
_MEANINGS = {"N": "\n", "n": "\n", "h": " ", "{": "{", "}": "}"}
_ESCAPES = str.maketrans({"\\": "\\" + JOINER, "{": "\\{", "}": "\\}"})


def claims(head: str) -> bool:
    return bool(re.search(r"^[ \t]*\[(?:Script Info|V4\+? Styles|Events)\][ \t]*$", head[:1000], re.M | re.I))


def read(text: str) -> Captions:
    _, *events = re.split(r"(?im)^[ \t]*\[Events\]", text, maxsplit=1)
    if not events:
        raise InputError("is ASS that is cut short: it has no [Events]")
    names = _FIELDS.lower().split(", ")
    cues: dict[tuple[float, float, str], Caption] = {}  # an effect repeats its line on several layers
    for line in events[0].split("\n"):
        kind, _, rest = line.strip().partition(":")
        if kind == "Format":
            names = [name.strip().lower() for name in rest.split(",")]
        elif kind == "Dialogue":
            values = rest.split(",", len(names) - 1)
            if len(values) < len(names):
                raise InputError(f"has a line that is cut short: {line!r:.60}")
            event = dict(zip(names, values, strict=True))
            start, end = read_time(event["start"]), read_time(event["end"])
            tokens = list(_tokens(event["text"], start, label(event.get("name", event.get("actor")))))
            cues.setdefault((start, end, "".join(t.text for t in tokens)), Caption(start, end, split_lines(tokens)))
    return Captions(sorted(cues.values(), key=lambda cue: cue.start))  # events may stand in any order


def _tokens(text: str, clock: float, speaker: str | None) -> Iterator[Token]:
    """Karaoke tags time the text after them, in hundredths of a second; drawings are not text."""
    opening, *parts = _OVERRIDE.split(text)
    shown, start, end, drawing = opening, None, None, False
    for tags, following in zip(parts[::2], parts[1::2], strict=True):
        for length, scale in _TIMING.findall(tags):
            if scale:
                drawing = scale != "0"
                continue
            if shown:
                yield Token(_plain(shown), start, end, speaker)
            shown, start = "", clock
            clock = end = read_time(clock + int(length) / 100)
        if not drawing:
            shown += following
    yield Token(_plain(shown), start, end, speaker)


def _plain(text: str) -> str:
    return _ESCAPE.sub(lambda found: _MEANINGS[found[1]], text) if "\\" in text else text


def write(cues: Sequence[Cue], look: Look) -> str:
    return _HEADER + "".join([_event(cue, look) for cue in cues])


def _event(cue: Cue, look: Look) -> str:
    speakers = {word.speaker for line in cue.lines for word in line}
    name = (label(speakers.pop()) or "").replace(",", ";") if len(speakers) == 1 else ""
    clock, end = round(cue.start * 100), round(cue.end * 100)
    times = f"{_stamp(clock)},{_stamp(end)}"
    text, colour = "", "white"
    for line in cue.lines:
        for i, word in enumerate(line):
            text += " " * word.space if i else "\\N" * bool(text)
            if look.colours and look.colours[word.speaker] != colour:
                colour = look.colours[word.speaker]
                text += f"{{\\c&H{bytes.fromhex(COLOURS[colour])[::-1].hex().upper()}&}}"
            if look.highlight and word.start is not None and word.end is not None:
                start = min(max(round(word.start * 100), clock), end)
                stop = min(max(round(word.end * 100), start), end)
                text += f"{{\\k{start - clock}}}" * (start > clock) + f"{{\\k{stop - start}}}"
                clock = stop
            text += word.written.translate(_ESCAPES)
    return f"Dialogue: 0,{times},Default,{name},0,0,0,,{text}\n"


def _stamp(hundredths: int) -> str:
    seconds, rest = divmod(max(hundredths, 0), 100)
    return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}.{rest:02}"
