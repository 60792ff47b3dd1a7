"""SubRip. It is read with WebVTT, which grew out of it."""

import re
from collections.abc import Sequence

from earmark.formats.captions.display import (
    Look,
    anchor_at,
    is_plain,
    pieces,
    place_in,
    point_of,
    row_and_column,
    setting_of,
    untouched_markup,
)
from earmark.formats.captions.markup import JOINER, PLAIN, USUAL_PLACE, in_tags, tagged_lines
from earmark.formats.clock import stamp
from earmark.transcript import Cue, Place, Word, join_words

# SubRip has no escapes, and players show "&lt;" as it is, so only what would be taken for markup is broken up.
_MARKUP = re.compile(r"<(?=[^<]*>|/?[A-Za-z])|\{(?=\\|\w:)|&(?=#?\w+;)|--(?=>)|\\(?=[Nnh])")


def write(cues: Sequence[Cue], look: Look) -> str:
    return "".join([write_cue(cue, number, look) for number, cue in enumerate(cues, 1)])


def write_cue(cue: Cue, number: int, look: Look) -> str:
    look = look._replace(highlight=False) if look.highlight else look
    text = untouched_markup(cue, look, "srt", tagged_lines)
    if text is None:
        text = _anchor_tag(place_in(cue)) + "\n".join([_line(line, look) for line in cue.lines if line])
    setting = setting_of(cue)
    box = f" {setting.fields}" if setting and setting.fields and setting.sheet.format == "srt" else ""
    return f"{number}\n{stamp(cue.start, ',')} --> {stamp(cue.end, ',')}{box}\n{text}\n\n"


def _anchor_tag(place: Place) -> str:
    """The nearest of the nine places that players know."""
    if place == USUAL_PLACE:
        return ""
    row, column = row_and_column(place)
    x, y = point_of(place)
    anchor = anchor_at(
        row if place.y is None else min(int(3 * y), 2), column if place.x is None else min(int(3 * x), 2)
    )
    return "" if anchor == USUAL_PLACE.anchor else f"{{\\an{anchor}}}"


def _line(line: Sequence[Word], look: Look) -> str:
    if is_plain(line, look):
        return _escape(join_words(line))
    parts = []
    for piece in pieces(line, look):
        text = _escape(piece.text)
        if piece.face != PLAIN:
            text = in_tags(text, piece.face)
            text = f'<font color="#{piece.face.colour}">{text}</font>' if piece.face.colour else text
        parts.append(" " * piece.space + text)
    return "".join(parts)


def _escape(text: str) -> str:
    return _MARKUP.sub(lambda found: found[0] + JOINER, text)


def with_names(cue: Cue) -> Cue:
    """The cue with its speakers' names in the text, since SubRip has no other place for them."""
    if not any(line[0].speaker for line in cue.lines):
        return cue
    lines, speaker = [], None
    for first, *rest in cue.lines:
        name = f"{first.speaker}: " if first.speaker and first.speaker != speaker else ""
        lines.append((first._replace(lead=name + first.lead), *rest))
        speaker = first.speaker
    return cue._replace(lines=tuple(lines))
