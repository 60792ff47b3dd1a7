"""Reading TTML with its profiles (DFXP, IMSC, EBU-TT), and YouTube's timed-text XML."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple, cast

from earmark.errors import InputError
from earmark.formats.assembly import label
from earmark.formats.captions.cues import Caption, Captions
from earmark.formats.captions.markup import PLAIN, Run, split_lines, unescape
from earmark.formats.captions.ttml_styles import Properties, Styles, face_of
from earmark.formats.clock import Timebase, read_time
from earmark.transcript import Face, Sheet

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

DEEPEST = 100  # levels of elements
_TIMECODE = re.compile(r"(\d+:\d+:\d+)[:;](\d+)(?:\.\d+)?")
_SPACE = Run(" ")


class _Document(NamedTuple):
    units: dict[str, float]  # seconds in each
    timebase: Timebase | None  # if its clock times are SMPTE timecodes
    agents: dict[str, str | None]  # names by id
    styles: Styles


class _Frame(NamedTuple):
    """What an element takes from those around it."""

    document: _Document
    properties: Properties
    face: Face = PLAIN  # as the properties give it
    start: float = 0.0
    end: float | None = None
    speaker: str | None = None


def claims(head: str) -> bool:
    return bool(re.match(r"\s*<(?:\?xml|!DOCTYPE|!--|html|(?:\w+:)?tt[\s>]|timedtext|transcript>)", head, re.I))


def read(text: str) -> Captions:
    root = _parse(text)
    if root.tag == "transcript":  # YouTube's oldest layout, whose text is escaped twice
        return Captions([_youtube(each, "start", "dur", 1) for each in root.iter("text")], Sheet("youtube"))
    if root.tag == "timedtext":
        cues = [_youtube(each, "t", "d", 1000) for each in root.iter("p")]
        return Captions([cue for cue in cues if cue.lines], Sheet("youtube"))
    if root.tag != "tt":
        raise InputError(f"is XML of the kind <{root.tag:.40}>, not TTML")
    agents = {each.get("id", ""): label(each.findtext("name")) for each in root.iter("agent")}
    units, styles = _units(root), Styles(root)
    timebase = Timebase(1 / units["f"], root.get("dropMode") == "dropNTSC")
    document = _Document(units, timebase if root.get("timeBase") == "smpte" else None, agents, styles)
    cues = sorted(_cues(root, _Frame(document, {})), key=lambda cue: cue.start)
    frame_rate = timebase.rate if root.get("frameRate") else 0.0
    return Captions(cues, Sheet("ttml", styles.own_look, root.get("lang", ""), frame_rate, timebase.drop))


def _parse(text: str) -> "Element":
    """The tree, without namespaces: TTML has had several."""
    from xml.etree.ElementTree import ParseError, XMLPullParser

    if re.match(r"\s*<(?:!DOCTYPE )?html", text, re.I):
        raise InputError("is a web page, not a transcript")
    if "<!ENTITY" in text:
        raise InputError("declares XML entities, which earmark does not expand; remove its DOCTYPE")
    parser: XMLPullParser[Element] = XMLPullParser(("start", "end"))
    text, depth, roots = text.lstrip(), 0, []
    try:
        for first in range(0, len(text), 1 << 16):
            parser.feed(text[first : first + (1 << 16)])
            for event, element in cast(Iterator[tuple[str, "Element"]], parser.read_events()):
                depth += 1 if event == "start" else -1
                if depth > DEEPEST:
                    raise InputError(f"is XML nested over {DEEPEST} levels deep")
                if event == "start":
                    element.tag = element.tag.rpartition("}")[2]
                    if "}" in "".join(element.attrib):
                        element.attrib = {key.rpartition("}")[2]: value for key, value in element.items()}
                    if depth == 1:
                        roots.append(element)
        parser.close()
    except ParseError as error:
        raise InputError(f"is XML that is damaged or cut short: {error}") from None
    return roots[0]


def _units(root: "Element") -> dict[str, float]:
    top, bottom = map(float, re.findall(r"\d+", root.get("frameRateMultiplier", "1 1")))
    frames = float(root.get("frameRate", 30)) * top / bottom
    ticks = float(root.get("tickRate") or (frames * float(root.get("subFrameRate", 1)) if root.get("frameRate") else 1))
    return {"h": 3600, "m": 60, "s": 1, "ms": 0.001, "f": 1 / frames, "t": 1 / ticks}


def _time(text: str | None, frame: _Frame) -> float | None:
    if not text:
        return None
    if text[-1] == "s" and text[-2:] != "ms" and ":" not in text:
        return float(text[:-1])
    units, timebase = frame.document.units, frame.document.timebase
    if ":" not in text:
        number = text.rstrip("hmsft ")
        return float(number) * units[text[len(number) :].strip() or "s"]
    clock, frames = text, 0
    if timecode := _TIMECODE.fullmatch(text):
        clock, frames = timecode[1], int(timecode[2])
    seconds = read_time(clock)
    if timebase is None:
        return seconds + frames * units["f"]
    minutes, whole = divmod(int(seconds), 60)
    return timebase.seconds(0, minutes, whole, frames) + seconds % 1


def _children(parent: "Element", frame: _Frame) -> Iterator[tuple["Element", _Frame]]:
    """Each child with its own times. They count from the parent's start, but many tools write them from zero."""
    begins = [_time(child.get("begin"), frame) for child in parent]
    given = [begin for begin in begins if begin is not None]
    origin = 0.0 if _count_from_zero(given, frame) else frame.start
    in_turn = parent.get("timeContainer") == "seq"
    for child, begin in zip(parent, begins, strict=True):
        start = max(origin, frame.start) if begin is None else read_time(origin + begin)
        stop = frame.end
        if (end := _time(child.get("end"), frame)) is not None:
            stop = read_time(origin + end)
        elif (length := _time(child.get("dur"), frame)) is not None:
            stop = read_time(start + length)
        agent = child.get("agent")
        speaker = frame.document.agents.get(agent) or label(agent) if agent else frame.speaker
        properties = frame.document.styles.inside(child, frame.properties)
        face = frame.face if properties is frame.properties else face_of(properties)
        yield child, _Frame(frame.document, properties, face, start, stop, speaker)
        if in_turn and stop is not None:
            origin = stop


def _count_from_zero(begins: list[float], parent: _Frame) -> bool:
    """Whether the children would all begin within their parent if counted from zero, and not if from its start."""
    if not begins or parent.end is None:
        return False
    return parent.start <= min(begins) + 0.001 and parent.start + max(begins) >= parent.end


def _cues(parent: "Element", frame: _Frame) -> Iterator[Caption]:
    for child, own in _children(parent, frame):
        if child.tag in ("body", "div"):
            yield from _cues(child, own)
        elif child.tag == "p":
            runs = _runs(child, own, False)
            starts = [run.start for run in runs if run.start is not None]
            ends = [run.end for run in runs if run.end is not None]
            start = min(starts) if starts and "begin" not in child.attrib else own.start
            end = max(ends, default=start) if own.end is None else own.end
            yield Caption(start, end, split_lines(runs), frame.document.styles.place(own.properties))


def _runs(element: "Element", frame: _Frame, timed: bool) -> list[Run]:
    face = frame.face
    line_feed = "\n" if frame.properties.get("space") == "preserve" else " "
    start, end = (frame.start, frame.end) if timed else (None, None)
    runs = [Run(element.text.replace("\n", line_feed), start, end, frame.speaker, face)] if element.text else []
    for child, own in _children(element, frame) if len(element) else ():
        if child.tag == "br":
            runs.append(Run("\n"))
        elif child.tag == "span" and own.properties.get("ruby") not in ("text", "textContainer", "delimiter"):
            runs += _runs(child, own, timed or "begin" in child.attrib)
        if child.tail == " ":
            runs.append(_SPACE)
        elif tail := (child.tail or "").replace("\n", line_feed):
            runs.append(Run(tail, speaker=frame.speaker, face=face) if tail.strip(" \t") else _SPACE)
    return runs


def _youtube(element: "Element", begin: str, length: str, per_second: int) -> Caption:
    start = read_time(element.get(begin, 0), per_second)
    runs = [Run(unescape(element.text or ""))]
    for part in element:
        offset = part.get("t")
        runs.append(Run(unescape(part.text or "\n"), round(start + read_time(offset, 1000), 3) if offset else None))
        runs.append(Run(unescape(part.tail or "")))
    return Caption(start, round(start + read_time(element.get(length, 0), per_second), 3), split_lines(runs))
