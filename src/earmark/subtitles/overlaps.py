"""People who talk at once. There is one place on screen, so they take turns in it, and nobody waits long."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, cast

from earmark.languages.language import Language, words
from earmark.languages.tokens import word_key
from earmark.transcript import Mark, Word

PATIENCE = 1.3  # seconds for which a speaker may finish a phrase while another waits
_TOUCHING = 0.1  # seconds; times that overlap by less are only rough
_PAUSE = 0.4  # seconds that part two utterances
_HESITATION = 1.0  # seconds for which a speaker may stop inside a sentence, and still hold the floor
_LEAST_TURN = 0.46  # seconds: half of the shortest cue and its gap, since two speakers can share one
_HURRIED = 0.02  # seconds a character, for words that have waited
_LONGEST_BACKCHANNEL = 3  # words
# What a listener says only to show attention. Each language's fillers count too.
_BACKCHANNELS = {
    "en": words("yeah yep yup yes okay ok 'kay kay right oh sure alright hm huh"),
    "pt": words("sim pois certo claro ok tá é hum uhum aham ahã"),
    "zh": words("对 對 是 好 啊 噢"),
    "es": words("sí ya claro vale ajá"),
    "fr": words("oui ouais d'accord"),
    "de": words("ja genau okay mhm"),
    "it": words("sì certo ok"),
}
# The cost of making way for another speaker after a word.
_AT_SENTENCE_END, _AT_MARK, _BEFORE_CLAUSE, _IN_PHRASE, _AFTER_FUNCTION_WORD = 0.0, 1.5, 2.5, 4.0, 7.0
_A_SECOND = 1.0  # of waiting, or of leaving the screen before the other speaks
_SCRAP = 3.0  # for one or two words of a longer sentence


class Turns(NamedTuple):
    words: list[Word]  # in the order and at the times that they are shown
    spoken: list[float]  # when each was said
    left_out: list[Word]


def has_overlaps(words: Sequence[Word]) -> bool:
    return any(
        before.speaker != word.speaker
        and before.end is not None
        and word.start is not None
        and word.start < before.end - _TOUCHING
        for before, word in pairwise(words)
    )


def take_turns(voices: Sequence[list[Word]], language: Language) -> Turns:
    """From each speaker's words, which are timed and in order."""
    voices, left_out = _without_backchannels(voices, language)
    turns = Turns([], [], left_out)
    heads = {at: 0 for at, voice in enumerate(voices) if voice}  # each speaker's next word
    free = 0.0  # when the screen is
    while heads:
        at = min(heads, key=lambda other: _start(voices[other][heads[other]]))
        voice, first = voices[at], heads.pop(at)
        waiting = min((_start(voices[other][head]) for other, head in heads.items()), default=float("inf"))
        stop = _giving_way(voice, first, waiting, language)
        if stop < len(voice):
            heads[at] = stop
        said = voice[first:stop]
        turns.spoken.extend(map(_start, said))
        free = _show(said, free, waiting + PATIENCE, turns.words)
    return turns


def _start(word: Word) -> float:
    return cast(float, word.start)


def _end(word: Word) -> float:
    return cast(float, word.end)


def _giving_way(voice: list[Word], first: int, waiting: float, language: Language) -> int:
    """Where a speaker's turn on screen stops, given when the next of the others starts."""
    stop = first + 1
    while stop < len(voice) and _start(voice[stop]) <= waiting:
        stop += 1
    costs = {stop: _break_cost(voice, stop, first, language)}
    while (
        stop < len(voice) and _end(voice[stop]) <= waiting + 2 * PATIENCE and _start(voice[stop]) <= waiting + PATIENCE
    ):
        if _start(voice[stop]) - _end(voice[stop - 1]) >= _PAUSE and voice[stop - 1].mark:
            break  # the other speaks in this pause
        stop += 1
        costs[stop] = _break_cost(voice, stop, first, language) + _A_SECOND * (_end(voice[stop - 1]) - waiting)
    return min(costs, key=costs.__getitem__)


def _break_cost(voice: list[Word], stop: int, first: int, language: Language) -> float:
    last = voice[stop - 1]
    if stop == len(voice) or last.ends_sentence:
        return _AT_SENTENCE_END
    following = voice[stop]
    is_scrap = stop - first < 3 or any(word.ends_sentence for word in (*voice[max(first, stop - 3) : stop], following))
    if last.mark or _start(following) - _end(last) >= _PAUSE:
        cost = _AT_MARK
    elif word_key(last.text) in language.determiners | language.prepositions | language.conjunctions:
        cost = _AFTER_FUNCTION_WORD
    elif word_key(following.text) in language.conjunctions | language.prepositions:
        cost = _BEFORE_CLAUSE
    else:
        cost = _IN_PHRASE
    return cost + _SCRAP * is_scrap


def _show(said: list[Word], free: float, deadline: float, shown: list[Word]) -> float:
    """Add a turn's words: none before the screen is free, and all gone by the deadline. Returns when it next is."""
    start = max(_start(said[0]), free)
    hurried = [_HURRIED * (len(word.written) + 1) for word in said]
    end = max(_end(said[-1]), start + sum(hurried))
    end = max(min(end, deadline), start + min(_LEAST_TURN, sum(hurried)))
    scale = min(1.0, (end - start) / sum(hurried))
    clock, remaining = start, scale * sum(hurried)
    for word, length in zip(said, hurried, strict=True):
        word_start = min(max(_start(word), clock), end - remaining)
        remaining -= scale * length
        clock = min(max(_end(word), word_start + scale * length * (word_start != word.start)), end - remaining)
        is_moved = abs(word_start - _start(word)) + abs(clock - _end(word)) > 1e-6
        shown.append(word._replace(start=word_start, end=clock, estimated=True) if is_moved else word)
    return clock


def _without_backchannels(voices: Sequence[list[Word]], language: Language) -> tuple[list[list[Word]], list[Word]]:
    """A bare "mm-hmm" goes if another speaker talks on through it. An answer to a question stays."""
    import numpy as np

    known = language.fillers | _BACKCHANNELS.get(language.code, frozenset())
    everyone = sorted((word for voice in voices for word in voice), key=_start)
    starts = np.array([word.start for word in everyone])
    kept: list[list[Word]] = []
    left_out: list[Word] = []
    for voice in voices:
        kept.append([])
        for said in _utterances(voice):
            is_bare = len(said) <= _LONGEST_BACKCHANNEL and all(word_key(word.text) in known for word in said)
            if is_bare:
                first, stop = np.searchsorted(starts, [_start(said[0]) - 3, _end(said[-1]) + _HESITATION])
                is_bare = _is_talked_over(said, everyone[first:stop])
            (left_out if is_bare else kept[-1]).extend(said)
    return kept, sorted(left_out, key=_start)


def _utterances(voice: list[Word]) -> list[list[Word]]:
    found: list[list[Word]] = []
    for word in voice:
        if not found or _start(word) - _end(found[-1][-1]) >= _PAUSE:
            found.append([])
        found[-1].append(word)
    return found


def _is_talked_over(said: list[Word], around: Sequence[Word]) -> bool:
    start, speaker = _start(said[0]), said[0].speaker
    others = [word for word in around if word.speaker != speaker]
    earlier = [word for word in others if _start(word) <= start]
    if any(word.kind == Mark.QUESTION for word in (said[-1], *earlier[-3:])):
        return False
    for last in {word.speaker: word for word in earlier}.values():
        pause = _PAUSE if last.ends_sentence else _HESITATION
        resumes = any(w.speaker == last.speaker and start < _start(w) < _end(said[-1]) + pause for w in others)
        if _end(last) > start - pause and (resumes or _end(last) >= _end(said[-1])):
            return True
    return False
