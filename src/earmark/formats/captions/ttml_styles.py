"""TTML's styles and regions, reduced to each text's face and place."""

import re
from typing import TYPE_CHECKING

from earmark.formats.captions.display import ALIGNED_COLUMNS, anchor_at
from earmark.formats.captions.markup import place_of, read_colour
from earmark.transcript import Face, Place

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

Properties = dict[str, str]

_INHERITED = ("fontStyle", "fontWeight", "textDecoration", "color", "textAlign", "space", "ruby")
_OF_REGIONS = ("origin", "extent", "displayAlign")
_KEPT = frozenset((*_INHERITED, *_OF_REGIONS))
_STYLING = _KEPT | {"style", "region"}
_OWN_LOOK = ("fontFamily", "fontSize", "textOutline", "textShadow", "textEmphasis", "writingMode", "ruby")
_ROWS = {"center": 1, "after": 2}
_NEAR_EDGE = 0.22  # an anchor this near its own edge of the picture is at the usual margin
_LONGEST_CHAIN = 10  # of styles that refer to styles


class Styles:
    def __init__(self, root: "Element") -> None:
        elements = {style.get("id", ""): style for style in root.iter("style")}
        self._named: dict[str, Properties] = {}
        for _ in range(_LONGEST_CHAIN):  # each round follows references one step further, so circles do no harm
            self._named = {name: self._specified(style) for name, style in elements.items()}
        self._regions = {region.get("id", ""): self._of_region(region) for region in root.iter("region")}
        columns, rows = _lengths(root.get("cellResolution", "32 15")) or ((32, ""), (15, ""))
        width, height = _lengths(root.get("extent", "")) or ((0, ""), (0, ""))
        self._sizes = [
            {"%": 100, "c": cells[0], "px": pixels[0]} for cells, pixels in ((columns, width), (rows, height))
        ]
        looks = {f'{name}="{style.get(name)}"' for style in elements.values() for name in _OWN_LOOK if style.get(name)}
        self.own_look = " ".join(sorted(looks))  # what no face or place can say

    def _specified(self, element: "Element") -> Properties:
        properties: Properties = {}
        for name in element.get("style", "").split():
            properties |= self._named.get(name, {})
        return properties | {name: value for name, value in element.items() if name in _KEPT}

    def _of_region(self, region: "Element") -> Properties:
        nested = {name: value for style in region.iter("style") for name, value in self._specified(style).items()}
        return nested | self._specified(region)

    def inside(self, element: "Element", outer: Properties) -> Properties:
        """What holds for an element's text: its own styles, over those around it, over its region's."""
        if _STYLING.isdisjoint(element.attrib):
            return outer
        return self._regions.get(element.get("region", ""), {}) | outer | self._specified(element)

    def place(self, properties: Properties) -> Place | None:
        """A file that does not place its text is taken to want it in the usual place."""
        column = ALIGNED_COLUMNS.get(properties.get("textAlign", ""), 1)
        origin, extent = (self._shares(properties.get(name, "")) for name in ("origin", "extent"))
        row = _ROWS.get(properties.get("displayAlign", "before" if origin else "after"), 0)
        if origin is None:
            return place_of(anchor_at(row, column))
        left, top = origin
        width, height = extent or (1 - left, 1 - top)
        x, y = left + width * column / 2, top + height * row / 2
        if y > 1 - _NEAR_EDGE or y < _NEAR_EDGE / 2:
            row = 2 if y > 0.5 else 0
        usual_x = abs(x - column / 2) < (0.02 if column == 1 else _NEAR_EDGE)
        usual_y = abs(y - row / 2) < (0.02 if row == 1 else _NEAR_EDGE)
        return place_of(anchor_at(row, column), None if usual_x else x, None if usual_y else y)

    def _shares(self, text: str) -> tuple[float, float] | None:
        """Two lengths as shares of the picture's width and height."""
        lengths = _lengths(text)
        if lengths is None:
            return None
        wholes = [sizes.get(unit, 0) for sizes, (_, unit) in zip(self._sizes, lengths, strict=True)]
        return (lengths[0][0] / wholes[0], lengths[1][0] / wholes[1]) if all(wholes) else None


def _lengths(text: str) -> tuple[tuple[float, str], tuple[float, str]] | None:
    found = re.fullmatch(r"\s*(\d+(?:\.\d+)?)([a-z%]*)\s+(\d+(?:\.\d+)?)([a-z%]*)\s*", text)
    return ((float(found[1]), found[2]), (float(found[3]), found[4])) if found else None


def face_of(properties: Properties) -> Face:
    return Face(
        italic=properties.get("fontStyle") in ("italic", "oblique"),
        bold=properties.get("fontWeight") == "bold",
        underline="underline" in properties.get("textDecoration", "").split(),
        colour=read_colour(properties["color"]) if "color" in properties else "",
    )
