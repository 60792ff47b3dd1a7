"""SubRip. It is read with WebVTT, which grew out of it."""

import re
from collections.abc import Sequence

from earmark.formats.captions.cues import COLOURS, JOINER, Look, voices
from earmark.formats.clock import stamp
from earmark.transcript import Cue, Word, join_words

# SubRip has no escapes, and players show "&lt;" as it is, so only what would be taken for markup is broken up.
_MARKUP = re.compile(r"<(?=[^<]*>|/?[A-Za-z])|\{(?=\\|\w:)|&(?=#?\w+;)|--(?=>)|\\(?=[Nnh])")


def write_cue(cue: Cue, number: int, look: Look) -> str:
    lines = "".join(f"{_line(line, look)}\n" for line in cue.lines if line)
    return f"{number}\n{stamp(cue.start, ',')} --> {stamp(cue.end, ',')}\n{lines}\n"


def _line(line: Sequence[Word], look: Look) -> str:
    if not look.colours:
        return _escape(join_words(line))
    parts = []
    for speaker, words in voices(line):
        text, colour = _escape(join_words(words)), look.colours[speaker]
        parts.append(text if colour == "white" else f'<font color="#{COLOURS[colour]}">{text}</font>')
    return " ".join(parts)


def _escape(text: str) -> str:
    return _MARKUP.sub(rf"\g<0>{JOINER}", text)


def write(cues: Sequence[Cue], look: Look) -> str:
    return "".join([write_cue(cue, number, look) for number, cue in enumerate(cues, 1)])


def with_names(cue: Cue) -> Cue:
    """The cue with its speakers' names in the text, since SubRip has no other place for them."""
    lines, speaker = [], None
    for first, *rest in cue.lines:
        name = f"{first.speaker}: " if first.speaker and first.speaker != speaker else ""
        lines.append((first._replace(lead=name + first.lead), *rest))
        speaker = first.speaker
    return cue._replace(lines=tuple(lines))
