"""Putting retyped stretches into a transcript, and cutting its sentences afresh there."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from earmark.errors import InputError
from earmark.languages import code_of
from earmark.languages.tokens import needs_space, split_words
from earmark.punctuation.restoration import with_question_types
from earmark.transcript import Segment, Span, Transcript, Word, join_words
from earmark.web.corrections.outlines import Places, sentence_at
from earmark.web.corrections.retyping import retyped
from earmark.words.repair import spread
from earmark.words.shown import shown_words
from earmark.words.tags import tag_words

MOST_WORDS = 2000  # in one edit, before and after


class Edit(NamedTuple):
    """`words[first:stop]` become those of `text`."""

    first: int
    stop: int
    text: str
    speaker: str | None = None  # takes all of them; an empty one means nobody
    stretch: Span | None = None  # the time of words that replace none


class Wording(NamedTuple):
    """Which text the editor was looking at."""

    clean: bool = False
    reword: Callable[[Transcript], Transcript] | None = None  # makes the clean text follow a change to the verbatim

    def text_of(self, words: Sequence[Word]) -> str:
        return join_words(shown_words(words) if self.clean else words)


def rename(transcript: Transcript, names: Mapping[str, str]) -> Transcript:
    if unknown := sorted(names.keys() - set(transcript.speakers)):
        known = ", ".join(transcript.speakers) or "none"
        raise InputError(f"no speaker is called {unknown[0]!r}; the speakers are: {known}")
    tidied = {old: " ".join(new.split()) for old, new in names.items()}
    if not all(tidied.values()):
        raise InputError("a speaker's name cannot be empty")
    return transcript.with_names(tidied)


def apply_edits(transcript: Transcript, edits: Sequence[Edit], wording: Wording) -> tuple[Transcript, Places]:
    """The edits are in order, and no two touch one sentence. Also returns where each old word now is."""
    old = transcript.words
    words: list[Word] = []
    places: list[int | None] = []
    changed: list[tuple[int, int]] = []
    for edit in edits:
        new = _new_words(transcript, edit, wording)
        if new == list(old[edit.first : edit.stop]):
            continue
        _copy(old[len(places) : edit.first], words, places)
        places += _places_within(edit.stop - edit.first, len(words), len(new))
        changed.append((len(words), len(words) + len(new)))
        words += new
    _copy(old[len(places) :], words, places)
    for edge in {edge for stretch in changed for edge in stretch} - {0, len(words)}:
        words[edge] = words[edge]._replace(space=needs_space(words[edge - 1].written, words[edge].written))
    result = replace(transcript, words=tuple(words), segments=_segments(transcript, words, places, changed))
    if wording.reword and not wording.clean:
        result = _reworded(result, changed, wording.reword)
    return result, places


def _new_words(transcript: Transcript, edit: Edit, wording: Wording) -> list[Word]:
    old, typed = transcript.words[edit.first : edit.stop], tag_words(split_words(edit.text))
    if max(len(old), len(typed)) > MOST_WORDS:
        raise InputError(f"a correction can have {MOST_WORDS} words at most: make it in parts")
    if edit.stretch:
        new = spread(typed, edit.stretch.start, edit.stretch.end)
    elif edit.text.split() == wording.text_of(old).split():
        new = list(old)  # even where a recogniser's tokens are not those that typing would give
    else:
        new = retyped(old, typed, clean=wording.clean)
    if edit.speaker is None:
        return new
    return [word._replace(speaker=" ".join(edit.speaker.split()) or None) for word in new]


def _copy(kept: Sequence[Word], words: list[Word], places: list[int | None]) -> None:
    places += range(len(words), len(words) + len(kept))
    words += kept


def _places_within(old_count: int, first: int, new_count: int) -> list[int | None]:
    """The first word stays first and the last last, so a sentence that was in the summary is there whole."""
    if not new_count:
        return [None] * old_count
    scale = (new_count - 1) / max(1, old_count - 1)
    return [first + round(index * scale) for index in range(old_count)]


def _segments(
    old: Transcript, words: Sequence[Word], places: Places, changed: Sequence[tuple[int, int]]
) -> tuple[Segment, ...]:
    """Sentences are cut afresh only at a change. If its closing mark is gone, the next sentence joins it."""
    touched = {index for first, stop in changed for index in range(first, stop)}
    edges = {stop for _, stop in changed}
    segments: list[Segment] = []
    done = 0
    for segment in old.segments:
        count = segment.stop - segment.first
        first = places[segment.first] if count else None
        if first is None or places[segment.stop - 1] != first + count - 1:
            continue
        joins = first in edges and first > 0 and not words[first - 1].ends_sentence
        if joins or not touched.isdisjoint(range(first, first + count)):
            continue
        segments += _sentences(words, done, first, old.language)
        segments.append(segment._replace(first=first, stop=first + count))
        done = first + count
    return (*segments, *_sentences(words, done, len(words), old.language))


def _sentences(words: Sequence[Word], first: int, stop: int, language: str | None) -> list[Segment]:
    if first == stop:
        return []
    stretch = with_question_types(Transcript(tuple(words[first:stop])).with_sentences(), code_of(language or "und"))
    return [segment._replace(first=segment.first + first, stop=segment.stop + first) for segment in stretch.segments]


def _reworded(
    transcript: Transcript, changed: Sequence[tuple[int, int]], reword: Callable[[Transcript], Transcript]
) -> Transcript:
    """Whole sentences, since a figure or a filler's capital can reach beyond the change."""
    words = list(transcript.words)
    for change_first, change_stop in changed if words else ():
        first, _ = sentence_at(transcript, change_first - (change_first == change_stop > 0))
        _, stop = sentence_at(transcript, min(max(change_first, change_stop - 1), len(words) - 1))
        sentences = Transcript(tuple(words[first:stop]), language=transcript.language).with_sentences()
        words[first:stop] = reword(sentences).words
    return transcript.with_words(words)
