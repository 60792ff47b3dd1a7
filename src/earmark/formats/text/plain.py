"""Plain text, with or without speakers' names and time stamps."""

import re
from collections.abc import Iterable, Sequence

from earmark.formats.assembly import assemble, said
from earmark.formats.clock import optional_time
from earmark.formats.labels import split_labels
from earmark.formats.text.paragraphs import paragraphs
from earmark.transcript import Transcript, join_words
from earmark.words.shown import as_shown

_TIME = r"(?:\d{1,4}:)?\d{1,3}:[0-5]\d(?:[.,]\d+)?|\d{1,7}\.\d+s"
# What Whisper, faster-whisper and whisper.cpp print, and "[1:02]" as people and lyrics files write it.
_STAMP = re.compile(rf"[\[(]({_TIME})(?: *(?:-{{1,2}}>?|[–—]) *({_TIME}))?[\])]:?\s*")

Times = tuple[float | None, float | None]


def read(text: str, recording: str | None = None) -> Transcript:
    """Each line is a segment."""
    times, lines = split_stamps(text)
    return from_lines(times, split_labels(lines, sparse=True))


def split_stamps(text: str) -> tuple[list[Times], list[str]]:
    """The times that open each line that holds something, and the rest of it."""
    lines = [line for line in map(str.strip, text.splitlines()) if line]
    stamps = [_STAMP.match(line) for line in lines]
    found = [stamp[0] for stamp in stamps if stamp]
    # Once in prose, it is a verse, a score or an hour.
    if len(found) == 1 and (found[0][0] == "(" or not any(stamps[:3])):
        stamps = [None] * len(lines)
    times = [(optional_time(stamp[1]), optional_time(stamp[2])) if stamp else (None, None) for stamp in stamps]
    return times, [line[stamp.end() :] if stamp else line for line, stamp in zip(lines, stamps, strict=True)]


def from_lines(times: Sequence[Times], lines: Iterable[tuple[str | None, str]]) -> Transcript:
    """A line without a name goes on with the speaker before it, and one without words leaves its time to the next."""
    utterances, speaker, waiting = [], None, None
    for (start, end), (name, words) in zip(times, lines, strict=True):
        speaker = name or speaker
        start = waiting if start is None else start
        waiting = None if words or end is not None else start
        if words or end is not None:
            utterances.append(said(words, start, end, speaker))
    return assemble(utterances)


def write(transcript: Transcript) -> str:
    blocks = []
    for words in paragraphs(as_shown(transcript)):
        name = f"{words[0].speaker}: " if words[0].speaker else ""
        blocks.append(f"{name}{join_words(words)}\n")
    return "\n".join(blocks)
