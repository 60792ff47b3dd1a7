"""Words as a style shows them, grouped into the units between which a line may break."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from earmark.formats.captions.display import DASHES, SPEAKER_COLOURS
from earmark.languages.tokens import is_unspaced, split_words, word_key
from earmark.languages.zh import dictionary_words
from earmark.subtitles.styles import Style
from earmark.transcript import Transcript, Word

Floats = NDArray[np.float64]
Lines = tuple[tuple[Word, ...], ...]

LONG_PAUSE = 3.0  # no cue stays up through a silence this long
_ELLIPSIS_PAUSE = 2.0
_DIALOGUE_DASH = re.compile(r"^[-–—]\s*")
_CHINESE_STOPS = re.compile(r"[，。,；;]|(?<!\.)\.(?!\.)")
_CHINESE_SIGNS = str.maketrans("?!", "？！")
_NARROW_DIGITS = str.maketrans("０１２３４５６７８９", "0123456789")


class Units(NamedTuple):
    """Unit `u` is `words[edges[u] : edges[u + 1]]`: a spaced word, or a Chinese dictionary word."""

    words: list[Word]  # as spoken
    shown: list[Word]  # one for one
    edges: list[int]
    left: Floats  # the column of its first character, were the text one line
    right: Floats  # the column after its last, when it ends a line
    start: Floats
    end: Floats
    turn: NDArray[np.int64]  # counts changes of speaker
    closes: NDArray[np.bool_]  # whether it ends a sentence or a turn
    marked: NDArray[np.bool_]  # whether it does, or bears any mark
    apart: NDArray[np.bool_]  # whether it may not share a cue with the next
    sign: str  # what opens each line of a cue with two speakers
    following: float | None  # when speech starts again after them all: None if that is not yet known

    @property
    def pause(self) -> Floats:
        """The silence after each."""
        last = 0 if self.following is None else min(self.following - self.end[-1], 60)
        return np.append(self.start[1:] - self.end[:-1], last)

    def lines(self, cuts: Sequence[int], style: Style) -> Lines:
        """The lines between the given units, as they are shown."""
        lines = [self.shown[self.edges[a] : self.edges[b]] for a, b in pairwise(cuts)]
        sign = self.sign if self.turn[cuts[0]] != self.turn[cuts[-1] - 1] else ""
        for line in lines:
            if sign:
                line[0] = line[0]._replace(lead=sign + line[0].lead)
            if style.plain_chinese and line[-1].mark.endswith("、"):
                line[-1] = line[-1]._replace(mark=line[-1].mark[:-1])
        return tuple(map(tuple, lines))


def by_character(words: Sequence[Word]) -> list[Word]:
    """The words, with each that holds several Chinese characters cut up, since it may be a whole phrase."""
    found = []
    for word in words:
        if word.text.isascii() or not any(map(is_unspaced, word.text)) or len(parts := split_words(word.text)) < 2:
            found.append(word)
            continue
        times = [None] * (len(parts) + 1)
        if word.start is not None and word.end is not None:
            times = np.linspace(word.start, word.end, len(parts) + 1).tolist()
        parts[0] = parts[0]._replace(lead=word.lead + parts[0].lead, space=word.space)
        parts[-1] = parts[-1]._replace(mark=parts[-1].mark + word.mark, boundary=word.boundary)
        for part, (start, end) in zip(parts, pairwise(times), strict=True):
            found.append(
                word._replace(
                    text=part.text,
                    lead=part.lead,
                    mark=part.mark,
                    space=part.space,
                    boundary=part.boundary,
                    start=start,
                    end=end,
                )
            )
    return found


def opens_turn(before: Word, word: Word) -> bool:
    """By the speakers' names or a marker, or else by the dash that a subtitle file or a play puts before a reply."""
    if before.speaker != word.speaker or word.tag == "turn":
        return True
    return word.speaker is None and word.lead.startswith(DASHES) and before.ends_sentence


def stands_apart(before: Word, word: Word) -> bool:
    """A sound or a song shares no cue with dialogue. A sentence that opened a cue keeps its time and its place."""
    if before.tag != word.tag and {before.tag, word.tag} != {None, "turn"}:
        return True
    if not (before.layout and word.layout) or before.layout.setting is word.layout.setting:
        return False
    earlier, setting = before.layout.setting, word.layout.setting
    had_its_time = word.estimated and setting.start - earlier.start >= 1 and (before.ends_sentence or bool(word.tag))
    return had_its_time or earlier.place != setting.place


def without_dash(word: Word) -> Word:
    return word._replace(lead=_DIALOGUE_DASH.sub("", word.lead)) if word.lead else word


def make_units(
    words: list[Word], style: Style, following: float | None = None, shown: list[Word] | None = None
) -> Units:
    """From at least one timed word. Unless they are given as `shown`, they take the style's marks and dashes."""
    opens = [True, *map(opens_turn, words, words[1:])]
    apart = np.array([*map(stands_apart, words, words[1:]), False])
    if shown is None:
        shown = plain_chinese(words) if style.plain_chinese else list(words)
        for index in np.flatnonzero(opens).tolist():
            shown[index] = without_dash(shown[index])
    widths = np.array([style.width(word.lead + word.text + word.mark) for word in shown], float)
    right = np.cumsum(widths + style.width(" ") * np.array([word.space for word in shown]))
    left = right - widths
    if style.plain_chinese:
        right -= [word.mark.endswith("、") for word in shown]
    start = np.array([word.start for word in words], float)
    end = np.array([word.end for word in words], float)
    ends = np.array([*opens[1:], words[-1].ends_sentence]) | apart
    ends[[sentence.stop - 1 for sentence in Transcript(tuple(words)).with_sentences().segments[:-1]]] = True

    free = np.array(_may_start_line(words, style)) | opens
    free[1:] |= (start[1:] - end[:-1] >= LONG_PAUSE) | apart[:-1]
    first, last = _edges(free)
    too_long = (right[last] - left[first] > style.max_line_width) | (end[last] - start[first] > style.max_duration)
    first, last = _edges(free | np.repeat(too_long, last - first + 1))

    edges = [*first.tolist(), len(words)]
    turn = np.cumsum(opens, dtype=np.int64)[first]
    has_own_colours = style.colours and 1 < len({word.speaker for word in words}) <= len(SPEAKER_COLOURS)
    sign = "" if has_own_colours else style.dash
    marked = ends[last] | [words[index].mark != "" for index in last.tolist()]
    units = Units(
        words=words,
        shown=shown,
        edges=edges,
        left=left[first],
        right=right[last],
        start=start[first],
        end=end[last],
        turn=turn,
        closes=ends[last],
        marked=marked,
        apart=apart[last],
        sign=sign,
        following=following,
    )
    _rejoin_strays(units)
    return units


def _edges(free: NDArray[np.bool_]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Each unit's first and last word."""
    first = np.flatnonzero(free)
    return first, np.append(first[1:], len(free)) - 1


def _may_start_line(words: Sequence[Word], style: Style) -> list[bool]:
    free = [word.space for word in words]
    if all(free) and not style.language.segmented:
        return free
    whole = set(dictionary_words([word_key(word.text) for word in words])) if style.language.segmented else None
    for index, (before, word) in enumerate(pairwise(words), 1):
        if is_unspaced(before.text[-1:]) or is_unspaced(word.text[:1]) or before.mark[-1:] >= "\u3000":
            free[index] = whole is None or index in whole or bool(before.mark or word.lead)
    return free


def plain_chinese(words: Sequence[Word], pauses: bool = True) -> list[Word]:
    """A space for each comma and full stop, an ellipsis for a pause in a sentence, and half-width digits."""
    shown, parted = [], False
    for word, following in zip(words, [*words[1:], words[-1]], strict=True):
        mark, stops = _CHINESE_STOPS.subn("", word.mark) if word.mark else ("", 0)
        pause = (following.start or 0) - (word.end or 0) if following.speaker == word.speaker else 0
        if pauses and pause >= _ELLIPSIS_PAUSE and not mark and not word.ends_sentence:
            mark, stops = "…", 0
        if parted or mark or stops or not word.text.isalpha():
            text, mark = word.text.translate(_NARROW_DIGITS), mark.rstrip().translate(_CHINESE_SIGNS)
            word = word._replace(text=text, mark=mark, space=word.space or parted)
        shown.append(word)
        parted = bool(stops)
    return shown


def _rejoin_strays(units: Units) -> None:
    """Move a sentence's first word up to the rest when a long silence parts them: recognisers time it too early."""
    opens = np.append(True, units.closes[:-1])
    for unit in np.flatnonzero((opens & ~units.marked & (units.pause >= LONG_PAUSE))[:-1]).tolist():
        shift = float(units.start[unit + 1] - units.end[unit])
        units.start[unit] += shift
        units.end[unit] += shift
        for index in range(units.edges[unit], units.edges[unit + 1]):
            word = units.shown[index]
            start, end = (word.start or 0) + shift, (word.end or 0) + shift
            units.shown[index] = word._replace(start=start, end=end, estimated=True)
