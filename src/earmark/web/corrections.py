"""A person's changes to a transcript. Words that stay keep their times, and new ones share those that they replace."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from typing import NamedTuple

from earmark.errors import InputError
from earmark.languages import code_of
from earmark.languages.tokens import needs_space, split_words, word_key
from earmark.punctuation.restoration import with_question_types
from earmark.transcript import Segment, Transcript, Word
from earmark.words.repair import spread

MOST_WORDS = 2000  # in one correction, before and after
_SHORTEST_WORD = 0.1  # seconds


def rename(transcript: Transcript, names: Mapping[str, str]) -> Transcript:
    for old in names.keys() - set(transcript.speakers):
        raise InputError(f"no speaker is called {old!r}; the speakers are: {', '.join(transcript.speakers) or 'none'}")
    tidied = {old: " ".join(new.split()) for old, new in names.items()}
    if not all(tidied.values()):
        raise InputError("a speaker's name cannot be empty")
    return transcript.with_names(tidied)


def rewrite(transcript: Transcript, first: int, stop: int, text: str, speaker: str | None = None) -> Transcript:
    """`words[first:stop]` replaced by those of `text`. A `speaker` takes all of them; an empty one means nobody."""
    words, typed = list(transcript.words), split_words(text)
    if not 0 <= first < stop <= len(words):
        raise InputError(f"first and stop must enclose some of the transcript's {len(words)} words")
    if max(stop - first, len(typed)) > MOST_WORDS:
        raise InputError(f"a correction can have {MOST_WORDS} words at most: make it in parts")
    new = _timed_like(typed, words[first:stop])
    if speaker is not None:
        new = [word._replace(speaker=" ".join(speaker.split()) or None) for word in new]
    words[first:stop] = new
    for edge in {first, first + len(new)} - {0, len(words)}:
        words[edge] = words[edge]._replace(space=needs_space(words[edge - 1].written, words[edge].written))
    return replace(transcript, words=tuple(words), segments=_segments(transcript, words, first, stop))


class _Block(NamedTuple):
    """Typed words, and the old ones that they stand for."""

    typed: list[Word]
    old: list[Word]


def _timed_like(typed: Sequence[Word], old: Sequence[Word]) -> list[Word]:
    # A recogniser may time several Chinese characters as one word, while typed text has one a word.
    pieces = [piece for word in old for piece in _over(split_words(word.written) or [word], [word])]
    blocks = _aligned(typed, pieces)
    for index, block in enumerate(blocks):
        if not block.old:
            _find_time(blocks, index)
    words = [word for block in blocks if block.old for word in _over(block.typed, block.old)]
    return [word._replace(suspect=False) for word in words]


def _aligned(typed: Sequence[Word], old: Sequence[Word]) -> list[_Block]:
    """Word for word where the two sides have as many, else a stretch for a stretch."""
    old_keys = [word_key(word.text) for word in old]
    typed_keys = [word_key(word.text) for word in typed]
    matcher = SequenceMatcher(None, old_keys, typed_keys, autojunk=False)
    blocks = []
    for _, old_first, old_stop, typed_first, typed_stop in matcher.get_opcodes():
        was, now = old[old_first:old_stop], typed[typed_first:typed_stop]
        if len(was) == len(now):
            blocks += [_Block([new], [former]) for new, former in zip(now, was, strict=True)]
        elif now:
            blocks.append(_Block(list(now), list(was)))
    return blocks


def _find_time(blocks: list[_Block], index: int) -> None:
    """Added words take the pause that they fall in or, if there is none, part of their neighbour's time."""
    added = blocks[index]
    if index == 0:
        blocks[1].typed[:0] = added.typed
        return
    before = blocks[index - 1].old[-1]
    after = blocks[index + 1].old[0] if index + 1 < len(blocks) else before
    pause = (after.start or 0) - (before.end or 0)
    if pause >= _SHORTEST_WORD * len(added.typed):
        added.old.append(Word("", start=before.end, end=after.start, speaker=before.speaker, estimated=True))
    else:
        blocks[index - 1].typed.extend(added.typed)


def _over(new: Sequence[Word], old: Sequence[Word]) -> list[Word]:
    """The new words in the old ones' place, each with a share of the time by its length."""
    first = old[0]
    if len(new) == len(old) == 1:
        same = word_key(new[0].text) == word_key(first.text)
        kept = first if same else first._replace(confidence=None, boundary=None, phones=())
        return [kept._replace(text=new[0].text, mark=new[0].mark, lead=new[0].lead, space=new[0].space)]
    spoken = [word._replace(speaker=first.speaker) for word in new]
    return spoken if first.start is None else spread(spoken, first.start, max(word.end or 0 for word in old))


def _segments(old: Transcript, words: Sequence[Word], first: int, stop: int) -> tuple[Segment, ...]:
    """Sentences are cut afresh only at the change. If its closing mark is gone, the next sentence joins it."""
    grown = len(words) - len(old.words)
    before = [segment for segment in old.segments if segment.stop <= first]
    after = [_moved(segment, grown) for segment in old.segments if segment.first >= stop]
    if after and after[0].first and not words[after[0].first - 1].ends_sentence:
        del after[0]
    start, end = before[-1].stop if before else 0, after[0].first if after else len(words)
    fresh = with_question_types(Transcript(tuple(words[start:end])).with_sentences(), code_of(old.language or "und"))
    return (*before, *(_moved(segment, start) for segment in fresh.segments), *after)


def _moved(segment: Segment, by: int) -> Segment:
    return segment._replace(first=segment.first + by, stop=segment.stop + by)
