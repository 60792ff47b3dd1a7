"""Putting chosen marks and capitals on words, which otherwise stay as they are."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from earmark.languages.language import Language
from earmark.languages.tokens import may_end_sentence, needs_space, word_key
from earmark.punctuation.cases import Case
from earmark.transcript import Mark, Word

_MARK_SIGNS = re.compile(r" ?[,.;:!?…—–，。？！、；：]+| -+|--+")
_ADDRESS = re.compile(r"\w@\w|://|\w\w\.[a-z]{2}")


def with_mark(word: Word, kind: int, sign: str) -> Word:
    """The word with `sign` as its mark. Quotes and brackets stay, and an abbreviation's dot serves as the stop."""
    rest = _MARK_SIGNS.sub("", word.mark) if word.mark else ""
    if kind != Mark.STOP or word.text[-1] != ".":
        return word._replace(mark=rest + sign)
    if may_end_sentence(word.text):
        return word._replace(text=word.text[:-1], mark="." + rest)
    return word._replace(mark=rest)


def with_abbreviation_stops(words: Sequence[Word], language: Language) -> Sequence[Word]:
    """An abbreviation ends its sentence before a function word with a capital: "to the U.S. The next year"."""
    ended = list(words)
    for index in [index for index, word in enumerate(words[:-1]) if word.text[-1] == "." and not word.mark]:
        key = word_key(words[index + 1].text)
        opens = key in language.function_words and key not in language.always_capital
        if opens and words[index + 1].text.istitle() and words[index + 1].text[-1] != ".":
            ended[index] = with_mark(words[index], Mark.STOP, "")
    return ended


def with_question_leads(words: Sequence[Word], given: Sequence[Word], lead: str) -> list[Word]:
    """Where a sentence has become a question since it was `given`, or is one no longer, its "¿" follows suit."""
    led = list(words)
    stops = [index for index, word in enumerate(words, 1) if word.ends_sentence]
    for first, stop in pairwise([0, *stops]):
        if all(words[index].mark == given[index].mark for index in range(first, stop)):
            continue
        opened = [index for index in range(first, stop) if lead in words[index].lead]
        asks = words[stop - 1].kind == Mark.QUESTION
        for index in opened[asks:]:
            led[index] = words[index]._replace(lead=words[index].lead.replace(lead, ""))
        if asks and not opened:
            led[first] = words[first]._replace(lead=words[first].lead + lead)
    return led


def with_case(text: str, case: int, opens: bool, language: Language, spelling: Callable[[str, str], str | None]) -> str:
    """A lower-case word in the chosen case; `opens` if it starts a sentence."""
    key = word_key(text)
    if key in language.always_capital:
        opens, case = True, Case.LOWER
    if (not case and not opens) or _ADDRESS.search(text):
        return text
    spelt = spelling(key, language.code) if case else None
    if spelt and spelt.lower() == text[: len(spelt)].replace("’", "'"):
        letters = [ours.upper() if theirs.isupper() else ours for ours, theirs in zip(text, spelt, strict=False)]
        return "".join(letters) + text[len(spelt) :]
    if case == Case.UPPER:
        stem, apostrophe, ending = text.partition("'")
        cased = stem.upper() + apostrophe + ending
    else:
        cased = text[0].upper() + text[1:]
    return cased if cased.lower() == text else text  # "ß" has no capital that leaves the word the same


def is_shouted(words: Sequence[Word]) -> bool:
    """Whether the words are all in capitals, as some recognisers write, so that their case says nothing."""
    sample = [word.text for word in words[:500]]
    upper = sum(map(str.isupper, sample))
    return upper > max(2, 0.7 * len(sample)) and not any(map(str.islower, sample))


def with_spacing(before: Word | None, word: Word) -> Word:
    """No space beside Chinese characters and full-width marks."""
    if before is None or not word.space or needs_space(before.written, word.written):
        return word
    return word._replace(space=False)
