"""A person's changes to a transcript. Words that stay keep their times, and new ones share those that they replace."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from earmark.errors import InputError
from earmark.languages import code_of
from earmark.languages.tokens import needs_space, split_words, word_key
from earmark.punctuation.restoration import with_question_types
from earmark.transcript import Segment, Transcript, Word
from earmark.words.repair import spread

MOST_WORDS = 2000  # in one correction, before and after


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


def _timed_like(typed: Sequence[Word], old: Sequence[Word]) -> list[Word]:
    # A recogniser may time several Chinese characters as one word, while typed text has one a word.
    old = [piece for word in old for piece in _over(split_words(word.written) or [word], [word])]
    old_keys, typed_keys = ([word_key(word.text) for word in side] for side in (old, typed))
    blocks: list[tuple[list[Word], list[Word]]] = []  # typed words, and the old ones that they stand for
    for kind, i, old_stop, j, typed_stop in SequenceMatcher(None, old_keys, typed_keys, autojunk=False).get_opcodes():
        if old_stop - i == typed_stop - j:
            blocks += [([new], [was]) for new, was in zip(typed[j:typed_stop], old[i:old_stop], strict=True)]
        elif kind != "delete":
            blocks.append((list(typed[j:typed_stop]), list(old[i:old_stop])))
    for at, (added, was) in enumerate(blocks):
        if was:
            continue
        # An added word takes the pause that it falls in or, if there is none, part of its neighbour's time.
        before, after = (blocks[at - 1][1][-1] if at else None), (blocks[at + 1][1][0] if blocks[at + 1 :] else None)
        if before and after and (after.start or 0) - (before.end or 0) >= 0.1 * len(added):
            was.append(Word("", start=before.end, end=after.start, speaker=before.speaker, estimated=True))
        elif before:
            blocks[at - 1][0].extend(added)
        else:
            blocks[at + 1][0][:0] = added
    return [word._replace(suspect=False) for new, was in blocks if was for word in _over(new, was)]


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
