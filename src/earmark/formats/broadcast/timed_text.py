"""Writing TTML: plain, as IMSC 1.1 text, and as EBU-TT-D with the BBC's styling."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from earmark.formats.captions.display import (
    LINE_HEIGHT,
    MARGIN,
    Look,
    pieces,
    place_in,
    row_and_column,
    top_of,
)
from earmark.formats.captions.markup import NAMED_COLOURS, NOT_IN_XML, nearest_colour
from earmark.formats.clock import stamp
from earmark.languages import standard_tag
from earmark.transcript import Cue, Face, Place, Word

_NAMESPACE = "http://www.w3.org/ns/ttml"
_ALIGNMENTS = ("left", "center", "right")
_DISPLAY_ALIGNMENTS = ("before", "center", "after")


class _Profile(NamedTuple):
    root: str  # further attributes of the root
    metadata: str
    paragraph: str  # the style of every cue
    background: str
    side_margin: float  # a share of the picture's width
    palette: tuple[str, ...] = ()  # the only colours allowed, if there is a limit
    states_frame_rate: bool = True


_READABLE = 'tts:fontFamily="proportionalSansSerif" tts:fontSize="80%" tts:lineHeight="125%"'
_EBU_STYLING = 'xmlns:ebutts="urn:ebu:tt:style"'
_PLAIN = _Profile("", "", _READABLE, "#000000C2", 0.1)
_IMSC = _PLAIN._replace(
    root=f'\n    {_EBU_STYLING} ttp:contentProfiles="{_NAMESPACE}/profile/imsc1.1/text"',
    paragraph=f'{_READABLE} ebutts:linePadding="0.5c"',
)
# The values that the BBC's validator asks for. A cell is a fifteenth of the picture's height.
_EBU_TT_D = _Profile(
    root=f'\n    {_EBU_STYLING} xmlns:ebuttm="urn:ebu:tt:metadata"'
    f'\n    xmlns:itts="{_NAMESPACE}/profile/imsc1#styling"',
    metadata=f"""\
      <ebuttm:conformsToStandard>urn:ebu:tt:distribution:2018-04</ebuttm:conformsToStandard>
      <ebuttm:conformsToStandard>{_NAMESPACE}/profile/imsc1/text</ebuttm:conformsToStandard>
""",
    paragraph='tts:fontFamily="ReithSans, Arial, Roboto, proportionalSansSerif, default" tts:fontSize="100%"'
    ' tts:lineHeight="120%" ebutts:linePadding="0.5c" itts:fillLineGap="true"',
    background="#000000",
    side_margin=0.125,
    palette=tuple(NAMED_COLOURS[name] for name in ("white", "yellow", "cyan", "lime")),
    states_frame_rate=False,
)


def write_ttml(cues: Sequence[Cue], look: Look) -> str:
    return _Document(_PLAIN, look).write(cues)


def write_imsc(cues: Sequence[Cue], look: Look) -> str:
    return _Document(_IMSC, look).write(cues)


def write_ebu_tt_d(cues: Sequence[Cue], look: Look) -> str:
    return _Document(_EBU_TT_D, look).write(cues)


class _Document:
    """EBU-TT-D allows no inline styles, so each style, region and speaker is declared once, as it is first used."""

    def __init__(self, profile: _Profile, look: Look) -> None:
        self._profile = profile
        self._look = look._replace(highlight=False)
        self._faces: dict[Face, str] = {}
        self._columns: dict[int, str] = {}
        self._regions: dict[tuple[Place, int], str] = {}
        self._agents: dict[str, str] = {}

    def write(self, cues: Sequence[Cue]) -> str:
        paragraphs = "".join([self._paragraph(cue, number) for number, cue in enumerate(cues, 1)])
        if not cues:  # the schema wants a style and a region, and no empty body
            self._columns[1], self._regions[Place(), 2] = "center", "region1"
        body = f"  <body>\n    <div>\n{paragraphs}    </div>\n  </body>\n" if cues else ""
        agents = "".join(
            f'      <ttm:agent xml:id="{id}" type="person">'
            f'<ttm:name type="full">{escape(name)}</ttm:name></ttm:agent>\n'
            for name, id in self._agents.items()
        )
        language = escape(standard_tag(self._look.language)) if self._look.language else ""
        styles = "".join(f"      <style {attributes}/>\n" for attributes in self._styles())
        regions = "".join(f'      <region xml:id="{id}" {self._region(*key)}/>\n' for key, id in self._regions.items())
        document = f"""\
<?xml version="1.0" encoding="UTF-8"?>
<tt xmlns="{_NAMESPACE}" xmlns:tts="{_NAMESPACE}#styling"
    xmlns:ttm="{_NAMESPACE}#metadata" xmlns:ttp="{_NAMESPACE}#parameter"{self._profile.root}
    ttp:timeBase="media" ttp:cellResolution="32 15"{self._frame_rate()} xml:lang="{language}">
  <head>
    <metadata>
{self._profile.metadata}{agents}    </metadata>
    <styling>
{styles}    </styling>
    <layout>
{regions}    </layout>
  </head>
{body}</tt>
"""
        return NOT_IN_XML.sub("\ufffd", document)

    def _frame_rate(self) -> str:
        timebase = self._look.timebase
        if timebase is None or not self._profile.states_frame_rate:
            return ""
        nominal = round(timebase.rate)
        if timebase.rate == nominal:
            return f' ttp:frameRate="{nominal}"'
        is_ntsc = round(timebase.rate * 1.001, 6) == nominal
        return f' ttp:frameRate="{nominal}" ttp:frameRateMultiplier="1000 1001"' if is_ntsc else ""

    def _paragraph(self, cue: Cue, number: int) -> str:
        place = place_in(cue)
        _, column = row_and_column(place)
        style = self._columns.setdefault(column, _ALIGNMENTS[column])
        region = self._regions.setdefault((place, max(2, len(cue.lines))), f"region{len(self._regions) + 1}")
        times = f'begin="{stamp(cue.start)}" end="{stamp(cue.end)}"'
        text = "<br/>".join([self._line(line) for line in cue.lines])
        return f'      <p xml:id="cue{number}" {times} region="{region}" style="{style}">{text}</p>\n'

    def _line(self, line: Sequence[Word]) -> str:
        spans = []
        for piece in pieces(line, self._look):
            style = self._faces.setdefault(piece.face, f"text{len(self._faces) + 1}")
            agent = ""
            if piece.speaker:
                id = self._agents.setdefault(piece.speaker, f"speaker{len(self._agents) + 1}")
                agent = f' ttm:agent="{id}"'
            # A space between two spans would have no background.
            spans.append(f'<span style="{style}"{agent}>{" " * piece.space}{escape(piece.text, False)}</span>')
        return "".join(spans)

    def _styles(self) -> list[str]:
        profile = self._profile
        styles = [f'xml:id="{id}" tts:textAlign="{id}" {profile.paragraph}' for id in self._columns.values()]
        for face, id in self._faces.items():
            colour = face.colour or NAMED_COLOURS["white"]
            colour = nearest_colour(colour, profile.palette) if profile.palette else colour
            attributes = f'xml:id="{id}" tts:color="#{colour}" tts:backgroundColor="{profile.background}"'
            attributes += ' tts:fontStyle="italic"' * face.italic + ' tts:fontWeight="bold"' * face.bold
            styles.append(attributes + ' tts:textDecoration="underline"' * face.underline)
        return styles

    def _region(self, place: Place, line_count: int) -> str:
        """Just high enough for its lines, since regions that are shown together must not overlap."""
        row, column = row_and_column(place)
        height = min(line_count * LINE_HEIGHT, 1 - 2 * MARGIN)
        top = max(MARGIN, min(top_of(place, line_count), 1 - MARGIN - height))
        left, right = self._profile.side_margin, 1 - self._profile.side_margin
        if place.x is not None:
            x = max(MARGIN, min(place.x, 1 - MARGIN))
            reach = min(x, 1 - x) - MARGIN
            left, right = ((x, 1 - MARGIN), (x - reach, x + reach), (MARGIN, x))[column]
        return (
            f'tts:origin="{_percent(left)} {_percent(top)}" tts:extent="{_percent(right - left)} {_percent(height)}"'
            f' tts:displayAlign="{_DISPLAY_ALIGNMENTS[row]}" tts:overflow="visible"'
        )


def _percent(share: float) -> str:
    return f"{round(100 * share, 2):g}%"
