"""WebVTT, as the standard, YouTube, Zoom and Teams write it. The same reader takes SubRip and YouTube's SBV."""

import html
import re
from collections.abc import Iterator, Sequence

from earmark.errors import InputError
from earmark.formats.assembly import label
from earmark.formats.captions.cues import Caption, Captions, Look, split_lines, text_of, voices
from earmark.formats.clock import CLOCK, read_time, stamp
from earmark.transcript import Cue, Word, join_words
from earmark.words.repair import Token

HEADER = "WEBVTT\n\n"
_HIGHLIGHT = "STYLE\n::cue(:future) { color: #9e9e9e; }\n\n"
_TIME = r"(?:\d+:)?\d+:\d+(?:[.,:]\d+)?"
_TIMING = re.compile(
    rf"^[ \t]*-?({_TIME})(?:[ \t]*(?:-+ ?>|[–—]>|→)[ \t]*|,(?=\d+:\d\d:\d\d\.))({_TIME})(?!\S).*", re.M
)
_BROKEN_TIMING = re.compile(r"^[ \t]*\d[\w.,]{0,9}:[\w:.,]{0,20}[ \t]*--+>|^\d+\n\d+:\d\d:\d\d[,.]", re.M)
_CUT_SHORT = re.compile(r"\n\n(?:\d+|(?:\d+\n)?\d+:[\d:.,]*[ \->]*|\d+\n\d+)\Z")
_OPENING = re.compile(r"\s*(?:WEBVTT|\d+\n\d\d:\d\d:)")
_ASIDE = re.compile(r"\n[ \t]*\n(?:NOTE|STYLE|REGION)(?!\S).*?(?=\n\n|\Z)", re.S)
_MEANING = re.compile(rf"<(?:({CLOCK})|v(?:\.[^\s<>]*)?(?:\s([^<>]*))?|/v)>")
_STYLING = re.compile(
    r"<(?:rt>[^<]*</rt|/?(?:[bcisu]|em|strong|font|span|lang|ruby|rt)(?:[.\s][^<>]*)?)>|\{\\[^{}]*\}", re.I
)
_BREAK = re.compile(r"<br ?/?>", re.I)
_ENTITY = re.compile(r"&#?\w+;")


def claims(head: str) -> bool:
    return bool(_OPENING.match(head) or _TIMING.search("\n".join(head.lstrip().split("\n", 12)[:12])))


def read(text: str) -> Captions:
    """Blank lines are not trusted to part the cues, since editors add and drop them: the lines with times do."""
    timings = list(_TIMING.finditer(text))
    header = text[: timings[0].start()] if timings else text
    web = header.lstrip().startswith("WEBVTT")
    numbered = header.rstrip().rpartition("\n")[2].strip().isdigit()
    # Teams pads no field, not even the milliseconds: its 0:1:4.70 is 64.07 s.
    unpadded = bool(timings and re.match(r"\d+:\d:", timings[0][1]) and re.search(r":\d+\.\d\d0\s", text))
    _check(text, header, 0)
    cues = []
    for i, timing in enumerate(timings, 1):
        last = i == len(timings)
        body = text[timing.end() : None if last else timings[i].start()]
        start, end = _time(timing[1], unpadded), _time(timing[2], unpadded)
        if last and (_cut_short(body, numbered) or (not body and end <= start)):
            raise InputError(f"is cut short in its last cue, at line {text.rstrip().count(chr(10)) + 1}")
        if not last:
            body = _without_name(body, web, numbered)
        if web and "\n\n" in body:
            body = _ASIDE.sub("", body)
        _check(text, body, timing.end())
        cues.append(Caption(start, end, split_lines(_tokens(body.strip()))))
    if not timings and not web:
        raise InputError("is cut short in its first cue")
    if unpadded and not web and all(len(cue.lines) == 2 for cue in cues):  # Teams' text export: a name, then the words
        cues = [c._replace(lines=[[Token(text_of(c.lines[1]), speaker=text_of(c.lines[0]))]]) for c in cues]
    language = re.search(r"^Language: *(\S+)", header, re.M)
    return Captions(cues, language[1] if language else None)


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
    whole, dot, fraction = text.partition(".")
    return read_time(f"{whole}.{fraction:0>3}" if unpadded and dot else text)


def _without_name(body: str, web: bool, numbered: bool) -> str:
    """The text between two lines of times, less the next cue's number or name."""
    rest, _, last = body.rstrip().rpartition("\n")
    touching = body[len(body.rstrip()) :].count("\n") == 1
    alone = bool(rest) and not rest.rpartition("\n")[2].strip()
    if last.strip().isdigit():
        return rest if numbered or (touching and alone) else body
    return rest if web and touching and alone else body


def _tokens(body: str) -> Iterator[Token]:
    """The text between the tags that give a time or a voice. Those that only style it are dropped."""
    opening, *parts = _MEANING.split(_STYLING.sub("", _BREAK.sub("\n", body)))
    text, start, speaker = opening, None, None
    for time, voice, following in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        if text:
            yield Token(unescape(text), start, None, speaker)
        if time:
            start = read_time(time)
        else:
            start, speaker = None if text.strip() else start, label(voice and unescape(voice))
        text = following
    yield Token(unescape(text), start, None, speaker)


def unescape(text: str) -> str:
    """Only whole entities count: `html.unescape` alone would spoil an address with "&copy=1" in it."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def write_cue(cue: Cue, number: int, look: Look) -> str:
    timed = _highlighted(cue) if look.highlight else {}
    lines = "".join(f"{_line(line, look, timed)}\n" for line in cue.lines if line)
    return f"{stamp(cue.start)} --> {stamp(cue.end)}\n{lines}\n"


def _highlighted(cue: Cue) -> dict[Word, str]:
    """The words' time tags. The standard wants each later than the last, and inside the cue."""
    tags, last = {}, cue.start
    for word in (word for line in cue.lines for word in line):
        if word.start is not None and last + 0.001 < word.start < cue.end - 0.001:
            tags[word], last = f"<{stamp(word.start)}>", word.start
    return tags


def _line(line: Sequence[Word], look: Look, timed: dict[Word, str]) -> str:
    parts = []
    for speaker, words in voices(line):
        if look.highlight:
            shown = (f"{' ' * w.space}{timed.pop(w, '')}<c>{_escape(w.written)}</c>" for w in words)
            text = "".join(shown).lstrip()
        else:
            text = _escape(join_words(words))
        if look.colours and look.colours[speaker] != "white":
            text = f"<c.{look.colours[speaker]}>{text}</c>"
        parts.append(f"<v {_escape(label(speaker) or '')}>{text}</v>" if speaker else text)
    return " ".join(parts)


def _escape(text: str) -> str:
    """Some players obey ASS's overrides in WebVTT too."""
    return html.escape(text, False).replace("{\\", "&#123;\\")


def write(cues: Sequence[Cue], look: Look) -> str:
    return HEADER + _HIGHLIGHT * look.highlight + "".join([write_cue(cue, 0, look) for cue in cues])
