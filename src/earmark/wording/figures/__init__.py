"""Figures: numbers, dates, times, money, units, letters and addresses, written as each language prints them."""

from earmark.languages import language_for
from earmark.wording.draft import Token
from earmark.wording.figures.en import EnglishFigures
from earmark.wording.figures.pt import PortugueseFigures
from earmark.wording.figures.spelt import with_spelt_words
from earmark.wording.figures.zh import mandarin_figures

_WRITERS = {"en": EnglishFigures, "pt": PortugueseFigures}


def with_figures(tokens: list[Token], tag: str) -> list[Token]:
    """In a language without rules, the tokens stay as they are."""
    language = language_for(tag)
    if language.segmented:
        return with_spelt_words(mandarin_figures(tokens), language)
    if language.code not in _WRITERS:
        return tokens
    return with_spelt_words(_WRITERS[language.code](tokens, tag).write(), language)
