"""NIST's line formats: CTM (timed words), STM (timed utterances) and RTTM (speaker turns, sometimes with words)."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain

from earmark.errors import InputError
from earmark.formats.assembly import assemble, choose_recording, from_tokens, in_order, said
from earmark.formats.clock import read_time
from earmark.formats.sources import HEAD, opening_lines
from earmark.transcript import Span, Transcript, Word
from earmark.words.tokens import Token

_NUMBER = r"-?(?:\d+(?:[.,]\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_CTM = re.compile(
    rf"\S+\s+\S+\s+(?:{_NUMBER}\s+{_NUMBER}|\*\s+\*)\s+\S+(?:\s+(?:{_NUMBER}|<?NA>?|None)(?:\s+\S+){{0,2}})?"
)
_STM = re.compile(rf"\S+\s+\S+\s+\S+\s+{_NUMBER}\s+{_NUMBER}(?:\s.*)?")
_RTTM = re.compile(
    rf"(?:SPEAKER|SPKR-INFO|LEXEME|NON-LEX|NON-SPEECH|SEGMENT|SU|NOSCORE)\s+\S+\s+\S+\s+(?:{_NUMBER}|<NA>)\s.*"
)
_SILENCE = frozenset("<eps> <sil> !sil <s> </s> <b> <blank> <blk>".split())
_NOTHING = "@"  # as one of several alternatives
_ALTERNATIVES = re.compile(r"\{ ([^{}/]*)/[^{}]*\}")
_UNSCORED = frozenset(("ignore_time_segment_in_scoring", "inter_segment_gap"))
_COMMENTS = (";;", "#")
_COMMENT_LINES = re.compile(r"^[ \t]*(?:;;|#).*\n", re.M)
_CHANNEL = re.compile(r"[A-Hab]|\d\d?|[A-Za-z_-]+\d+")
_FILE_NAME = re.compile(r"(?=.*[\d_])(?:[\d./-]*+[^\W\d][\w./-]*|\d{3,})")  # no word and no small number
_LABELS = re.compile(r"<[^<>,]*,[^<>]*>|<[OoF]?\d*>|<NA>")
_MOST_TITLE_LINES = 4
_read_duration = lru_cache(maxsize=4096)(read_time)  # words have few different ones
_TURN_PAUSE = 0.5  # seconds; a longer one ends a turn

Row = tuple[int, list[str]]  # a line's number and its fields


def _fitting(pattern: re.Pattern[str], text: str) -> list[list[str]]:
    """The fields of the first rows, if most lines have the pattern and only a title stands above them."""
    uncommented = _COMMENT_LINES.sub("", text[: 16 * HEAD])
    lines = opening_lines(uncommented)
    fits = [len(line) < HEAD and bool(pattern.fullmatch(line)) for line in lines]
    if not any(fits[: _MOST_TITLE_LINES + 1]):
        return []
    below = lines[fits.index(True) :]
    rows = [line.split() for line, fit in zip(lines, fits, strict=True) if fit]
    has_title = len(below) < len(lines)
    return rows if len(rows) * 2 > len(below) and len(rows) > has_title else []


def _are_times(rows: Sequence[Sequence[str]], column: int) -> bool:
    """Whether two columns of numbers are a program's times, and not figures in prose: "it grew 2.5 3 times"."""
    timed = [row for row in rows if row[column] != "*"]
    fractions = sum(all(re.search(r"\d[.,]\d", time) for time in row[column : column + 2]) for row in timed)
    has_channel = all(_CHANNEL.fullmatch(row[1]) for row in rows)
    has_file_name = all(_FILE_NAME.fullmatch(row[0]) for row in rows)
    repeats = len(rows) > 2 and len({tuple(row[:2]) for row in rows}) * 2 <= len(rows)
    if has_channel:
        return fractions * 2 > len(timed) or (repeats and (has_file_name or fractions > 0 or column == 2))
    return repeats and (has_file_name or (column == 2 and fractions * 2 > len(timed)))


def claims_ctm(text: str) -> bool:
    rows = _fitting(_CTM, text)
    return bool(rows) and _are_times(rows, 2)


def claims_stm(text: str) -> bool:
    """Its lines end in running text, so a single one proves nothing unless a name or a label in it is no word."""
    rows = _fitting(_STM, text)
    if not rows or not _are_times(rows, 3):
        return False
    if sum(_number(row[3]) > _number(row[4]) for row in rows) * 2 >= len(rows):
        return False
    return len(rows) > 1 or bool(_FILE_NAME.fullmatch(rows[0][0]) or _LABELS.fullmatch("".join(rows[0][5:6])))


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def claims_rttm(text: str) -> bool:
    return bool(_fitting(_RTTM, text))


def _rows(text: str, pattern: re.Pattern[str], column: int, recording: str | None) -> list[Row]:
    """The rows of one recording, whose name stands in `column`. A title or a header above the rows is passed over."""
    recordings: dict[str, list[Row]] = {}
    for number, line in enumerate(text.split("\n"), 1):
        fields = line.split()
        if not fields or fields[0].startswith(_COMMENTS):
            continue
        if not recordings and not pattern.fullmatch(line.strip()) and not re.search(r"\s\d+[.,]\d", line):
            continue
        if len(fields) < 5:
            raise InputError(f"has too few fields at line {number}: {line.strip()!r:.60}")
        recordings.setdefault(fields[column], []).append((number, fields))
    return choose_recording(recordings, recording) if recordings else []


def _times(number: int, first: str, second: str) -> tuple[float, float]:
    try:
        return read_time(first), _read_duration(second)
    except ValueError as error:
        raise InputError(f"has a bad time at line {number}: {error}") from None


@lru_cache(maxsize=4096)
def _confidence(text: str) -> float | None:
    value = _number(text) if re.fullmatch(_NUMBER, text) else -1
    return value if 0 <= value <= 1 else None


def _token(row: Row, column: int, speaker: str | None, confidence: float | None) -> Token:
    """From a start, a duration and a word, in that order from `column` on."""
    number, fields = row
    start, length = _times(number, fields[column], fields[column + 1])
    return Token(fields[column + 2], start, round((start + length) * 1000) / 1000, speaker, confidence)


def _first_alternatives(rows: list[Row]) -> Iterator[Row]:
    choosing = skipping = False
    for row in rows:
        word = row[1][4]
        if word[0] not in "<!" and not choosing:  # nearly every word
            yield row
        elif word.startswith("<ALT"):
            choosing, skipping = word != "<ALT_END>", word == "<ALT>"
        elif not skipping and word.lower() not in _SILENCE and not (choosing and word == _NOTHING):
            yield row


def read_ctm(text: str, recording: str | None) -> Transcript:
    """`recording channel start duration word [confidence [type speaker]]`. Two channels are two speakers."""
    channels: dict[str, list[Token]] = {}
    for row in _first_alternatives(_rows(text, _CTM, 0, recording)):
        fields = row[1]
        confidence = _confidence(fields[5]) if len(fields) > 5 else None
        if confidence is None and len(fields) > 5 and not _CTM.fullmatch(" ".join(fields)):
            raise InputError(f"has more than one word at line {row[0]}, or a confidence that is no number")
        speaker = fields[7] if len(fields) > 7 and fields[7] not in ("NA", "<NA>", "null", "unknown") else None
        channels.setdefault(fields[1], []).append(_token(row, 2, speaker, confidence))
    several = len(channels) > 1
    streams = [(name if several else None, stream) for name, own in channels.items() for stream in in_order(own)]
    return assemble(chain.from_iterable(from_tokens(stream, "", name) for name, stream in streams))


def read_stm(text: str, recording: str | None) -> Transcript:
    """`recording channel speaker start end [<labels>] words`"""
    utterances = []
    for number, fields in _rows(text, _STM, 0, recording):
        words = fields[5:]
        if words and _LABELS.fullmatch(words[0]):
            words = words[1:]
        spoken = [word for word in _ALTERNATIVES.sub(r"\1", " ".join(words)).split() if word != _NOTHING]
        if _UNSCORED.isdisjoint((fields[2].lower(), " ".join(spoken).lower())):
            utterances.append(said(" ".join(spoken), *_times(number, *fields[3:5]), fields[2]))
    return assemble(utterances)


def read_rttm(text: str, recording: str | None) -> Transcript:
    speakers: dict[str, list[Token]] = {}
    for row in _rttm_rows(text, recording, "LEXEME"):
        fields = [*row[1], ""]
        speaker = None if fields[7] == "<NA>" else fields[7]
        speakers.setdefault(fields[7], []).append(_token(row, 3, speaker, _confidence(fields[8])))
    if not speakers:
        raise InputError("holds speaker turns but no words; give it with --rttm, beside a transcript or a recording")
    return assemble(chain.from_iterable(from_tokens(stream) for own in speakers.values() for stream in in_order(own)))


def read_turns(text: str, recording: str | None) -> list[Span]:
    """The SPEAKER rows, by start. A file about one recording is taken whatever it calls it."""
    if text.strip() and not claims_rttm(text):
        raise InputError("is not RTTM, whose lines read: SPEAKER recording 1 start duration <NA> <NA> name <NA> <NA>")
    several = len(set(re.findall(r"^[ \t]*SPEAKER[ \t]+(\S+)", text, re.M))) > 1
    turns = []
    for number, fields in _rttm_rows(text, recording if several else None, "SPEAKER"):
        start, length = _times(number, *fields[3:5])
        name = " ".join(fields[7:-2]) if len(fields) > 10 else fields[7]  # people rename speakers, spaces and all
        turns.append(Span(start, round(start + length, 3), name))
    return sorted(turns)


def _rttm_rows(text: str, recording: str | None, kind: str) -> Iterator[Row]:
    for number, fields in _rows(text, _RTTM, 1, recording):
        if fields[0] == kind:
            if len(fields) < 8:
                raise InputError(f"has no speaker at line {number}")
            yield number, fields


def write_ctm(transcript: Transcript) -> str:
    """Speakers go in the eighth field, as in NIST's Rich Transcription evaluations."""
    name = _recording_name(transcript)
    lines = []
    for word in _by_start(transcript):
        fields = [name, "1", *_start_and_duration(word.start, word.end), "".join(word.written.split())]
        if word.confidence is not None or word.speaker:
            fields.append("NA" if word.confidence is None else f"{word.confidence:.3f}")
        if word.speaker:
            fields += ["lex", _one_field(word.speaker)]
        lines.append(" ".join(fields) + "\n")
    return "".join(lines)


def write_rttm(transcript: Transcript) -> str:
    """A turn for each run of one speaker's words, up to a pause. Turns overlap where people do."""
    if transcript.words and not transcript.speakers:
        raise InputError("rttm holds speakers' turns, and no speaker is known; find them with --speakers auto")
    turns: list[Span] = []
    latest: dict[str, int] = {}  # each speaker's last turn
    for word in _by_start(transcript):
        if word.speaker is None or word.tag or word.suspect:
            continue
        start, end = word.start or 0, word.end or 0
        place = latest.get(word.speaker)
        # A gap in which somebody else began is theirs, however short.
        if place is not None and start - turns[place].end <= _TURN_PAUSE and turns[-1].start < turns[place].end:
            turns[place] = turns[place]._replace(end=max(end, turns[place].end))
        else:
            latest[word.speaker] = len(turns)
            turns.append(Span(start, end, word.speaker))
    name = _recording_name(transcript)
    return "".join(
        f"SPEAKER {name} 1 {' '.join(_start_and_duration(start, end))} <NA> <NA> {_one_field(speaker)} <NA> <NA>\n"
        for start, end, speaker in turns
    )


def _by_start(transcript: Transcript) -> list[Word]:
    """NIST's scorers demand this order."""
    return sorted((word for word in transcript.words if word.tag != "turn"), key=lambda word: word.start or 0)


def _recording_name(transcript: Transcript) -> str:
    name = _one_field(transcript.audio.stem).lstrip("#;") if transcript.audio else ""
    return name or "recording"


def _start_and_duration(start: float | None, end: float | None) -> tuple[str, str]:
    start, end = round(start or 0, 3), round(end or 0, 3)
    return f"{start:.3f}", f"{end - start:.3f}"


def _one_field(text: str) -> str:
    return "_".join(text.split())
