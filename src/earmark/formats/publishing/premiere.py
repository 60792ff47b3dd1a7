"""Adobe Premiere's transcripts, as JSON or as text. Its CSV is read with the other tables."""

import re
from collections import Counter
from collections.abc import Sequence

from earmark.formats.asr.whisper import read_segment
from earmark.formats.assembly import assemble, join_lines, said
from earmark.formats.documents import Document, one_document
from earmark.formats.labels import is_name
from earmark.formats.sources import opening_lines
from earmark.formats.units import TIMECODE, frame_rate, timecode_seconds
from earmark.transcript import Transcript

_TIMES = re.compile(rf"^[ \t]*({TIMECODE}) ?[-–] ?({TIMECODE})[ \t]*$", re.M)
_UNKNOWN_LANGUAGE = "??-??"


def claims_json(document: Document) -> bool:
    speakers = document.get("speakers")
    is_named = isinstance(speakers, list) and any(isinstance(s, dict) and {"id", "name"} <= set(s) for s in speakers)
    return is_named and "segments" in document


def read_json(documents: Sequence[Document], recording: str | None) -> Transcript:
    """Its segments give a speaker's identifier, and are otherwise in Whisper's layout."""
    document = one_document(documents, recording)
    names = {speaker["id"]: speaker["name"] for speaker in document["speakers"]}
    segments = [
        {**each, "speaker": names.get(each.get("speaker"), each.get("speaker"))} for each in document["segments"]
    ]
    language = document.get("language")
    return assemble([read_segment(each) for each in segments], None if language == _UNKNOWN_LANGUAGE else language)


def claims_text(text: str) -> bool:
    return any(map(_TIMES.match, opening_lines(text)[:3]))


def read_text(text: str, recording: str | None) -> Transcript:
    """Blocks of two timecodes, a speaker and the words. Its captions are the same, but for the speaker."""
    title, *parts = _TIMES.split(text)
    starts, ends = parts[::3], parts[1::3]
    blocks = [[line.strip() for line in body.split("\n") if line.strip()] for body in parts[2::3]]
    rate = frame_rate(starts + ends)
    has_speakers = _open_with_names([lines for lines in blocks if lines])
    utterances = [said(title)] if title.strip() else []
    for start, end, lines in zip(starts, ends, blocks, strict=True):
        speaker = lines.pop(0) if has_speakers and lines else None
        times = timecode_seconds(start, rate), timecode_seconds(end, rate)
        utterances.append(said(join_lines(lines), *times, None if speaker == "Unknown" else speaker))
    return assemble(utterances)


def _open_with_names(blocks: Sequence[Sequence[str]]) -> bool:
    openings = Counter(lines[0] for lines in blocks)
    has_words = sum(len(lines) > 1 for lines in blocks) >= 0.9 * len(blocks)
    return has_words and (all(map(is_name, openings)) or len(openings) * 3 <= len(blocks))
