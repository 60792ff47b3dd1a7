"""What every reader shares: utterances in, one sound transcript out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any, NamedTuple, TypeVar, cast

from earmark.errors import InputError
from earmark.formats.clock import optional_time
from earmark.languages.names import standard_tag
from earmark.languages.tokens import needs_space, split_words, with_abbreviations
from earmark.transcript import Segment, Transcript, Word
from earmark.words.fields import with_speaker
from earmark.words.hallucinations import flag_hallucinations
from earmark.words.repair import estimate_times, repair_times, usual_length
from earmark.words.tags import tag_words
from earmark.words.tokens import Token, check_signs, timed_words

T = TypeVar("T")
PAUSE = 0.7  # seconds that end an utterance, in files that have only words
_SLOWEST = 2  # times their usual length, and a second, that words may fill before the next stamp


class Utterance(NamedTuple):
    """A segment in the making: its words may lack times, and so may it."""

    words: list[Word]
    start: float | None = None
    end: float | None = None
    question: str | None = None


@lru_cache(maxsize=1024, typed=True)
def label(value: str | float | None) -> str | None:
    """A speaker's name or number, as one line of text. A list or an object raises TypeError."""
    return None if value is None else " ".join(str(value).split()) or None


def token(text: Any, start: Any, end: Any, speaker: Any = None, confidence: Any = None, per_second: float = 1) -> Token:
    """A token from values as a file spells them."""
    if type(text) is not str:
        text = label(text) or ""
    if confidence is not None and not (type(confidence) is float and 0 <= confidence <= 1):
        confidence = _probability(confidence)
    if speaker is not None:
        speaker = label(speaker)
    return Token(text, optional_time(start, per_second), optional_time(end, per_second), speaker, confidence)


def _probability(value: Any) -> float | None:
    """Some tools give a score or a log-probability under the same name."""
    number = -1.0 if value == "" else float(value)
    return number if 0 <= number <= 1 else None


def said(
    text: str, start: float | None = None, end: float | None = None, speaker: Any = None, tokens: Sequence[Token] = ()
) -> Utterance:
    """An utterance from its text, its tokens or both. A word with no speaker takes the one before it, or `speaker`."""
    check_signs(text)
    name = label(speaker)
    if tokens:
        words = timed_words(tokens, text)
        name = name or next((token.speaker for token in tokens if token.speaker), None)
    else:
        words = split_words(text)
    if name:
        for i, word in enumerate(words):
            if word.speaker is None:
                words[i] = with_speaker(word, name)
            else:
                name = word.speaker
    return Utterance(words, start, end)


def cut_at_pauses(words: list[Word]) -> list[Utterance]:
    """A stream of words as utterances, each ended by a pause, a sentence's end or another speaker."""
    cuts = [
        i
        for i, (a, b) in enumerate(pairwise(words), 1)
        if a.speaker != b.speaker
        or (a.mark and a.ends_sentence)
        or (a.end is not None and b.start is not None and abs(b.start - a.end) >= PAUSE)
    ]
    return [Utterance(words[a:b]) for a, b in pairwise([0, *cuts, len(words)]) if words]


def from_tokens(tokens: Sequence[Token], text: str = "", speaker: Any = None) -> list[Utterance]:
    """The utterances in a stream of tokens."""
    return cut_at_pauses(said(text, speaker=speaker, tokens=tokens).words)


def in_order(tokens: list[Token]) -> list[list[Token]]:
    """The rows of a list of words, as one stream if they are in order of time, or else as one for each speaker."""
    starts = [token.start for token in tokens if token.start is not None]
    if len(starts) < len(tokens) or starts == sorted(starts):
        return [tokens]
    speakers: dict[str | None, list[Token]] = {}
    for each in sorted(tokens, key=lambda token: token.start or 0):
        speakers.setdefault(each.speaker, []).append(each)
    return list(speakers.values())


def choose_recording(recordings: Mapping[str, T], wanted: str | None) -> T:
    """The only recording in a file, or the one that was named."""
    if wanted is None and len(recordings) == 1:
        return next(iter(recordings.values()))
    if wanted is not None and wanted in recordings:
        return recordings[wanted]
    names = ", ".join(list(recordings)[:8]) + ", ..." * (len(recordings) > 8)
    problem = f"holds {len(recordings)} recordings" if wanted is None else f"has no recording called {wanted!r}"
    raise InputError(f"{problem}; choose one with --recording: {names}")


def space_between(before: str, after: str) -> bool:
    """Whether two lines join with a space: all do, but for Chinese with Chinese."""
    return before[-1:].isascii() or after[:1].isascii() or needs_space(before, after)


def is_spaced_from(before: Word, after: Word) -> bool:
    """As `space_between`, for a line's last word and the next line's first."""
    return (after.lead or after.text).isascii() or space_between(before.written, after.written)


def join_lines(lines: Sequence[str]) -> str:
    parts = list(lines[:1])
    for before, line in pairwise(lines):
        parts.append(f" {line}" if space_between(before, line) else line)
    return "".join(parts)


def assemble(given: Iterable[Utterance], language: Any = None) -> Transcript:
    """The transcript, with every word timed if anything is, and tags and hallucinations marked.

    Utterances go in order of their starts, whatever channel they are from, and each stays whole.
    """
    utterances, starts = _by_start(list(given))
    timed = any(start is not None for start in starts) or any(utterance.end is not None for utterance in utterances)
    words: list[Word] = []
    edges = [0]
    overlapping = set()
    for own in _timed_words(utterances, starts) if timed else (tag_words(each.words) for each in utterances):
        if own and words:
            if timed and _may_overlap(words[-1], own[0]):
                overlapping.add(len(words))
            if not is_spaced_from(words[-1], own[0]):
                own = [own[0]._replace(space=False), *own[1:]]
        words += own
        edges.append(len(words))
    words = with_abbreviations(words)
    if timed:
        words = repair_times(words, overlapping)
    segments = [_segment(each, words, *edge) for each, edge in zip(utterances, pairwise(edges), strict=True)]
    tag = label(language)
    return Transcript(tuple(flag_hallucinations(words, segments)), tuple(segments), tag and standard_tag(tag))


def _by_start(utterances: Sequence[Utterance]) -> tuple[list[Utterance], list[float | None]]:
    """The utterances in order, and their starts. One that has no start stays behind the one before it."""
    starts = [_known_start(utterance) for utterance in utterances]
    places = list(accumulate(starts, lambda before, start: before if start is None else start, initial=0.0))[1:]
    order = sorted(range(len(starts)), key=places.__getitem__)
    return [utterances[i] for i in order], [starts[i] for i in order]


def _timed_words(utterances: Sequence[Utterance], starts: Sequence[float | None]) -> Iterator[list[Word]]:
    """Each utterance's words, all timed. One with no start follows the last; one with no end runs up to the next."""
    clock = 0.0
    for utterance, (start, following) in zip(utterances, pairwise([*starts, None]), strict=True):
        if start is None:
            start = clock
        words = tag_words(utterance.words)
        end = following if utterance.end is None else utterance.end
        if utterance.end is None and following is not None and all(word.start is None for word in words):
            end = min(following, start + _SLOWEST * (usual_length(words) + 1))
        words = estimate_times(words, start, end if end is not None and end > start else None)
        if words:
            clock = cast(float, words[-1].end)
        yield words


def _known_start(utterance: Utterance) -> float | None:
    if utterance.start is not None:
        return utterance.start
    if utterance.words and utterance.words[0].start is not None:
        return utterance.words[0].start
    return next((word.start for word in utterance.words if word.start is not None), None)


def _may_overlap(last: Word, first: Word) -> bool:
    """Whether two utterances may be spoken at once, as cues and the turns of a meeting are."""
    return last.estimated or first.estimated or cast(float, first.start) < cast(float, last.start)


def _segment(utterance: Utterance, words: list[Word], first: int, stop: int) -> Segment:
    start, end = utterance.start, utterance.end
    if first < stop and words[first].start is not None:
        start = words[first].start if start is None else start
        if end is None or end <= cast(float, start):
            end = max(cast(list[float], [start, *[word.end for word in words[first:stop]]]))
    return Segment(first, stop, start, end, utterance.question)
