"""Subtitles for the deaf and hard of hearing: who speaks, and when music plays."""

import math
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from earmark.formats.captions.display import SPEAKER_COLOURS, words_in
from earmark.subtitles.styles import Style
from earmark.transcript import Cue, Span, Word

# Wider than the labels that `formats.labels` finds in a text: these are already known to be speakers.
_NAMELESS = re.compile(r"(?:speaker|spk|spkr|s|channel|track|orador|falante|说话人|說話人)?[ _-]?(?:\d+|[a-z])", re.I)
_MUSIC = {"pt": "música", "es": "música", "fr": "musique", "de": "Musik", "it": "musica", "nl": "muziek"}
_MUSIC |= {"zh": "音乐", "ja": "音楽", "ko": "음악"}
_JINGLE = {"pt": "indicativo", "es": "sintonía", "fr": "générique", "it": "sigla", "zh": "片头音乐", "ja": "ジングル"}
_SHOWN = 3.0  # seconds: the caption is read once, however long the music plays


def labelled(words: Sequence[Word], style: Style, doubts: Sequence[Span] = ()) -> list[Word]:
    """A name before each turn of a speaker who has one. Where colours tell speakers apart, before the first only."""
    once = style.colours and len({word.speaker for word in words}) <= len(SPEAKER_COLOURS)
    doubted = [doubt for doubt in doubts if doubt.label == "speaker"]
    result, introduced, speaker = list(words), set(), None
    for at, word in enumerate(words):
        if word.tag or word.speaker == speaker:
            continue
        speaker = word.speaker
        if not speaker or _NAMELESS.fullmatch(speaker) or (once and speaker in introduced):
            continue
        if (word.layout and word.layout.label) or any(a <= (word.start or 0) < b for a, b, _ in doubted):
            continue
        introduced.add(speaker)
        label = f"{speaker.upper()}: " if style.capital_labels else f"[{speaker}] "
        rest = word.lead.lstrip("-–— ")
        result[at] = word._replace(lead=word.lead.removesuffix(rest) + label + rest)
    return result


def with_music(cues: Sequence[Cue], jingles: Sequence[Span], style: Style) -> list[Cue]:
    """The cues, which are in order, with a caption in the first gap that each piece of music leaves."""
    result = list(cues)
    for piece in jingles:
        first = max(0, bisect_left(result, piece.start, key=lambda cue: cue.start) - 1)
        stop = bisect_left(result, piece.end, key=lambda cue: cue.start) + 1
        around = result[first:stop]
        during = [cue for cue in around if cue.end > piece.start and cue.start < piece.end]
        if any(word.tag == "music" for word in words_in(during)):
            continue
        if times := next(_gaps(piece, around, style), None):
            word = _caption(piece, style)._replace(start=times[0], end=times[1])
            result.insert(bisect_left(result, times[0], key=lambda cue: cue.start), Cue(*times, ((word,),)))
    return result


def _gaps(piece: Span, cues: Sequence[Cue], style: Style) -> Iterator[tuple[float, float]]:
    """Times within the music that keep the limits on gaps and durations."""
    ticks = style.ticks_a_second
    shortest = max(style.min_duration, 0.5)
    open_gap = max(style.close_gap, style.min_gap)
    for before, after in zip(
        [-math.inf, *(cue.end for cue in cues)], [*(cue.start for cue in cues), math.inf], strict=True
    ):
        start = piece.start if piece.start >= before + open_gap else before + style.min_gap
        start = math.ceil(start * ticks - 0.05) / ticks
        end = start + min(style.max_duration, max(shortest + 1 / ticks, min(_SHOWN, piece.end - start)))
        if end > after - open_gap:
            end = after - (style.min_gap if after - style.min_gap - start <= style.max_duration else open_gap)
        end = math.floor(end * ticks + 0.05) / ticks
        if end - start >= shortest and start < piece.end - 0.25:
            yield round(start, 3), round(end, 3)


def _caption(piece: Span, style: Style) -> Word:
    code = style.language.code
    text = _MUSIC.get(code, "music") if piece.label == "music" else _JINGLE.get(code, "jingle")
    if style.capital_labels and style.language.cased:
        return Word(text.upper(), tag="music")
    return Word(text, "]", lead="[", tag="music")
