"""From what an editor typed back to timed words. What was left alone stays as it was, with its doubts."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Indel

from earmark.languages.tokens import split_words, word_key
from earmark.transcript import Word, join_words
from earmark.words.repair import spread
from earmark.words.shown import shown_spans, shown_words

_SHORTEST_WORD = 0.1  # seconds


class _Unit(NamedTuple):
    """One displayed word."""

    spoken: Sequence[Word]  # several for a figure
    tokens: list[Word]  # as typing it would give it: several for "$4 million", or for a Chinese word
    hidden: Sequence[Word]  # the fillers after it


def retyped(old: Sequence[Word], typed: Sequence[Word], *, clean: bool) -> list[Word]:
    """`typed` was made from the `clean` text of the old words, or else from the verbatim."""
    spans = list(shown_spans(old)) if clean else [(index, index + 1) for index in range(len(old))]
    if not typed:
        return [] if spans else list(old)
    firsts = [*(first for first, _ in spans), len(old)]
    units = [
        _unit(old[first:stop], old[stop:following], clean)
        for (first, stop), following in zip(spans, firsts[1:], strict=True)
    ]
    words = list(old[: firsts[0]])
    for was, now, is_kept in _aligned(units, typed):
        new = _with_signs(was[0], now, clean) if is_kept else _in_place_of(was, now)
        words += new
        words += _fillers_after(was, new)
    return _with_added_words_placed(words, old[0])


def _unit(spoken: Sequence[Word], hidden: Sequence[Word], clean: bool) -> _Unit:
    [displayed] = shown_words(spoken) if clean else spoken
    tokens = split_words(displayed.written) or [displayed]
    return _Unit(spoken, _over(tokens, [displayed]), hidden)


def _aligned(units: Sequence[_Unit], typed: Sequence[Word]) -> Iterator[tuple[Sequence[_Unit], Sequence[Word], bool]]:
    """Each unit that was kept, with its typed tokens; and between those, the other units with what replaces them."""
    old_keys = [word_key(token.text) for unit in units for token in unit.tokens]
    typed_keys = [word_key(word.text) for word in typed]
    matches = Indel.editops(old_keys, typed_keys).as_matching_blocks()
    typed_at = {match.a + offset: match.b + offset for match in matches for offset in range(match.size)}
    token = units_done = typed_done = 0
    for number, unit in enumerate(units):
        count = len(unit.tokens)
        first = typed_at.get(token)
        if first is not None and all(typed_at.get(token + offset) == first + offset for offset in range(count)):
            yield units[units_done:number], typed[typed_done:first], False
            yield [unit], typed[first : first + count], True
            units_done, typed_done = number + 1, first + count
        token += count
    yield units[units_done:], typed[typed_done:], False


def _with_signs(unit: _Unit, typed: Sequence[Word], clean: bool) -> list[Word]:
    """The same word, with the capitals and signs that were typed."""
    words = list(unit.spoken)
    if [token.written for token in unit.tokens] == [word.written for word in typed]:
        return words
    written = join_words(typed)
    lead, mark = typed[0].lead, typed[-1].mark
    if clean and words[0].shown is not None:
        words[0] = words[0]._replace(lead=lead, shown=written)
    else:
        words[0] = words[0]._replace(lead=lead, text=written[len(lead) : len(written) - len(mark)])
    words[-1] = words[-1]._replace(mark=mark)
    return words


def _in_place_of(units: Sequence[_Unit], typed: Sequence[Word]) -> list[Word]:
    """Word for word where the two sides have as many, else a stretch for a stretch."""
    old = [token for unit in units for token in unit.tokens]
    if not old or not typed:
        return list(typed)
    if len(old) == len(typed):
        return [word for new, was in zip(typed, old, strict=True) for word in _over([new], [was])]
    return _over(typed, old)


def _over(new: Sequence[Word], old: Sequence[Word]) -> list[Word]:
    """The new words in the old ones' place, each with a share of the time by its length."""
    first = old[0]
    spoken = [_like(word, first) for word in new]
    spoken[0] = _like(new[0], first, label=True)
    if first.start is None:
        return spoken
    if len(new) == len(old) == 1:
        return [spoken[0]._replace(start=first.start, end=first.end, estimated=first.estimated)]
    return spread(spoken, first.start, max(word.end or 0 for word in old))


def _like(new: Word, old: Word, *, label: bool = False) -> Word:
    """With the old word's speaker and language and, from a subtitle file, its line, italics and position."""
    layout = old.layout and old.layout._replace(faces=old.layout.faces[:1], label=old.layout.label if label else "")
    tag = old.tag if old.tag == "sign" else new.tag  # the others show in the text itself
    return new._replace(speaker=old.speaker, language=old.language, layout=layout, tag=tag)


def _fillers_after(units: Sequence[_Unit], new: Sequence[Word]) -> list[Word]:
    """They stay in the verbatim text. One that held the sentence's stop follows a change to that stop."""
    fillers = list(units[-1].hidden) if units else []
    if fillers and new and fillers[-1].ends_sentence and list(new) != list(units[-1].spoken):
        fillers[-1] = fillers[-1]._replace(mark=new[-1].mark)
    return fillers


def _with_added_words_placed(words: list[Word], like: Word) -> list[Word]:
    """Words that replace none get a speaker and a time from their neighbours."""

    def is_added(index: int) -> bool:
        word = words[index]
        return word.start is None if like.start is not None else word.speaker is None and word.layout is None

    runs = [list(run) for added, run in groupby(range(len(words)), is_added) if added]
    for run in runs:
        first, stop = run[0], run[-1] + 1
        if len(run) == len(words):
            return _over(words, [like])
        neighbour = words[first - 1] if first else words[stop]
        words[first:stop] = [_like(word, neighbour) for word in words[first:stop]]
        if like.start is not None:
            _find_time(words, first, stop)
    return words


def _find_time(words: list[Word], first: int, stop: int) -> None:
    """Added words take the pause that they fall in or, if there is none, part of their neighbour's time."""
    if first > 0 and stop < len(words):
        start, end = words[first - 1].end or 0, words[stop].start or 0
        if end - start >= _SHORTEST_WORD * (stop - first):
            words[first:stop] = spread(words[first:stop], start, end)
            return
    neighbour = words[first - 1] if first else words[stop]
    shared = slice(first - 1, stop) if first else slice(0, stop + 1)
    words[shared] = spread(words[shared], neighbour.start or 0, neighbour.end or 0)
