"""From a recogniser's tokens to sound words: signs attached, missing times estimated, impossible times mended."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, groupby, pairwise
from math import inf
from typing import Any, NamedTuple, cast

from earmark.errors import InputError
from earmark.languages.tokens import is_unspaced, needs_space, split_signs, split_words, word_key
from earmark.transcript import Word, join_words
from earmark.words.tags import TURN

LONGEST_HAN_WORD = 4  # characters; a longer timed token is a phrase
_SHORTEST = 0.002  # seconds: any less, and a word could vanish when times are rounded
_REVIVED = 0.04  # seconds given to a word that had no length
_LONGEST_GUESS = 2.0  # seconds for an untimed word among timed ones
MOST_SIGNS = 300  # in a row
_SIGN_RUN = re.compile(rf"(?<!\W)(?:\s*+[^\w\s]){{{MOST_SIGNS + 1}}}")
_NO_LETTER = re.compile(r"\W")
_DASHES = ("-", "–", "—", "--")
_RESTART = 1.0  # a step back in time of more seconds than this is another stretch of speech, not an overlap
# Readers change these in every word, and setting them by position takes half the time of `_replace`.
_START, _END, _SPEAKER, _CONFIDENCE, _ESTIMATED = map(
    Word._fields.index, ("start", "end", "speaker", "confidence", "estimated")
)


class Token(NamedTuple):
    """What a tool timed: a word, a piece of one, a sign or a phrase."""

    text: str
    start: float | None = None
    end: float | None = None
    speaker: str | None = None
    confidence: float | None = None


def check_signs(text: str) -> None:
    """A run of signs belongs to one word, and many stages look at a word again for each of its signs."""
    if len(text) > MOST_SIGNS and (run := _SIGN_RUN.search(text)):
        before = " ".join(text[max(0, run.start() - 30) : run.start() + 5].split())
        raise InputError(f"has over {MOST_SIGNS} signs in a row, at {before!r}; remove them")


def timed_words(tokens: Sequence[Token], text: str = "") -> list[Word]:
    """The tokens as words. Where their running `text` is given, it has the last say on spelling and marks.

    Times may still be missing or impossible: see `estimate_times` and `repair_times`.
    """
    whole = _whole_tokens(tokens)
    text = " ".join(text.split())
    if text and text != " ".join([token.text.strip() for token in whole]):
        wanted = split_words(text)
        only_tokens_marked = not any(word.mark for word in wanted) and any(_parts(t.text)[-1].mark for t in whole)
        # WhisperX times Chinese letter by letter, so the dot of "29.9" is a token, though no mark.
        if not only_tokens_marked or text.replace(" ", "") == "".join("".join([t.text for t in whole]).split()):
            return _respelt(wanted, whole) if whole else wanted
    words: list[Word] = []
    before = ""
    for token in whole:
        written = token.text
        parts = _parts(written)
        if not (written.isascii() and before.isascii()) and not _is_spaced(before, written):
            parts = (parts[0]._replace(space=False), *parts[1:])
        if len(parts) == 1:
            words.append(_timed_as(parts[0], token))
        else:
            words += _share(parts, token)
        before = written
    return words


def _is_spaced(before: str, token: str) -> bool:
    """Beside Chinese there is a space only where the tool wrote one, and between Chinese characters never."""
    return needs_space(before, token.lstrip()) or (token[0] == " " and not _both_han(before, token))


def _both_han(before: str, after: str) -> bool:
    return is_unspaced(before[-1:]) and is_unspaced(after.lstrip()[:1])


@lru_cache(maxsize=1 << 16)
def _parts(written: str) -> tuple[Word, ...]:
    return tuple(split_words(written))


@lru_cache(maxsize=1 << 16)
def _has_word(written: str) -> bool:
    return bool(split_signs(written.strip())[1])


def join_pieces(pieces: Sequence[Token]) -> Sequence[Token]:
    """Whole words, from a tool whose every word starts after a space."""
    return _whole_tokens(pieces, spaced=True)


def _whole_tokens(tokens: Sequence[Token], *, spaced: bool = False) -> Sequence[Token]:
    """Signs joined to their words and, where spaces lead words as in Whisper, pieces to the piece before."""
    texts = [token.text for token in tokens]
    check_signs("".join(texts))
    spaced = spaced or _spaces_lead(texts)
    if all(map(_has_word, texts)) and (not spaced or {text[0] for text in texts[1:]} == {" "}):
        return tokens
    whole: list[Token] = []
    lead = ""  # signs that wait for their word
    before = " "
    for token in tokens:
        text = token.text
        is_piece = spaced and text[:1] != " " and before[-1] != " "
        before = text or before
        if not _has_word(text):
            if not (signs := text.strip()):
                continue
            if lead or not whole or _opens(signs):
                lead += f"{text} " if signs in _DASHES and not spaced else text
            else:
                gap = " " if signs in _DASHES and (text[0] == " " or not spaced) else ""
                whole[-1] = whole[-1]._replace(text=whole[-1].text.rstrip() + gap + text.lstrip())
        elif lead:
            whole.append(token._replace(text=lead + text))
            lead = ""
        elif is_piece and whole and needs_space(whole[-1].text, text):
            whole[-1] = _joined(whole[-1], token)
        else:
            whole.append(token)
    if lead and whole:
        whole[-1] = whole[-1]._replace(text=f"{whole[-1].text} {lead}")
    elif lead:
        whole.append(tokens[0]._replace(text=lead))
    return whole


def _spaces_lead(texts: Sequence[str]) -> bool:
    """Whether a space opens each word, so that a token without one is a piece of the word before."""
    openings = [text[:1] for text in texts[1:200]]
    if " " not in openings:
        return False
    in_spaced_script = len(openings) - sum(map(is_unspaced, openings))
    return openings.count(" ") * 5 > in_spaced_script


def _opens(signs: str) -> bool:
    """Whether signs between two words belong to the second."""
    return bool(_parts(f"a {signs} b")[-1].lead)


def _joined(token: Token, piece: Token) -> Token:
    confidences = [value for value in (token.confidence, piece.confidence) if value is not None]
    end = token.end if piece.end is None else piece.end
    return token._replace(text=token.text + piece.text, end=end, confidence=min(confidences, default=None))


def _timed_as(word: Word, token: Token) -> Word:
    fields: list[Any] = list(word)
    _, fields[_START], fields[_END], fields[_SPEAKER], fields[_CONFIDENCE] = token
    return Word._make(fields)


def _share(parts: Sequence[Word], token: Token) -> list[Word]:
    """The words of one token, with its times shared among them. A short Chinese token stays one word."""
    if 1 < len(parts) <= LONGEST_HAN_WORD and token.start is not None:
        inner = join_words(parts).removeprefix(parts[0].lead).removesuffix(parts[-1].mark)
        if all(map(is_unspaced, inner)):
            parts = [parts[0]._replace(text=inner, mark=parts[-1].mark)]
    if len(parts) == 1:
        return [_timed_as(parts[0], token)]
    untimed = token._replace(start=None, end=None)
    words = [_timed_as(part, untimed) for part in parts]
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
        return [_timed_as(word, token) for word, token in zip(words, tokens, strict=True)]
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
    if (slices := _same_letters(keys, heard)) is not None:
        yield from ((1, low, high) for low, high in slices)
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


def _same_letters(keys: list[str], heard: list[str]) -> list[tuple[int, int]] | None:
    """The slice of `heard` for each key, if the two spell the same and differ only in where words end."""
    spelt = [[_NO_LETTER.sub("", key) or key for key in side] for side in (keys, heard)]
    if "".join(spelt[0]) != "".join(spelt[1]):
        return None
    key_edges, heard_edges = (list(accumulate(map(len, side), initial=0)) for side in spelt)
    return [(bisect_right(heard_edges, a) - 1, bisect_left(heard_edges, b)) for a, b in pairwise(key_edges)]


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
    sums = list(accumulate(weights or [_weight(word.text) for word in words], initial=0.0))
    scale = max(0.0, end - start) / (sums[-1] or 1)
    edges = [round((start + scale * total) * 1000) / 1000 for total in sums]
    return list(map(_estimate, words, edges, edges[1:]))


@lru_cache(maxsize=1 << 16)
def _weight(text: str) -> int:
    return 0 if text == TURN else len(word_key(text)) + 2


def _estimate(word: Word, start: float, end: float) -> Word:
    fields: list[Any] = list(word)
    fields[_START], fields[_END], fields[_ESTIMATED] = start, end, True
    return Word._make(fields)


def with_speaker(word: Word, speaker: str) -> Word:
    fields: list[Any] = list(word)
    fields[_SPEAKER] = speaker
    return Word._make(fields)


def estimate_times(words: Sequence[Word], start: float, end: float | None = None) -> list[Word]:
    """Every word with both times: missing ones are estimated between their neighbours, or `start` and `end`."""
    if not [word for word in words if word.start is None or word.end is None]:
        return list(words)
    result: list[Word] = []
    first = 0
    while first < len(words):
        word = words[first]
        if word.start is not None and word.end is not None:
            result.append(word)
            first += 1
            continue
        stop = first + 1
        while stop < len(words) and words[stop].start is None and words[stop - 1].end is None:
            stop += 1
        run = words[first:stop]
        earliest = cast(float, result[-1].end) if result else start
        latest = words[stop].start if stop < len(words) else end
        result += spread(run, *_room_for(run, earliest, latest, after_word=first > 0, before_word=stop < len(words)))
        first = stop
    return result


def _room_for(
    run: Sequence[Word], earliest: float, latest: float | None, *, after_word: bool, before_word: bool
) -> tuple[float, float]:
    """The start and end of a run of untimed words, which keeps close to a timed word beside it."""
    start = earliest if run[0].start is None else run[0].start
    if run[-1].end is not None:
        return start, run[-1].end
    end = start + usual_length(run) if latest is None else latest
    longest = _LONGEST_GUESS * len(run)
    if run[0].start is not None:  # only starts were measured, so a long wait for the next one is a pause
        return start, min(end, start + usual_length(run))
    if after_word:
        return start, min(end, start + longest)
    if before_word:
        return max(min(start, end), end - longest), end
    return start, end


def repair_times(words: Sequence[Word], fresh: Collection[int] = ()) -> list[Word]:
    """Timed words, each with a length and none running into its speaker's next. Sound times do not move.

    An overlap shortens the earlier word, and words that start together share their stretch. A word whose index is
    in `fresh` may overlap those before it. A turn marker takes no time, and stands where the next word starts.
    """
    spoken = [i for i, word in enumerate(words) if word.tag != "turn"]
    if len(spoken) in (0, len(words)):
        return _repaired(words, fresh)
    result = list(words)
    fresh_spoken = {bisect_left(spoken, i) for i in fresh}
    for i, word in zip(spoken, _repaired([words[i] for i in spoken], fresh_spoken), strict=True):
        result[i] = word
    clock = result[spoken[-1]].end
    for i, word in reversed(list(enumerate(result))):
        if word.tag == "turn":
            result[i] = word._replace(start=clock, end=clock)
        else:
            clock = word.start
    return result


def _repaired(words: Sequence[Word], fresh: Collection[int]) -> list[Word]:
    result = list(words)
    starts = cast(list[float], [word.start for word in words])
    ends = cast(list[float], [word.end for word in words])

    def next_start(first: int, stop: int) -> float:
        """Where the word after `words[first:stop]` starts, if they must make way for it."""
        if stop == len(words) or stop in fresh or words[stop].speaker != words[first].speaker:
            return inf
        return starts[stop] if starts[stop] > starts[first] - _RESTART else inf

    times = zip(starts, ends, [*starts[1:], inf], strict=False)
    unsound = [i for i, (start, end, following) in enumerate(times) if not start < end <= following]
    stop = 0
    for first in unsound:
        if first < stop:  # mended with the words before it
            continue
        stop = first + 1
        while next_start(first, stop) < starts[first] + _SHORTEST * (stop - first):
            stop += 1
        limit = next_start(first, stop)
        if stop > first + 1 or ends[first] <= starts[first]:
            result[first:stop] = _laid_out(words[first:stop], limit)
        elif limit < ends[first]:
            result[first] = words[first]._replace(end=limit)
    return result


def _laid_out(words: Sequence[Word], limit: float) -> list[Word]:
    """Words that start together or have no length, one after another and ending by `limit`."""
    times = cast(list[tuple[float, float]], [(word.start, word.end) for word in words])
    start = times[0][0]
    last_end = max(end for _, end in times)
    end = min(max(last_end, start + _REVIVED * len(words)), limit)
    lengths = [max(until - since, _REVIVED) for since, until in times]
    one_would_vanish = (end - start) * min(lengths) < _SHORTEST * sum(lengths)
    return spread(words, start, end, [1.0] * len(words) if one_would_vanish else lengths)
