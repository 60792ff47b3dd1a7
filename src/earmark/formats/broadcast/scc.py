"""Scenarist SCC: CEA-608 pop-on captions, as the two bytes that each frame of NTSC video carries.

A caption is loaded off screen in the frames before it is due, and then swapped with the one on screen.
"""

import logging
import math
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from earmark.errors import counted
from earmark.formats.broadcast.repertoire import respelt, spellings
from earmark.formats.captions import ttml
from earmark.formats.captions.cues import Captions
from earmark.formats.captions.display import MARGIN, Look, even_lines, pieces, place_in, row_and_column, top_of
from earmark.formats.captions.markup import NAMED_COLOURS, nearest_colour
from earmark.formats.clock import Timebase, exact_rate
from earmark.transcript import Cue, Face, Place, Sheet, Word, join_words

log = logging.getLogger(__name__)
COLUMNS, ROWS = 32, 15
FRAME_RATE = exact_rate(29.97)

_HEADER = "Scenarist_SCC V1.0"
_MOST_ROWS = 4  # that a decoder must show at once
_TOP = 0.4  # of the picture; a caption that starts above this is at the top
_NOTICED_DELAY = 3  # frames
_RESUME_LOADING, _ERASE_SHOWN, _ERASE_LOADED, _SWAP = 0x1420, 0x142C, 0x142E, 0x142F
_MID_ROW, _TAB = 0x1120, 0x1720
_INDENT, _ITALIC = 0x10, 0x0E
# The preamble address code of each row, from the top.
_PREAMBLES = (
    *(0x1140, 0x1160, 0x1240, 0x1260, 0x1540, 0x1560, 0x1640, 0x1660),
    *(0x1740, 0x1760, 0x1040, 0x1340, 0x1360, 0x1440, 0x1460),
)
_COLOURS = [NAMED_COLOURS[name] for name in ("white", "lime", "blue", "cyan", "red", "yellow", "magenta")]
_FIRST_EXTENDED = 0x1220

Packet = tuple[int, ...]  # two characters, or a control code and its repeat, which must follow it at once


class _Row(NamedTuple):
    number: int  # from 0 at the top
    packets: list[Packet]


def timebase_for(drop_frame: bool | None) -> Timebase:
    return Timebase(FRAME_RATE, drop_frame is not False)


def claims(head: str) -> bool:
    return head.lstrip().startswith(_HEADER)


def read(text: str) -> Captions:
    """ttconv plays the part of the decoder. Columns only approximate centring, so a place is the top or the bottom."""
    from xml.etree.ElementTree import tostring

    from ttconv.imsc.writer import from_model
    from ttconv.scc.reader import to_model

    try:
        document = tostring(from_model(to_model(text.strip())).getroot(), "unicode")
    except (RuntimeError, AssertionError) as error:
        raise ValueError(error) from error
    cues = [
        cue._replace(place=Place(8) if cue.place and top_of(cue.place, len(cue.lines)) < _TOP else None)
        for cue in ttml.read(document.replace("\u2501", "—")).cues
    ]
    return Captions(cues, Sheet("scc", frame_rate=FRAME_RATE, drop_frame=";" in text))


@cache
def _characters() -> dict[str, int]:
    """One byte for a standard character, and two for a special or an extended one."""
    from ttconv.scc.codes.extended_characters import SccExtendedCharacter
    from ttconv.scc.codes.special_characters import SccSpecialCharacter
    from ttconv.scc.codes.standard_characters import SCC_STANDARD_CHARACTERS_MAPPING

    wide = {code.get_unicode_value(): code.get_ch1_value() for code in (*SccExtendedCharacter, *SccSpecialCharacter)}
    wide["—"] = wide.pop("\u2501")
    return wide | {character: code for code, character in SCC_STANDARD_CHARACTERS_MAPPING.items()}


def write(cues: Sequence[Cue], look: Look) -> str:
    timebase = look.timebase or timebase_for(None)
    respelling = spellings((join_words(line) for cue in cues for line in cue.lines), _characters(), "SCC")
    cues = [cue._replace(lines=tuple(_respelt(line, respelling) for line in cue.lines)) for cue in cues]
    narrowed = [cue._replace(lines=tuple(part for line in cue.lines for part in _narrowed(line))) for cue in cues]
    if refolded := sum(len(a.lines) != len(b.lines) for a, b in zip(cues, narrowed, strict=True)):
        log.warning(
            "SCC holds %d characters a line, so the text of %s is folded again", COLUMNS, counted(refolded, "cue")
        )
    pages = sorted((page for cue in narrowed for page in _pages(cue)), key=lambda cue: cue.start)
    stream = _Stream()
    crowded = 0
    for start, end, showing in _screens(pages):
        rows = _rows(showing, look._replace(highlight=False))
        crowded += len(rows) > _MOST_ROWS
        stream.show(start, end, rows)
    if crowded:
        log.warning(
            "cues overlap on %s, with over %d lines, which a decoder may not all show",
            counted(crowded, "screen"),
            _MOST_ROWS,
        )
    if late := [delay for delay in stream.delays if delay > _NOTICED_DELAY]:
        log.warning(
            "SCC sends two characters a frame, so %s will come late, by up to %.1f s",
            counted(len(late), "caption"),
            max(late) / FRAME_RATE,
        )
    lines = [f"{timebase.stamp(frame / FRAME_RATE)}\t{_hexadecimal(words)}" for frame, words in stream.finish()]
    return "\n\n".join([_HEADER, *lines, ""])


def _respelt(line: Sequence[Word], respelling: dict[int, str]) -> tuple[Word, ...]:
    return tuple(
        word
        if word.written.isascii() and not respelling
        else word._replace(
            lead=respelt(word.lead, respelling),
            text=respelt(word.text, respelling) or " ",
            mark=respelt(word.mark, respelling),
        )
        for word in line
    )


def _narrowed(line: tuple[Word, ...]) -> list[tuple[Word, ...]]:
    """Lines that fit the screen. A word that is wider still is cut."""
    if len(join_words(line)) <= COLUMNS:
        return [line]
    words = tuple(part for word in line for part in _cut(word))
    attempts = (even_lines(words, width) for width in range(COLUMNS, 0, -1))
    fitting = (lines for lines in attempts if all(len(join_words(each)) <= COLUMNS for each in lines))
    return next(fitting, [(word,) for word in words])


def _cut(word: Word) -> list[Word]:
    """Parts that each fit a row. A face cannot change inside a word here, so they all take its first."""
    text = word.written
    if len(text) <= COLUMNS:
        return [word]
    layout = word.layout and word.layout._replace(faces=word.layout.faces[:1])
    bare = word._replace(lead="", mark="", space=True, layout=layout)
    return [bare._replace(text=text[first : first + COLUMNS]) for first in range(0, len(text), COLUMNS)]


def _pages(cue: Cue) -> Iterator[Cue]:
    """A cue with more lines than a decoder shows comes in parts, which share its time."""
    lines = len(cue.lines)
    count = math.ceil(lines / _MOST_ROWS)
    seconds_a_line = (cue.end - cue.start) / lines
    for first, stop in pairwise(page * lines // count for page in range(count + 1)):
        yield Cue(cue.start + first * seconds_a_line, cue.start + stop * seconds_a_line, cue.lines[first:stop])


def _screens(cues: Sequence[Cue]) -> Iterator[tuple[int, int, list[Cue]]]:
    """The frames between which the screen stays the same, and its cues. There is one screen, however many overlap."""
    frames = [(round(cue.start * FRAME_RATE), round(cue.end * FRAME_RATE), cue) for cue in cues]
    waiting = [(start, max(end, start + 1), cue) for start, end, cue in reversed(frames)]
    showing: list[tuple[int, int, Cue]] = []
    for start, end in pairwise(sorted({frame for entry in waiting for frame in entry[:2]})):
        while waiting and waiting[-1][0] <= start:
            showing.append(waiting.pop())
        showing = [entry for entry in showing if entry[1] > start][-ROWS:]
        if showing:
            yield start, end, [cue for _, _, cue in showing]


def _rows(cues: Sequence[Cue], look: Look) -> list[_Row]:
    """Each cue on the free rows nearest to its place."""
    free = list(range(ROWS))
    rows = []
    for cue in reversed(cues):
        place, count = place_in(cue), len(cue.lines)
        row, column = row_and_column(place)
        top = (top_of(place, count) - MARGIN) / (1 - 2 * MARGIN) * ROWS
        middle = ROWS if row == 2 and place.y is None else top + (count - 1) / 2
        taken = sorted(sorted(free, key=lambda number: abs(number - middle))[:count])
        free = [number for number in free if number not in taken]
        rows += [
            _Row(number, _packets(line, number, column, look)) for number, line in zip(taken, cue.lines, strict=False)
        ]
    return sorted(rows)


def _packets(line: Sequence[Word], row: int, alignment: int, look: Look) -> list[Packet]:
    """A change of face takes a cell, which is shown as a space, so it waits for one."""
    parts = pieces(line, look)
    column = (COLUMNS - len(join_words(line))) * alignment // 2
    attributes = _attributes(parts[0].face)
    if attributes and column == 0:
        codes = [_PREAMBLES[row] + attributes]
    else:
        indent, tabs = divmod(column - bool(attributes), 4)
        codes = [_PREAMBLES[row] + _INDENT + 2 * indent]
        codes += [_TAB + tabs] if tabs else []
        codes += [_MID_ROW + attributes] if attributes else []
    characters = _characters()
    for piece in parts:
        if piece.space:
            wanted = _attributes(piece.face)
            codes.append(characters[" "] if wanted == attributes else _MID_ROW + wanted)
            attributes = wanted
        for character in piece.text:
            if characters[character] >= _FIRST_EXTENDED:  # it overwrites a stand-in that older decoders keep
                bare = unicodedata.normalize("NFD", character)[0]
                codes.append(ord(bare) if bare.isascii() and bare.isalpha() else ord("-"))
            codes.append(characters[character])
    return list(_paired(codes))


def _attributes(face: Face) -> int:
    colour = _COLOURS.index(nearest_colour(face.colour, _COLOURS)) if face.colour else 0
    return (_ITALIC if face.italic else 2 * colour) + face.underline


def _paired(codes: Sequence[int]) -> Iterator[Packet]:
    held = 0  # a character that waits for a second
    for code in codes:
        if code > 0xFF:
            yield from [(held << 8,)] if held else []
            yield code, code
            held = 0
        elif held:
            yield (held << 8 | code,)
            held = 0
        else:
            held = code
    if held:
        yield (held << 8,)


class _Stream:
    """Gives each packet its frames."""

    def __init__(self) -> None:
        self.delays: list[int] = []  # of each caption, in frames
        self._lines: list[tuple[int, list[int]]] = []  # the first frame, and a word for each
        self._free = 0  # the first frame after the last swap
        self._erase: int | None = None  # when the caption on screen is due to go

    def show(self, start: int, end: int, rows: Sequence[_Row]) -> None:
        packets = [(_ERASE_LOADED,) * 2, (_RESUME_LOADING,) * 2, *(packet for row in rows for packet in row.packets)]
        load = [word for packet in packets for word in packet]
        erase = self._erase
        if erase is None or erase + 2 + len(load) <= start:
            self._send_erase()
            self._send(start - len(load), load)
        elif erase + 2 > start:  # the swap itself takes the last caption away
            self._send(start - len(load), load)
        else:
            self._load_around(erase, start, packets)
        swap = self._send(start, [_SWAP] * 2)
        self.delays.append(swap - start)
        self._erase = max(end, swap + min(end - start, round(FRAME_RATE / 2)))

    def _load_around(self, erase: int, start: int, packets: list[Packet]) -> None:
        """Before the last caption is erased, as far as there is room, and the rest after."""
        before: list[int] = []
        after: list[int] = []
        for packet in packets:
            has_room = not after and self._free + len(before) + len(packet) <= erase
            (before if has_room else after).extend(packet)
        self._send(erase - len(before), before)
        if erase + 2 + len(after) <= start:  # otherwise it is late already, and the old caption may as well stay
            self._send_erase()
        self._send(self._free, after)

    def _send_erase(self) -> None:
        if self._erase is not None:
            self._send(self._erase, [_ERASE_SHOWN] * 2)

    def _send(self, frame: int, words: list[int]) -> int:
        """At the frame, or as soon after it as the line is free."""
        frame = max(frame, self._free)
        if words:
            self._lines.append((frame, words))
            self._free = frame + len(words)
        return frame

    def finish(self) -> list[tuple[int, list[int]]]:
        self._send_erase()
        return self._lines


_ODD_PARITY = bytes(code if code.bit_count() % 2 else code | 0x80 for code in range(128)) * 2


def _hexadecimal(words: Sequence[int]) -> str:
    return b"".join([word.to_bytes(2) for word in words]).translate(_ODD_PARITY).hex(" ", 2)
