"""Figures: numbers, dates, times, money, units, letters and addresses, written as each language prints them."""

from earmark.languages import language_for
from earmark.wording.draft import Token
from earmark.wording.figures.en.writer import EnglishFigures
from earmark.wording.figures.pt import PortugueseFigures
from earmark.wording.figures.spelt import with_spelt_words
from earmark.wording.figures.zh import mandarin_figures, may_open_mandarin_figure

_WRITERS = {"en": EnglishFigures, "pt": PortugueseFigures}


def is_numeral(key: str, code: str) -> bool:
    """Whether the word is a number, or may be said inside one."""
    if code not in _WRITERS:
        return False
    numerals = _WRITERS[code].numerals
    return numerals.is_numeral(key) or key in numerals.scales or key in numerals.points


def may_open_figure(key: str, tag: str) -> bool:
    """Whether the words to come may yet make a figure of this one."""
    language = language_for(tag)
    if language.segmented:
        return may_open_mandarin_figure(key)
    if language.code not in _WRITERS or key in language.function_words:
        return False
    return _WRITERS[language.code].may_start(key) or is_numeral(key, language.code)


def with_figures(tokens: list[Token], tag: str) -> list[Token]:
    """In a language without rules, the tokens stay as they are."""
    language = language_for(tag)
    if language.segmented:
        return with_spelt_words(mandarin_figures(tokens), language)
    if language.code not in _WRITERS:
        return tokens
    return with_spelt_words(_WRITERS[language.code](tokens, tag).write(), language)
