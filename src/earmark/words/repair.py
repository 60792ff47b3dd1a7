"""From a recogniser's tokens to sound words: signs attached, missing times estimated, impossible times mended."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, groupby
from math import inf
from typing import NamedTuple, cast

from earmark.languages.tokens import is_unspaced, needs_space, split_signs, split_words, word_key
from earmark.transcript import Word, join_words

LONGEST_HAN_WORD = 4  # characters; a longer timed token is a phrase
_SHORTEST = 0.002  # seconds: any less, and a word could vanish when times are rounded
_REVIVED = 0.04  # seconds given to a word that had no length
_LONGEST_GUESS = 2.0  # seconds for an untimed word among timed ones
_RESTART = 1.0  # a step back in time of more seconds than this is another stretch of speech, not an overlap


class Token(NamedTuple):
    """What a tool timed: a word, a piece of one, a sign or a phrase."""

    text: str
    start: float | None = None
    end: float | None = None
    speaker: str | None = None
    confidence: float | None = None


def timed_words(tokens: Sequence[Token], text: str = "") -> list[Word]:
    """The tokens as words. Where their running `text` is given, it has the last say on spelling and marks.

    Times may still be missing or impossible: see `estimate_times` and `repair_times`.
    """
    whole = _whole_tokens(tokens)
    text = " ".join(text.split())
    if text and text != " ".join([token.text.strip() for token in whole]):
        wanted = split_words(text)
        marked = any(word.mark for word in wanted) or not any(_parts(token.text)[-1].mark for token in whole)
        if marked:
            return _respelt(wanted, whole) if whole else wanted
    words: list[Word] = []
    before = ""
    for token in whole:
        written = token.text
        parts = _parts(written)
        space = written.isascii() and before.isascii()
        space = space or needs_space(before, written.lstrip()) or (written[0] == " " and not _both_han(before, written))
        if len(parts) == 1:
            words.append(_timed_as(parts[0], token, space))
        else:
            words += _share((parts[0]._replace(space=space), *parts[1:]), token)
        before = written
    return words


def _both_han(before: str, after: str) -> bool:
    return is_unspaced(before[-1:]) and is_unspaced(after.lstrip()[:1])


@lru_cache(maxsize=1 << 16)
def _parts(written: str) -> tuple[Word, ...]:
    return tuple(split_words(written))


@lru_cache(maxsize=1 << 16)
def _has_word(written: str) -> bool:
    return bool(split_signs(written.strip())[1])


def _whole_tokens(tokens: Sequence[Token]) -> Sequence[Token]:
    """Signs joined to their words and, where spaces lead words as in Whisper, pieces to the piece before."""
    texts = [token.text for token in tokens]
    openings = [text[:1] for text in texts[1:200]]
    spaced = " " in openings and openings.count(" ") * 5 > len(openings) - sum(map(is_unspaced, openings))
    if all(map(_has_word, texts)) and (not spaced or {text[0] for text in texts[1:]} == {" "}):
        return tokens
    whole: list[Token] = []
    lead, before = "", " "
    for token in tokens:
        text = token.text
        piece = spaced and text[:1] != " " and before[-1] != " "
        before = text or before
        if not _has_word(text):
            if not (bare := text.strip()):
                continue
            if lead or not whole or _parts(f"a {bare} b")[-1].lead:
                lead += text + " " * (bare in "-–—" and not spaced)
            else:
                gap = " " * (bare in ("-", "–", "—", "--") and (text[0] == " " or not spaced))
                whole[-1] = Token(whole[-1].text.rstrip() + gap + text.lstrip(), *whole[-1][1:])
        elif lead:
            whole.append(token._replace(text=lead + text))
            lead = ""
        elif piece and whole and needs_space((last := whole[-1]).text, text):
            known = [value for value in (last.confidence, token.confidence) if value is not None]
            end = last.end if token.end is None else token.end
            whole[-1] = last._replace(text=last.text + text, end=end, confidence=min(known, default=None))
        else:
            whole.append(token)
    if lead and whole:
        whole[-1] = whole[-1]._replace(text=f"{whole[-1].text} {lead}")
    elif lead:
        whole.append(tokens[0]._replace(text=lead))
    return whole


def _timed_as(word: Word, token: Token, space: bool) -> Word:
    return Word(word.text, word.mark, token.start, token.end, token.speaker, token.confidence, word.lead, space)


def _share(parts: Sequence[Word], token: Token) -> list[Word]:
    """The words of one token, with its times shared among them. A short Chinese token stays one word."""
    if 1 < len(parts) <= LONGEST_HAN_WORD and token.start is not None:
        inner = join_words(parts).removeprefix(parts[0].lead).removesuffix(parts[-1].mark)
        if all(map(is_unspaced, inner)):
            parts = [parts[0]._replace(text=inner, mark=parts[-1].mark)]
    if len(parts) == 1:
        return [_timed_as(parts[0], token, parts[0].space)]
    untimed = token._replace(start=None, end=None)
    words = [_timed_as(part, untimed, part.space) for part in parts]
    if token.start is not None and token.end is not None:
        return spread(words, token.start, token.end)
    words[0] = words[0]._replace(start=token.start)
    words[-1] = words[-1]._replace(end=token.end)
    return words


def _respelt(words: list[Word], tokens: Sequence[Token]) -> list[Word]:
    """The words of the running text, timed by the tokens that they match."""
    units = [(word_key(part.text), i) for i, token in enumerate(tokens) for part in _parts(token.text)]
    keys, heard = [word_key(word.text) for word in words], [key for key, _ in units]
    if keys == heard and len(keys) == len(tokens) and not is_unspaced(max(keys)[:1]):
        return [_timed_as(word, token, word.space) for word, token in zip(words, tokens, strict=True)]
    owners: list[tuple[int, int] | None] = []  # for each word, its first and last token
    for count, low, high in _matches(keys, heard):
        owners += [(units[low][1], units[high - 1][1]) if high > low else None] * count
    result: list[Word] = []
    for owner, pairs in groupby(zip(owners, words, strict=True), key=lambda pair: pair[0]):
        group = [word for _, word in pairs]
        if result and group[0].space and _both_han(result[-1].written, group[0].written):
            group[0] = group[0]._replace(space=False)
        if owner is None:
            result += group
        else:
            first, last = tokens[owner[0]], tokens[owner[1]]
            result += _share(group, first if first is last else first._replace(end=last.end))
    return result


def _matches(keys: list[str], heard: list[str]) -> Iterator[tuple[int, int, int]]:
    """In order: a number of keys, and the slice of `heard` that stands for them."""
    if keys == heard:
        yield from ((1, i, i + 1) for i in range(len(keys)))
        return
    from rapidfuzz.distance import Levenshtein

    blocks = Levenshtein.opcodes(keys, heard, score_hint=64)
    for equal, run in groupby(blocks, key=lambda block: block.tag == "equal"):
        group = list(run)
        count, low, high = group[-1].src_end - group[0].src_start, group[0].dest_start, group[-1].dest_end
        if equal or count == high - low:
            yield from ((1, i, i + 1) for i in range(low, high))
        else:
            yield count, low, high


def usual_length(words: Iterable[Word]) -> float:
    """Seconds that the words take at an unhurried pace."""
    return sum([_usual_length(word.text) for word in words])


@lru_cache(maxsize=1 << 16)
def _usual_length(text: str) -> float:
    return 0.25 * len(text) if is_unspaced(text[:1]) else 0.2 + 0.06 * len(word_key(text))


def spread(words: Sequence[Word], start: float, end: float, weights: Sequence[float] = ()) -> list[Word]:
    """The words laid end to end over a stretch, each by its weight or else its length, and marked as estimates."""
    if len(words) == 1:
        return [_estimate(words[0], start, max(start, round(end * 1000) / 1000))]
    sums = list(accumulate(weights or [len(word_key(word.text)) + 2 for word in words], initial=0.0))
    scale = max(0.0, end - start) / (sums[-1] or 1)
    edges = [round((start + scale * total) * 1000) / 1000 for total in sums]
    return list(map(_estimate, words, edges, edges[1:]))


def _estimate(word: Word, start: float, end: float) -> Word:
    return word._replace(start=start, end=end, estimated=True)


def estimate_times(words: Sequence[Word], start: float, end: float | None = None) -> list[Word]:
    """Every word with both times: missing ones are estimated between their neighbours, or `start` and `end`."""
    if not [word for word in words if word.start is None or word.end is None]:
        return list(words)
    result: list[Word] = []
    first = 0
    while first < len(words):
        word = words[first]
        stop = first + 1
        if word.start is not None and word.end is not None:
            result.append(word)
        else:
            while stop < len(words) and words[stop].start is None and words[stop - 1].end is None:
                stop += 1
            run = words[first:stop]
            low = word.start if word.start is not None else cast(float, result[-1].end) if result else start
            high = run[-1].end
            if high is None:
                following = words[stop].start if stop < len(words) else end
                high = low + usual_length(run) if following is None else following
                if word.start is not None:  # only starts were measured, so a long wait for the next one is a pause
                    high = min(high, low + usual_length(run))
                elif result:
                    high = min(high, low + _LONGEST_GUESS * len(run))
                elif stop < len(words):
                    low = max(min(low, high), high - _LONGEST_GUESS * len(run))
            result += spread(run, low, high)
        first = stop
    return result


def repair_times(words: Sequence[Word], fresh: Collection[int] = ()) -> list[Word]:
    """Timed words, each with a length and none running into its speaker's next. Sound times do not move.

    An overlap shortens the earlier word, and words that start together share their stretch. A word whose index is
    in `fresh` may overlap those before it.
    """
    result = list(words)
    starts, ends = cast(list[float], [w.start for w in words]), cast(list[float], [w.end for w in words])

    def follows(i: int, first: int) -> bool:
        same = i < len(words) and i not in fresh and words[i].speaker == words[first].speaker
        return same and starts[i] > starts[first] - _RESTART

    stop = 0
    for first in [
        i for i, (a, b, c) in enumerate(zip(starts, ends, [*starts[1:], inf], strict=False)) if not a < b <= c
    ]:
        if first < stop:
            continue
        start, stop = starts[first], first + 1
        while follows(stop, first) and starts[stop] < start + _SHORTEST * (stop - first):
            stop += 1
        end = max(ends[first:stop])
        if stop == first + 1 and end > start:
            if follows(stop, first):
                result[first] = words[first]._replace(end=starts[stop])
            continue
        end = min(max(end, start + _REVIVED * (stop - first)), starts[stop] if follows(stop, first) else inf)
        weights = [max(ends[i] - starts[i], _REVIVED) for i in range(first, stop)]
        tight = (end - start) * min(weights) < _SHORTEST * sum(weights)
        result[first:stop] = spread(words[first:stop], start, end, [1.0] * len(weights) if tight else weights)
    return result
