"""The immutable transcript that every stage takes and returns. Times are seconds from the recording's start."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import lru_cache
from itertools import accumulate, pairwise
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Protocol, Self

COPY_SUFFIX = ".earmark-copy"  # of a temporary folder for an input that came through a pipe, or from memory


class Mark(IntEnum):
    """The classes that punctuation folds into; their values index every model's scores."""

    NONE = 0
    COMMA = 1
    STOP = 2
    QUESTION = 3


_MARK_PATTERNS = (
    (Mark.QUESTION, re.compile("[?？؟\u037e]")),
    (Mark.STOP, re.compile("[.!;…。！；।]")),
    (Mark.COMMA, re.compile("[,:—–，、：،]|--| -")),
)
_SENTENCE_END = re.compile("[.!?…。！？؟।\u037e][^,，.!?…。！？؟।\u037e]*+$")
_GREEK = re.compile("[\u0386-\u03ce]{2}")  # one such letter is a symbol


@lru_cache(maxsize=1024)
def mark_class(mark: str) -> Mark:
    """The class of the signs that follow a word."""
    return next((kind for kind, pattern in _MARK_PATTERNS if pattern.search(mark)), Mark.NONE)


class Span(NamedTuple):
    """A stretch of the recording: a phone, a speaker's turn, a jingle."""

    start: float
    end: float
    label: str = ""


class Heard(NamedTuple):
    """What our recogniser made of the place after a word, whatever mark the word has since been given."""

    mark: str = ""  # as it wrote it
    probabilities: tuple[float, ...] = ()  # of a comma, a stop and a question, where it gives them
    edge: bool = False  # its window ended here, so it heard nothing of what follows


class Face(NamedTuple):
    """How subtitle text is drawn."""

    italic: bool = False
    bold: bool = False
    underline: bool = False
    colour: str = ""  # RRGGBB


class Place(NamedTuple):
    """Where a subtitle stands."""

    anchor: int = 2  # as on a numeric keypad: 2 is bottom centre, 7 top left
    x: float | None = None  # of the anchor, as a share of the picture's width; None at the usual margin
    y: float | None = None  # likewise, from the top


class Sheet(NamedTuple):
    """The subtitle file that words were read from."""

    format: str
    header: str = ""  # its styles as it spells them, for writing the same format again
    language: str = ""
    frame_rate: float = 0.0  # if it counts time in frames
    drop_frame: bool = False
    origin: float = 0.0  # seconds of timecode at the programme's start, which were taken off its times


class Setting(NamedTuple):
    """How a subtitle file set one cue."""

    number: int  # its place in the file, from 1
    start: float
    end: float
    sheet: Sheet
    place: Place | None = None
    markup: str = ""  # its text as the file spells it, if that has tags
    fields: str = ""  # likewise WebVTT's cue settings, or an ASS event's layer, style and margins
    paired: bool = False  # its lines say the same in two languages
    heading: str = ""  # WebVTT's notes before it, and its name


class Layout(NamedTuple):
    """How a subtitle file showed one word."""

    setting: Setting
    line: int = 0
    faces: tuple[tuple[int, Face], ...] = ()  # each from a character of `text` on; the first covers `lead` too
    label: str = ""  # the speaker's name that stood before it, as written


class Word(NamedTuple):
    """One token. Chinese has one character a word, unless the recogniser timed longer ones."""

    text: str  # without the signs around it; an abbreviation keeps its dots
    mark: str = ""  # the signs after it, as written
    start: float | None = None
    end: float | None = None
    speaker: str | None = None
    confidence: float | None = None  # the recogniser's, 0 to 1
    lead: str = ""  # opening quotes, brackets and dashes, as written
    space: bool = True  # whether a space stands before it
    estimated: bool = False  # its times were worked out, not measured
    boundary: float | None = None  # the punctuator's probability that some mark follows
    suspect: bool = False  # probably invented by the recogniser, in silence or in a loop
    phones: tuple[Span, ...] = ()
    heard: Heard | None = None
    shown: str | None = None  # if not as it was said: its form with its signs, or "" if hidden or part of a figure
    tag: str | None = None  # "sound", "music", "turn" or "sign" (text in the picture), for a token that is not said
    language: str | None = None  # where it is not the transcript's
    absorbed: bool = False  # not hidden, but part of a figure that an earlier word shows
    layout: Layout | None = None  # if it was read from a subtitle file

    @property
    def written(self) -> str:
        return self.lead + self.text + self.mark

    @property
    def middle(self) -> float:
        """The time by which it belongs to one stretch or another. Zero if it has no times."""
        return ((self.start or 0) + (self.end or 0)) / 2

    @property
    def kind(self) -> Mark:
        return Mark.QUESTION if ";" in self.mark and _GREEK.match(self.text) else mark_class(self.mark)

    @property
    def ends_sentence(self) -> bool:
        """A semicolon is scored as a stop, but the sentence goes on. In Greek it is the question mark."""
        return bool(
            self.mark and (_SENTENCE_END.search(self.mark) or (self.kind == Mark.QUESTION and ";" in self.mark))
        )


class Segment(NamedTuple):
    """`words[first:stop]`: a sentence once punctuated, before that the input's own cue or utterance. May be empty."""

    first: int
    stop: int
    start: float | None = None
    end: float | None = None
    question: str | None = None  # "yes/no", "wh", "tag" or "alternative"


def join_words(words: Iterable[Word]) -> str:
    """The words as running text."""
    return "".join([(" " if w.space else "") + w.lead + w.text + w.mark for w in words]).lstrip()


def lie_within(words: Sequence[Word], spans: Iterable[Span]) -> list[bool]:
    """Whether each word's middle is in one of the spans, which may overlap and come in any order."""
    ordered = sorted((span.start, span.end) for span in spans)
    if not ordered:
        return [False] * len(words)
    starts = [start for start, _ in ordered]
    reaches = [-1.0, *accumulate((end for _, end in ordered), max)]  # of the first so many spans
    return [word.middle <= reaches[bisect_right(starts, word.middle)] for word in words]


def segment_over(words: Sequence[Word], first: int, stop: int) -> Segment:
    """The segment `words[first:stop]`, timed by its words."""
    ends = [word.end for word in words[first:stop] if word.end is not None]
    return Segment(first, stop, words[first].start if first < stop else None, max(ends, default=None))


class Picture(NamedTuple):
    """What subtitles need to know of a video."""

    frame_rate: float
    cuts: tuple[float, ...] = ()  # when each new shot starts


class OpenRecording(Protocol):
    """All that a transcript knows of `audio.decoding.Recording`, which it carries from stage to stage."""

    path: Path

    @property
    def track(self) -> int | str | None: ...


@dataclass(frozen=True)
class Transcript:
    """Words and the segments that cover them, in order and without gaps.

    Either every word has both times or none has. Speakers and the recording are optional.
    """

    words: tuple[Word, ...] = field(default=(), repr=False)
    segments: tuple[Segment, ...] = field(default=(), repr=False)
    language: str | None = None  # a tag such as "en" or "zh-TW"
    audio: Path | None = None  # the recording
    jingles: tuple[Span, ...] = ()  # jingles and music, which bound programmes and chapters
    marks_by: str | None = None  # the recogniser whose marks these are, "earmark" once weighed, None if the input's
    doubts: tuple[Span, ...] = ()  # stretches to check, labelled "untranscribed", "unsure" or "speaker"
    track: int | str | None = None  # the sound track of `audio` that was asked for: from 1, or "all"
    picture: Picture | None = None  # if the recording is a video, once subtitles have asked
    recording: OpenRecording | None = field(default=None, repr=False, compare=False)  # `audio`, if it is open

    def __getstate__(self) -> dict[str, Any]:
        """An open recording cannot go to another process, which opens `audio` itself."""
        return vars(self) | {"audio": self.lasting_audio, "recording": None}

    @property
    def text(self) -> str:
        return join_words(self.words)

    @property
    def timed(self) -> bool:
        return bool(self.words) and self.words[0].start is not None

    @property
    def lasting_audio(self) -> Path | None:
        """`audio`, unless it is a temporary copy, which no saved file may name."""
        return None if self.audio and self.audio.parent.suffix == COPY_SUFFIX else self.audio

    @property
    def speakers(self) -> list[str]:
        """In order of first appearance."""
        return [name for name in dict.fromkeys(word.speaker for word in self.words) if name is not None]

    def words_of(self, segment: Segment) -> tuple[Word, ...]:
        return self.words[segment.first : segment.stop]

    def with_words(self, words: Iterable[Word]) -> Self:
        """The same segments over changed copies of the same words."""
        return replace(self, words=tuple(words))

    def with_recording(self, recording: OpenRecording) -> Self:
        return replace(self, audio=recording.path.resolve(), track=recording.track, recording=recording)

    def with_sentences(self) -> Self:
        """Segments cut afresh, after each closing mark and at each turn. Tags between sentences stand alone."""
        words = self.words
        edges = [0, *_sentence_starts(words), len(words)] if words else []
        return replace(self, segments=tuple(segment_over(words, a, b) for a, b in pairwise(edges)))

    def with_names(self, names: Mapping[str, str]) -> Self:
        """Speakers renamed; giving two the same name merges them."""
        return self.with_words(w._replace(speaker=w.speaker and names.get(w.speaker, w.speaker)) for w in self.words)

    def save(self, path: str | PathLike[str]) -> None:
        """Write it in the format that the file's name gives."""
        from earmark.formats import save_transcript  # formats build on this module

        save_transcript(self, Path(path))


def _sentence_starts(words: Sequence[Word]) -> Iterator[int]:
    """All but the first."""
    opening = last = None  # the first and the latest spoken word of the sentence so far
    for index, (before, word) in enumerate(pairwise(words), 1):
        if before.tag is None:
            opening, last = opening or before, before
        if word.speaker != before.speaker or word.tag == "turn":
            starts = True
        elif opening is None or last is None:
            starts = before.tag not in ("turn", word.tag)
        else:
            starts = bool(last.mark) and last.ends_sentence and not _goes_on(opening, last, word)
        if starts:
            opening = last = None
            yield index


def _goes_on(opening: Word, word: Word, following: Word) -> bool:
    """Whether a sentence runs past its closing mark: it trails off ("so... what"), quotes a cry, or abbreviates."""
    if following.tag:
        return False
    if word.mark == ".":
        chosen = word.boundary is not None  # by the punctuator, as a stop
        uncased = opening.text.islower()  # in a text without capitals, a small letter tells nothing
        return not chosen and not uncased and (following.text.islower() or following.text[0].isdigit())
    return following.text[0].islower() and (word.mark.endswith(("..", "…")) or word.mark[-1] in '"”’»)')


class Cue(NamedTuple):
    """One subtitle: its lines of words, as they are shown."""

    start: float
    end: float
    lines: tuple[tuple[Word, ...], ...]
