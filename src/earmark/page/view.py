"""What the page's script is given: plain lists, which talk.js unpacks."""

import re
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from earmark.languages.tokens import HAN
from earmark.page.doubts import doubts_of
from earmark.page.outline import Outline
from earmark.page.signals import pack, word_signals
from earmark.transcript import Transcript, join_words
from earmark.words.shown import shown_spans, shown_words

if TYPE_CHECKING:
    from earmark.subtitles import Subtitles

_UNKNOWN = 255  # in place of a percentage
_COMMON_HAN = range(0x4E00, 0xA000)


def make_view(
    transcript: Transcript, outline: Outline, signals: Mapping[str, Any], verbatim: Transcript | None = None
) -> dict[str, Any]:
    """`signals` are the recording's, or empty if there is none. Without `verbatim`, that wording is as spoken."""
    words, speakers = transcript.words, transcript.speakers
    numbers = {name: number for number, name in enumerate(speakers)}
    sentences = [segment for segment in transcript.segments if segment.first < segment.stop]
    return {
        "language": transcript.language,
        "speakers": speakers,
        "said": [" " * word.space + word.written for word in words],
        "wordings": {"clean": _wording(transcript), "verbatim": _wording(verbatim) if verbatim else []},
        "simplified": _simplified_forms(transcript),
        **_times(transcript),
        "estimated": sum(word.estimated for word in words) > len(words) / 2,
        "boundary": pack([_UNKNOWN if word.boundary is None else 100 * word.boundary for word in words]),
        "marked": [index for index, word in enumerate(words) if word.mark and word.kind],
        "tags": [index for index, word in enumerate(words) if word.tag],
        "doubts": [doubt._asdict() for doubt in doubts_of(transcript)],
        "sentences": [(first, stop, numbers.get(words[first].speaker or "", -1)) for first, stop, *_ in sentences],
        "chapters": [{"first": first, "title": title} for first, title in outline.chapters],
        "jingles": [(span.start, span.end) for span in transcript.jingles],
        "picks": outline.picks,
        "picked": outline.picked,
        **(signals or word_signals(transcript)),
    }


def subtitles_view(subtitles: "Subtitles") -> dict[str, Any]:
    cues = [(round(cue.start, 3), round(cue.end, 3), "\n".join(map(join_words, cue.lines))) for cue in subtitles.cues]
    return {
        "cues": cues,
        "faults": [(fault.number - 1, fault.detail) for fault in subtitles.faults],
        "leftOut": subtitles.left_out,
    }


def _times(transcript: Transcript) -> dict[str, list[int]]:
    """In hundredths of a second, as small numbers: from one word's start to the next, and each word's length."""
    seconds = [(word.start, word.end) for word in transcript.words] if transcript.timed else []
    starts, ends = np.rint(100 * np.array(seconds).reshape(-1, 2)).astype(np.int64).T
    return {"steps": np.diff(starts, prepend=0).tolist(), "lengths": (ends - starts).tolist()}


def _wording(transcript: Transcript) -> list[tuple[int, int, str]]:
    """The `first`, `stop` and text of the words that are not shown as they were said. A hidden one has no text."""
    words = transcript.words
    hidden = [(index, index + 1, "") for index, word in enumerate(words) if word.shown == "" and not word.absorbed]
    changed = [(first, stop) for first, stop in shown_spans(words) if words[first].shown is not None]
    displayed = [(first, stop, shown_words(words[first:stop])[0]) for first, stop in changed]
    return hidden + [(first, stop, " " * word.space + word.written) for first, stop, word in displayed]


def _simplified_forms(transcript: Transcript) -> dict[str, str]:
    """For searching in either Chinese script: every Traditional form of the text's characters, with its Simplified."""
    characters = set(re.findall(f"[{HAN}]", transcript.text))
    if not characters:
        return {}
    forms = _simplified_table()
    wanted = {forms.get(character, character) for character in characters}
    return {traditional: simple for traditional, simple in forms.items() if simple in wanted}


@cache
def _simplified_table() -> dict[str, str]:
    from earmark.languages.zh import simplified

    characters = list(map(chr, _COMMON_HAN))
    converted = simplified(" ".join(characters)).split()  # apart, or some pairs would be taken for words
    return {character: simple for character, simple in zip(characters, converted, strict=True) if simple != character}
