"""TTML with its profiles (DFXP, IMSC, EBU-TT), and YouTube's timed-text XML."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from typing import TYPE_CHECKING, NamedTuple, cast

from earmark.errors import InputError
from earmark.formats.assembly import label
from earmark.formats.captions.cues import COLOURS, Caption, Captions, Look, split_lines, voices
from earmark.formats.captions.vtt import unescape
from earmark.formats.clock import read_time, stamp
from earmark.transcript import Cue, Word, join_words
from earmark.words.repair import Token

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

DEEPEST = 100  # levels of elements
_FORBIDDEN = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")  # XML has no way to write these
_SPACE = Token(" ")
_NAMESPACE = "http://www.w3.org/ns/ttml"


class _Frame(NamedTuple):
    """What an element takes from those around it."""

    units: dict[str, float]  # seconds in each
    agents: dict[str, str | None]  # names by id
    start: float = 0.0
    end: float | None = None
    speaker: str | None = None


def claims(head: str) -> bool:
    return bool(re.match(r"\s*<(?:\?xml|!DOCTYPE|!--|html|(?:\w+:)?tt[\s>]|timedtext|transcript>)", head, re.I))


def read(text: str) -> Captions:
    root = _parse(text)
    if root.tag == "transcript":  # YouTube's oldest layout, whose text is escaped twice
        return Captions([_youtube(each, "start", "dur", 1) for each in root.iter("text")])
    if root.tag == "timedtext":
        return Captions([cue for each in root.iter("p") if (cue := _youtube(each, "t", "d", 1000)).lines])
    if root.tag != "tt":
        raise InputError(f"is XML of the kind <{root.tag:.40}>, not TTML")
    agents = {each.get("id", ""): label(each.findtext("name")) for each in root.iter("agent")}
    cues = _cues(root, _Frame(_units(root), agents))
    return Captions(sorted(cues, key=lambda cue: cue.start), root.get("lang") or None)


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
                    roots += [element] * (depth == 1)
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
    if ":" not in text:
        number = text.rstrip("hmsft ")
        return float(number) * frame.units[text[len(number) :].strip() or "s"]
    if text.count(":") == 3:
        clock, _, frames = text.rpartition(":")
        return read_time(clock) + int(float(frames)) * frame.units["f"]
    return read_time(text)


def _children(parent: "Element", frame: _Frame) -> Iterator[tuple["Element", _Frame]]:
    """Each child with its own times. They count from the parent's start, but many tools write them from zero."""
    begins = [_time(child.get("begin"), frame) for child in parent]
    given = [begin for begin in begins if begin is not None]
    absolute = (
        given and frame.end is not None and frame.start <= min(given) + 0.001 and frame.start + max(given) >= frame.end
    )
    origin = 0.0 if absolute else frame.start
    in_turn = parent.get("timeContainer") == "seq"
    for child, begin in zip(parent, begins, strict=True):
        start = max(origin, frame.start) if begin is None else read_time(origin + begin)
        stop = frame.end
        if (end := _time(child.get("end"), frame)) is not None:
            stop = read_time(origin + end)
        elif (length := _time(child.get("dur"), frame)) is not None:
            stop = read_time(start + length)
        agent = child.get("agent")
        speaker = frame.agents.get(agent) or label(agent) if agent else frame.speaker
        yield child, _Frame(frame.units, frame.agents, start, stop, speaker)
        if in_turn and stop is not None:
            origin = stop


def _cues(parent: "Element", frame: _Frame) -> Iterator[Caption]:
    for child, own in _children(parent, frame):
        if child.tag in ("body", "div"):
            yield from _cues(child, own)
        elif child.tag == "p":
            tokens = _tokens(child, own, False)
            starts, ends = (
                [t.start for t in tokens if t.start is not None],
                [t.end for t in tokens if t.end is not None],
            )
            start = min(starts) if starts and "begin" not in child.attrib else own.start
            yield Caption(start, max(ends, default=start) if own.end is None else own.end, split_lines(tokens))


def _tokens(element: "Element", frame: _Frame, timed: bool) -> list[Token]:
    tokens = [Token(_spaced(element.text), frame.start if timed else None, frame.end if timed else None, frame.speaker)]
    for child, own in _children(element, frame) if len(element) else ():
        if child.tag == "br":
            tokens.append(Token("\n"))
        elif child.tag == "span" and child.get("ruby") not in ("text", "textContainer", "delimiter"):
            tokens += _tokens(child, own, timed or "begin" in child.attrib)
        if child.tail:
            tokens.append(_SPACE if child.tail.isspace() else Token(_spaced(child.tail), speaker=frame.speaker))
    return tokens


def _spaced(text: str | None) -> str:
    return (text or "").replace("\n", " ")


def _youtube(element: "Element", begin: str, length: str, per_second: int) -> Caption:
    start = read_time(element.get(begin, 0), per_second)
    tokens = [Token(unescape(element.text or ""))]
    for part in element:
        offset = part.get("t")
        tokens.append(Token(unescape(part.text or "\n"), round(start + read_time(offset, 1000), 3) if offset else None))
        tokens.append(Token(unescape(part.tail or "")))
    return Caption(start, round(start + read_time(element.get(length, 0), per_second), 3), split_lines(tokens))


def write(cues: Sequence[Cue], look: Look) -> str:
    names = dict.fromkeys(word.speaker for cue in cues for line in cue.lines for word in line if word.speaker)
    ids = {name: f"speaker{number}" for number, name in enumerate(names, 1)}
    agents = "".join(
        f'      <ttm:agent xml:id="{id}" type="person"><ttm:name type="full">{escape(name)}</ttm:name></ttm:agent>\n'
        for name, id in ids.items()
    )
    paragraphs = "".join(
        f'      <p begin="{stamp(cue.start)}" end="{stamp(cue.end)}">'
        f"{'<br/>'.join(_line(line, ids, look) for line in cue.lines)}</p>\n"
        for cue in cues
    )
    document = f"""\
<?xml version="1.0" encoding="UTF-8"?>
<tt xmlns="{_NAMESPACE}" xmlns:tts="{_NAMESPACE}#styling"
    xmlns:ttm="{_NAMESPACE}#metadata" xml:lang="{escape((look.language or "").replace("_", "-"))}">
  <head>
    <metadata>
{agents}    </metadata>
    <styling>
      <style xml:id="plain" tts:fontFamily="proportionalSansSerif" tts:color="white" tts:textAlign="center"/>
    </styling>
    <layout>
      <region xml:id="bottom" tts:origin="10% 10%" tts:extent="80% 80%" tts:displayAlign="after"/>
    </layout>
  </head>
  <body region="bottom" style="plain">
    <div>
{paragraphs}    </div>
  </body>
</tt>
"""
    return _FORBIDDEN.sub("\ufffd", document)


def _line(line: Sequence[Word], ids: dict[str, str], look: Look) -> str:
    parts = []
    for speaker, words in voices(line):
        attributes = f' ttm:agent="{ids[speaker]}"' if speaker else ""
        attributes += f' tts:color="#{COLOURS[look.colours[speaker]]}"' if look.colours else ""
        text = escape(join_words(words), False)
        parts.append(f"<span{attributes}>{text}</span>" if attributes else text)
    return " ".join(parts)
