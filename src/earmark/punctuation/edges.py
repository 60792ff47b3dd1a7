"""Mending the seams between a recogniser's windows, in a language that no punctuator knows.

A recogniser closes a window with a stop and opens the next with a capital, wherever the two were cut. Elsewhere its
marks are the best that there are, and stay.
"""

from collections.abc import Sequence
from itertools import pairwise

from earmark.languages.language import Language
from earmark.languages.tokens import capitalized, word_key
from earmark.punctuation.cases import Case, case_of, names_in
from earmark.punctuation.speech import leads_on
from earmark.transcript import Word

# Seconds of pause.
_SHORTEST_END = 0.15
_COMMA = 0.3
_LIKELY_END = 0.8


def mend_edges(words: Sequence[Word], language: Language) -> list[Word]:
    mended = list(words)
    names = names_in(words, language)
    for index, (word, following) in enumerate(pairwise(words)):
        if word.heard and word.heard.edge and word.mark == word.heard.mark:
            mended[index] = mended[index]._replace(mark=_mark_at_edge(word, following, language))
            opens = mended[index].ends_sentence
            mended[index + 1] = following._replace(text=_cased(following.text, opens, names, language))
    return mended


def _mark_at_edge(word: Word, following: Word, language: Language) -> str:
    """A stop needs a second sign: a pause and no small letter after it, or another voice."""
    _, comma, stop, _ = language.marks
    if word.mark not in ("", stop) or word.text.endswith("."):
        return word.mark
    if word.speaker != following.speaker:
        return stop
    pause = (following.start or 0) - (word.end or 0)
    unfinished = leads_on(word, language)
    if following.text.islower():
        return comma if word.mark and pause >= _COMMA and not unfinished else ""
    if word.mark:
        return stop if pause >= (_LIKELY_END if unfinished else _SHORTEST_END) else ""
    return stop if pause >= _LIKELY_END and following.text.istitle() and not unfinished else ""


def _cased(text: str, opens: bool, names: set[str], language: Language) -> str:
    if opens:
        return capitalized(text) if language.cased else text
    noun = language.capital_nouns and word_key(text) not in language.function_words
    return text.lower() if case_of(text) == Case.CAPITAL and text not in names and not noun else text
