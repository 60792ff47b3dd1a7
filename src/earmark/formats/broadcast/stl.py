"""EBU STL (Tech 3264): a block about the file (GSI), then one or more blocks for each subtitle (TTI)."""

import logging
import re
import struct
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache
from typing import NamedTuple

from earmark.errors import InputError, OptionError, counted
from earmark.formats.broadcast.repertoire import respelt, spellings
from earmark.formats.captions.cues import Caption, Captions
from earmark.formats.captions.display import Look, anchor_at, faces_in, pieces, place_in, row_and_column, top_of
from earmark.formats.captions.markup import NAMED_COLOURS, PLAIN, Run, nearest_colour, place_of, split_lines
from earmark.formats.clock import Timebase, exact_rate
from earmark.languages import code_of
from earmark.transcript import Cue, Face, Sheet, Word, join_words

log = logging.getLogger(__name__)
TELETEXT_WIDTH = 37  # of a row's 40 cells, control codes take the rest

_GSI = struct.Struct("3s8sc2s2s208s6s6s2s5s5s3s2s2sc8s8scc174s576s")
_TTI = struct.Struct("<BHBB4s4sBBB112s")
_TEXT_SIZE = 112
_MOST_BLOCKS = 65535
_RATES = {b"23": exact_rate(23.976), b"24": 24.0, b"25": 25.0, b"30": exact_rate(29.97), b"50": 50.0}
_CODECS = {b"01": "iso8859_5", b"02": "iso8859_6", b"03": "iso8859_7", b"04": "iso8859_8"}  # 00 is ISO 6937
_LANGUAGES = dict(
    enumerate(
        """sq br ca hr cy cs da de en es eo et eu fo fr fy ga gd gl is it se la lv lb lt hu mt nl no oc pl pt ro rm sr
        sk sl fi sv tr""".split(),
        1,
    )
) | {0x7E: "ar", 0x79: "be", 0x77: "bg", 0x70: "el", 0x6C: "he", 0x63: "mk", 0x56: "ru", 0x49: "uk"}
_COLOURS = list(NAMED_COLOURS.values())  # by code
_WHITE = NAMED_COLOURS["white"]
_ROWS, _ROWS_A_LINE = 23, 2  # text is of double height
_TOP, _BOTTOM = 0.15, 0.6  # shares of the rows; a subtitle that starts beyond them is at that margin
_LAST_BLOCK, _USER_DATA = 0xFF, 0xF0  # extension numbers
_OPEN_SUBTITLES, _TELETEXT = b"0", b"1"
_DOUBLE_HEIGHT, _START_BOX, _END_BOX = b"\x0d", b"\x0b\x0b", b"\x0a\x0a"
_NEW_LINE, _PADDING = b"\x8a", b"\x8f"
_ITALIC_ON, _ITALIC_OFF, _UNDERLINE_ON, _UNDERLINE_OFF = range(0x80, 0x84)
_CONTROL_OR_TEXT = re.compile(rb"[\x00-\x1f\x7f-\x9f]|[^\x00-\x1f\x7f-\x9f]+")
# The format cannot tell 29.97 frames a second from 30, nor say whether frames are dropped. The user's area can.
_TIMEBASE_NOTE = re.compile(rb"(29\.97|30) non-drop")


class _Header(NamedTuple):
    code_page: bytes
    disk_format: bytes
    display_standard: bytes
    character_table: bytes
    language: bytes
    titles: bytes
    created: bytes
    revised: bytes
    revision: bytes
    block_count: bytes
    subtitle_count: bytes
    group_count: bytes
    columns: bytes
    rows: bytes
    timecode_status: bytes
    programme_start: bytes
    first_cue: bytes
    disk_count: bytes
    disk_number: bytes
    publisher: bytes
    user_area: bytes


class _Block(NamedTuple):
    group: int
    number: int
    extension: int
    cumulative: int
    start: bytes  # hours, minutes, seconds and frames
    end: bytes
    row: int
    justification: int  # 1 left, 2 centre, 3 right
    comment: int
    text: bytes


def timebase_for(frame_rate: float | None, drop_frame: bool | None) -> Timebase:
    """STL knows few rates, and counts the fast ones in pairs of frames. At 29.97, readers take it to drop frames."""
    rate = frame_rate or 25.0
    rate = rate / 2 if rate > 45 else rate
    if round(rate) not in (24, 25, 30):
        rate = 25.0
    return Timebase(rate, rate == _RATES[b"30"] and drop_frame is not False)


@cache
def _characters(table: bytes) -> dict[str, bytes]:
    """Each character's bytes. ISO 6937 puts an accent before its letter."""
    codes = [bytes([code]) for code in (*range(0xA0, 0x100), *range(0x20, 0x7F))]
    if table not in _CODECS:
        codes += [bytes([accent, letter]) for accent in range(0xC1, 0xD0) for letter in range(0x41, 0x7B)]
    return {character: code for code in codes if (character := _decoded(code, table)) != "\ufffd"}


def _decoded(data: bytes, table: bytes) -> str:
    if table in _CODECS:
        return data.decode(_CODECS[table], "replace")
    from ttconv.stl import iso6937

    return str(iso6937.decode(data.replace(b"\xa4", b"$"), "replace")[0])  # the older of its two dollars


def claims(head: bytes) -> bool:
    return bool(re.match(rb"[\d ]{3}STL\d\d\.01", head))


def read(data: bytes) -> Captions:
    """Times count from the programme's start, if the file gives one."""
    if len(data) < _GSI.size or (len(data) - _GSI.size) % _TTI.size:
        raise InputError("is EBU STL that is cut short")
    header = _Header(*_GSI.unpack_from(data))
    blocks = [_Block(*fields) for fields in _TTI.iter_unpack(data[_GSI.size :])]
    if header.block_count.strip().isdigit() and len(blocks) < int(header.block_count):
        raise InputError(f"is EBU STL that is cut short: it has {len(blocks)} of {int(header.block_count)} blocks")
    timebase = _timebase_of(header)
    cues = list(_captions(blocks, header, timebase))
    origin = 0.0
    if header.programme_start.isdigit():
        origin = timebase.seconds(*(int(header.programme_start[at : at + 2]) for at in range(0, 8, 2)))
    kept = [cue for cue in cues if cue.start >= origin]
    if len(kept) < len(cues) / 2:  # the stated start is not the one that the times count from
        kept, origin = cues, 0.0
    if early := len(cues) - len(kept):
        log.warning("left out %s before the programme's start, such as a title card", counted(early, "subtitle"))
    kept = [cue._replace(start=round(cue.start - origin, 3), end=round(max(0, cue.end - origin), 3)) for cue in kept]
    language = _LANGUAGES.get(int(header.language, 16), "") if re.fullmatch(rb"[\dA-F]{2}", header.language) else ""
    return Captions(kept, Sheet("stl", "", language, timebase.rate, timebase.drop, round(origin, 3)))


def _timebase_of(header: _Header) -> Timebase:
    nominal = header.disk_format[3:5]
    if nominal == b"30" and (note := _TIMEBASE_NOTE.match(header.user_area)):
        return Timebase(exact_rate(float(note[1])))
    return Timebase(_RATES.get(nominal) or float(nominal), nominal == b"30")


def _captions(blocks: Sequence[_Block], header: _Header, timebase: Timebase) -> Iterator[Caption]:
    is_open = header.display_standard not in b"12"
    rows = int(header.rows) if is_open and header.rows.isdigit() and int(header.rows) else _ROWS
    texts: list[bytes] = []
    for block in blocks:
        if block.comment or _USER_DATA <= block.extension < _LAST_BLOCK:
            continue
        texts.append(block.text.partition(_PADDING)[0])
        if block.extension != _LAST_BLOCK:
            continue
        lines = split_lines(_runs(b"".join(texts), header.character_table))
        texts = []
        column = {1: 0, 3: 2}.get(block.justification, 1)
        if block.row > _BOTTOM * rows:
            place = place_of(anchor_at(2, column))
        else:
            place = place_of(anchor_at(0, column), None, block.row / rows if block.row > _TOP * rows else None)
        yield Caption(timebase.seconds(*block.start), timebase.seconds(*block.end), lines, place)


def _runs(text: bytes, table: bytes) -> Iterator[Run]:
    """Each of teletext's codes takes a cell, which is shown as a space, and holds to the end of its row."""
    face = PLAIN
    for part in _CONTROL_OR_TEXT.findall(text):
        code = part[0]
        if part == _NEW_LINE:
            face = face._replace(colour="")
            yield Run("\n")
        elif code < 0x20:
            if code < len(_COLOURS):
                face = face._replace(colour="" if _COLOURS[code] == _WHITE else _COLOURS[code])
            yield Run(" ")
        elif code in (_ITALIC_ON, _ITALIC_OFF):
            face = face._replace(italic=code == _ITALIC_ON)
        elif code in (_UNDERLINE_ON, _UNDERLINE_OFF):
            face = face._replace(underline=code == _UNDERLINE_ON)
        elif not 0x7F <= code < 0xA0:
            yield Run(_decoded(part, table), face=face)


def write(cues: Sequence[Cue], look: Look) -> bytes:
    """As teletext, unless a line is too wide for it or has italics: then as open subtitles."""
    timebase = look.timebase or timebase_for(None, None)
    look = look._replace(highlight=False)
    texts = [join_words(line) for cue in cues for line in cue.lines]
    used = set("".join(texts))
    table = min((b"00", *_CODECS), key=lambda each: sum(map(str.isalpha, used - _characters(each).keys())))
    respelling = spellings(texts, _characters(table), "EBU STL")
    width = max((len(respelt(text, respelling)) for text in texts), default=0)
    is_teletext = width <= TELETEXT_WIDTH and not any(face.italic or face.underline for face in faces_in(cues))
    if not is_teletext:
        reason = f"lines over {TELETEXT_WIDTH} characters" if width > TELETEXT_WIDTH else "italics or underlining"
        log.warning("teletext cannot show %s, so the STL file is marked as open subtitles", reason)
    blocks: list[_Block] = []
    for number, cue in enumerate(cues, 1):
        lines = [_line(line, look, _characters(table), respelling, is_teletext) for line in cue.lines]
        blocks += _blocks(cue, number, (_NEW_LINE * (_ROWS_A_LINE if is_teletext else 1)).join(lines), timebase)
    if len(blocks) > _MOST_BLOCKS or any(block.end[0] > 23 for block in blocks):
        raise OptionError(f"EBU STL holds at most {_MOST_BLOCKS} subtitles, within 24 hours of timecode")
    today = date.today().strftime("%y%m%d").encode()
    is_plain_30 = round(timebase.rate) == 30 and not timebase.drop
    language = next((number for number, code in _LANGUAGES.items() if code == code_of(look.language or "")), 0)
    header = _Header(
        code_page=b"850",
        disk_format=b"STL%02d.01" % (23 if timebase.rate < 24 else round(timebase.rate)),
        display_standard=_TELETEXT if is_teletext else _OPEN_SUBTITLES,
        character_table=table,
        language=b"%02X" % language,
        titles=b" " * 208,
        created=today,
        revised=today,
        revision=b"00",
        block_count=b"%05d" % len(blocks),
        subtitle_count=b"%05d" % len(cues),
        group_count=b"001",
        columns=b"%02d" % min(max(width, 40), 99),
        rows=b"%02d" % _ROWS,
        timecode_status=b"1",
        programme_start=b"%02d%02d%02d%02d" % timebase.timecode(look.origin),
        first_cue=b"%02d%02d%02d%02d" % timebase.timecode(cues[0].start if cues else look.origin),
        disk_count=b"1",
        disk_number=b"1",
        publisher=b" " * 174,
        user_area=(b"%.4g non-drop" % timebase.rate if is_plain_30 else b"").ljust(576),
    )
    return _GSI.pack(*header) + b"".join([_TTI.pack(*block) for block in blocks])


def _line(
    line: Sequence[Word], look: Look, characters: dict[str, bytes], respelling: dict[int, str], is_teletext: bool
) -> bytes:
    data = bytearray(_DOUBLE_HEIGHT if is_teletext else b"")
    face, colour = PLAIN, _WHITE
    for at, piece in enumerate(pieces(line, look)):
        wanted = nearest_colour(piece.face.colour or _WHITE, _COLOURS[1:])
        data += _switches(face, piece.face, False)
        if wanted != colour and (piece.space or not at):  # its code takes the place of the space
            colour = wanted
            data.append(_COLOURS.index(colour))
        elif piece.space:
            data += b" "
        if is_teletext and not at:
            data += _START_BOX
        data += _switches(face, piece.face, True)
        data += b"".join([characters[character] for character in respelt(piece.text, respelling)])
        face = piece.face
    data += _switches(face, PLAIN, False)
    if is_teletext:  # the row's end closes the box too
        data += _END_BOX[: max(0, TELETEXT_WIDTH - len(join_words(line)) - 1)]
    return bytes(data)


def _switches(before: Face, after: Face, on: bool) -> bytes:
    """The codes that turn italics and underlining on, or else those that turn them off."""
    changes = (
        (before.italic, after.italic, _ITALIC_ON if on else _ITALIC_OFF),
        (before.underline, after.underline, _UNDERLINE_ON if on else _UNDERLINE_OFF),
    )
    return bytes(code for was, now, code in changes if was != now and now == on)


def _blocks(cue: Cue, number: int, text: bytes, timebase: Timebase) -> Iterator[_Block]:
    place = place_in(cue)
    lowest = max(1, _ROWS + 1 - _ROWS_A_LINE * len(cue.lines))
    is_at_bottom = row_and_column(place)[0] == 2 and place.y is None
    row = lowest if is_at_bottom else max(1, min(round(top_of(place, len(cue.lines)) * _ROWS), lowest))
    times = (timebase.timecode(seconds) for seconds in (cue.start, max(cue.end, cue.start + 1 / timebase.rate)))
    start, end = (bytes(min(part, 255) for part in timecode) for timecode in times)
    # The last block must end in padding.
    parts = [text[first : first + _TEXT_SIZE] for first in range(0, len(text) + 1, _TEXT_SIZE)]
    if len(parts) > _USER_DATA:
        raise OptionError(f"cue {number} is too long for EBU STL; cut it with `earmark subtitle`")
    for at, part in enumerate(parts):
        extension = _LAST_BLOCK if at == len(parts) - 1 else at
        justification = row_and_column(place)[1] + 1
        yield _Block(0, number, extension, 0, start, end, row, justification, 0, part.ljust(_TEXT_SIZE, _PADDING))
