"""From the tokens that a recogniser timed to words: pieces joined, signs attached, phrases shared out."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from earmark.errors import InputError
from earmark.languages.tokens import DASHES, is_unspaced, needs_space, split_signs, split_words, word_key
from earmark.transcript import Word, join_words
from earmark.words.fields import timed_as
from earmark.words.repair import spread

LONGEST_HAN_WORD = 4  # characters; a longer timed token is a phrase
MOST_SIGNS = 300  # in a row
_LONGEST_JOINED = 300  # characters; no word is longer, so a further piece starts another
_SIGN_RUN = re.compile(rf"(?<!\W)(?:\s*+[^\w\s]){{{MOST_SIGNS + 1}}}")
_NO_LETTER = re.compile(r"\W")
_DASHES = (*DASHES, "--")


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
            words.append(timed_as(parts[0], token))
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
    check_signs(written)
    return bool(split_signs(written.strip())[1])


def join_pieces(pieces: Sequence[Token]) -> Sequence[Token]:
    """Whole words, from a tool whose every word starts after a space."""
    return _whole_tokens(pieces, spaced=True)


def _whole_tokens(tokens: Sequence[Token], *, spaced: bool = False) -> Sequence[Token]:
    """Signs joined to their words and, where spaces lead words as in Whisper, pieces to the piece before."""
    texts = [token.text for token in tokens]
    spaced = spaced or _spaces_lead(texts)
    if all(map(_has_word, texts)) and (not spaced or {text[0] for text in texts[1:]} == {" "}):
        return tokens
    check_signs("".join(texts))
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
        elif is_piece and whole and len(whole[-1].text) < _LONGEST_JOINED and needs_space(whole[-1].text, text):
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


def _share(parts: Sequence[Word], token: Token) -> list[Word]:
    """The words of one token, with its times shared among them. A short Chinese token stays one word."""
    if 1 < len(parts) <= LONGEST_HAN_WORD and token.start is not None:
        inner = join_words(parts).removeprefix(parts[0].lead).removesuffix(parts[-1].mark)
        if all(map(is_unspaced, inner)):
            parts = [parts[0]._replace(text=inner, mark=parts[-1].mark)]
    if len(parts) == 1:
        return [timed_as(parts[0], token)]
    untimed = token._replace(start=None, end=None)
    words = [timed_as(part, untimed) for part in parts]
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
        return [timed_as(word, token) for word, token in zip(words, tokens, strict=True)]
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
