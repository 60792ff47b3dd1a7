"""Plain text, with or without speakers' names and time stamps."""

import re
from collections.abc import Iterator
from itertools import pairwise

from earmark.formats.assembly import Utterance, assemble, said
from earmark.formats.clock import CLOCK, optional_time
from earmark.formats.labels import split_labels
from earmark.formats.text.paragraphs import paragraphs
from earmark.transcript import Transcript, join_words
from earmark.words.shown import as_shown

_TIME = rf"{CLOCK}|\d+\.\d+s"
# What Whisper, faster-whisper and whisper.cpp print, and "[1:02]" as people and lyrics files write it.
_STAMP = re.compile(rf"[\[(]({_TIME})(?: *-{{1,2}}>? *({_TIME}))?[\])]:?\s*")
# A line of its own over each turn, as Otter, Teams and YouTube's transcript panel give it.
_HEADING = re.compile(rf"(?:(\S.{{0,59}}?)\s+)?[\[(]?({CLOCK})[\])]?:?")


def read(text: str, recording: str | None = None) -> Transcript:
    """Each line is a segment. A line without a name goes on with the speaker before it."""
    lines = [line for line in map(str.strip, text.splitlines()) if line]
    headings = [_HEADING.fullmatch(line) if len(line) < 80 else None for line in lines]
    if _headed(headings):
        return assemble(list(_turns(lines, headings)))
    stamps = [_STAMP.match(line) for line in lines]
    bare = [line[found.end() :] if found else line for line, found in zip(lines, stamps, strict=True)]
    utterances, speaker = [], None
    for (name, words), found in zip(split_labels(bare, sparse=True), stamps, strict=True):
        speaker = name or speaker
        start, end = map(optional_time, found.groups()) if found else (None, None)
        if words or end is not None:
            utterances.append(said(words, start, end, speaker))
    return assemble(utterances)


def _headed(headings: list[re.Match[str] | None]) -> bool:
    """Whether lines that end in a time are headings, and not sentences such as "we meet at 10:30"."""
    found = [heading for heading in headings if heading]
    if len(found) < 2 or not any(headings[:3]) or any(a and b for a, b in pairwise(headings)):
        return False
    names = [heading[1] for heading in found if heading[1]]
    return all(not name.split()[-1].islower() for name in names) or len(names) > len(set(names)) + 1


def _turns(lines: list[str], headings: list[re.Match[str] | None]) -> Iterator[Utterance]:
    edges = sorted({0, len(lines), *(i for i, heading in enumerate(headings) if heading)})
    for first, stop in pairwise(edges):
        heading = headings[first]
        name, start = heading.groups() if heading else (None, None)
        yield said(" ".join(lines[first + bool(heading) : stop]), optional_time(start), None, name and name.rstrip(":"))


def write(transcript: Transcript) -> str:
    blocks = []
    for words in paragraphs(as_shown(transcript)):
        name = f"{words[0].speaker}: " if words[0].speaker else ""
        blocks.append(f"{name}{join_words(words)}\n")
    return "\n".join(blocks)
