"""Cutting text into words and the signs around them, in any language."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import repeat

from earmark.languages.language import Words, words
from earmark.languages.table import LANGUAGES
from earmark.transcript import Word

HAN = "\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
UNSPACED = HAN + "\u3041-\u30fa\u30fc"  # with kana
_WIDE_OPENERS = "「『（【《〈"
_WIDE_CLOSERS = "，。？！、；：」』）】》〉"
_OPENERS = "“‘«‹„([{¿¡" + _WIDE_OPENERS
_CLOSERS = ".,;:!?…\"'”’»›)]}—–-،؟।" + _WIDE_CLOSERS

_IS_UNSPACED = re.compile(f"[{UNSPACED}]")
_SPLITS = re.compile(f"[{UNSPACED}{_WIDE_OPENERS}{_WIDE_CLOSERS}—]|--(?!>)")
_PART = re.compile(
    f"[{re.escape(_OPENERS)}]*+"
    f"(?:[{UNSPACED}]|(?:(?!--(?!>))[^{UNSPACED}{_WIDE_OPENERS}{_WIDE_CLOSERS}—“])+)"
    f"[{re.escape(_CLOSERS)}]*|[{re.escape(_OPENERS)}]+|."
)
_LEAD = re.compile(f"(?:[{re.escape(_OPENERS)}\"'—–…]|-(?!\\d|-?>)|\\.{{2,}})*")
DASHES = ("-", "–", "—")

# Text is cut before its language is known, so every language's lists apply.
_TITLES = Words().union(*(language.titles for language in LANGUAGES.values()))
_ABBREVIATIONS = Words().union(*(language.abbreviations for language in LANGUAGES.values()))
_BEFORE_ORDINALS = Words().union(*(language.before_ordinals for language in LANGUAGES.values()))
_AFTER_ORDINALS = Words().union(*(language.after_ordinals for language in LANGUAGES.values()))
# These are no word in any case, so they are titles in a recogniser's lower case and in capitals too.
_IN_ANY_CASE = words("mr mrs ms dr dra drs prof profa sr sra srs sras jr st mt vs exa exmo exma pres séc univ")
_COMMON_WORDS = words("no nos art max min ed ago mar dez cap es ex fig co sec mai est")  # as well as abbreviations
_NEVER_NUMBERED = words("no nos ago mar dez est")  # in lower case: "two years ago. 2020 was"
_LEADING = words("e.g i.e no nos fig figs vol pp pág págs art approx aprox nr")  # something always follows these
_INITIALS = re.compile(r"[B-HJ-Z]|(?:[A-Za-z]\.)+[A-Za-z]")  # "A." and "I." may end a sentence


def is_unspaced(character: str) -> bool:
    """Whether the character's script is written without spaces."""
    return character >= "\u3007" and bool(_IS_UNSPACED.match(character))


def needs_space(before: str, after: str) -> bool:
    """Whether running text has a space between two written tokens: never beside Chinese or a full-width sign."""
    last, first = before[-1:], after[:1]
    if last < "\u3000" and first < "\u3000":
        return True
    return not (is_unspaced(last) or is_unspaced(first) or last in _WIDE_CLOSERS or first in _WIDE_OPENERS)


def is_abbreviation(text: str) -> bool:
    """Whether a dot after this text belongs to it, and ends no sentence."""
    return _is_title(text) or bool(_INITIALS.fullmatch(text))


def may_end_sentence(text: str) -> bool:
    """Whether an abbreviation's dot may also be a stop: that of "etc." or "U.S." may, that of "Dr." or "J." not."""
    bare = text.removesuffix(".")
    return bare != text and len(bare) > 1 and not _is_title(bare) and bare.lower() not in _LEADING


def _is_title(text: str) -> bool:
    return text in _TITLES or text.lower() in _IN_ANY_CASE


@lru_cache(maxsize=1 << 16)
def split_signs(token: str) -> tuple[str, str, str]:
    """A token's opening signs, text and closing signs. A token of signs alone is all closing signs."""
    body = token.rstrip(_CLOSERS)
    mark = token[len(body) :]
    found = _LEAD.match(body)
    lead = found.group() if found else ""
    text = body[len(lead) :]
    if not text:
        return "", "", token
    if mark.startswith(".") and not mark.startswith("..") and is_abbreviation(text):
        return lead, text + ".", mark[1:]
    return lead, text, mark


def split_words(text: str) -> list[Word]:
    """Untimed words that join back into the text, with each run of white space as one space."""
    found: list[Word] = []
    signs: list[tuple[bool, str]] = []  # those that have stood alone since the last word, each with its space
    for space, part in _parts(text):
        word = _word(part, space)
        if not word.text:
            signs.append((space, word.mark))
            continue
        if signs:
            opening = _close_last(found, signs)
            if opening:
                word = word._replace(lead=_joined(opening).lstrip() + " " * space + word.lead, space=opening[0][0])
            signs = []
        found.append(word)
    if signs and not found:
        return [Word(_joined(signs).lstrip())]
    if signs:
        found[-1] = found[-1]._replace(mark=found[-1].mark + _joined(signs))
    return with_abbreviations(found) if len(found) > 1 else found


@lru_cache(maxsize=1 << 16)
def _word(token: str, space: bool) -> Word:
    lead, text, mark = split_signs(token)
    return Word(text, mark, lead=lead, space=space)


def _parts(text: str) -> Iterator[tuple[bool, str]]:
    """Words and runs of signs, and whether a space stands before each."""
    if not _SPLITS.search(text):
        return zip(repeat(True), text.split())
    return ((not number, part) for token in text.split() for number, part in enumerate(_split(token)))


def _split(token: str) -> list[str]:
    return _PART.findall(token) if _SPLITS.search(token) else [token]


def _close_last(found: list[Word], signs: list[tuple[bool, str]]) -> list[tuple[bool, str]]:
    """Give the last word the signs that close it, and return those that open the next."""
    if not found:
        return signs
    closed = found[-1].ends_sentence
    count = 0
    for space, sign in signs:
        if sign[0] in _OPENERS or (sign in DASHES and space and closed):
            break
        closed = Word("", "." * closed + sign).ends_sentence
        count += 1
    found[-1] = found[-1]._replace(mark=found[-1].mark + _joined(signs[:count]))
    return signs[count:]


def _joined(signs: Sequence[tuple[bool, str]]) -> str:
    return "".join([" " * space + sign for space, sign in signs])


def with_abbreviations(running: Sequence[Word]) -> list[Word]:
    """The words, with each dot that its neighbours show to be an abbreviation's moved from the mark to the text."""
    result = list(running)
    for index in [index for index, word in enumerate(result[:-1]) if word.mark[:1] == "."]:
        word = result[index]
        before = result[index - 1] if index else None
        if not word.mark.startswith("..") and _is_abbreviated(before, word, result[index + 1]):
            result[index] = word._replace(text=word.text + ".", mark=word.mark[1:])
    return result


def _is_abbreviated(before: Word | None, word: Word, after: Word) -> bool:
    if word.speaker != after.speaker:
        return False
    text = word.text
    if text.lower() in _ABBREVIATIONS:
        # "No. 7" is a number, and "she said no. then we left" is text that has lost its capitals.
        numbered = after.text[0].isdigit() and text not in _NEVER_NUMBERED
        goes_on = after.text.islower() and text.lower() not in _COMMON_WORDS
        return numbered or goes_on or word.mark.startswith(".,")
    if word.mark != ".":
        return False
    if text.isdecimal():
        return len(text) <= 2 and _is_ordinal(before, after)
    return len(text) == 1 and _is_initial(before, word, after)


def _is_ordinal(before: Word | None, after: Word) -> bool:
    """As in "am 3. Oktober"; not as in "I am 30. Then"."""
    if word_key(after.text) in _AFTER_ORDINALS:
        return True
    return before is not None and word_key(before.text) in _BEFORE_ORDINALS and not _is_function_word(after)


def _is_initial(before: Word | None, word: Word, after: Word) -> bool:
    """As in "A. B. Whitlow", "John A. Smith" and "z. B."; not as in "plan A. Then" and "so did I. Tom left"."""
    if len(after.text.rstrip(".")) == 1 and after.written.rstrip(",").endswith("."):
        return True
    named = before is not None and not before.mark and before.text[0].isupper() and not _is_function_word(before)
    return named and word.text.isupper() and after.text[0].isupper() and not _is_function_word(after)


def _is_function_word(word: Word) -> bool:
    key = word_key(word.text)
    return any(key in language.function_words for language in LANGUAGES.values())


@lru_cache(maxsize=1 << 16)
def word_key(text: str) -> str:
    """A word as models and scorers see it: lower case, composed, with plain apostrophes and no closing dot."""
    return unicodedata.normalize("NFKC", text).lower().replace("’", "'").rstrip(".") or text


def capitalized(text: str) -> str:
    """A word in mixed case, such as "iPhone", stays as it is."""
    return text[0].upper() + text[1:] if text.islower() else text


def word_count(text: str) -> int:
    """How many words one word's text counts for: each Chinese character is one, and a bare symbol none."""
    if text.isascii() and text.isalnum():
        return 1
    return len(_IS_UNSPACED.findall(text)) or int(any(character.isalnum() for character in text))
