"""Signs that a language wants and a recogniser leaves out: the Spanish ¿ and ¡, and the French space."""

import re

from earmark.languages import Language
from earmark.wording.draft import Tokens

_INVERTED = {"?": "¿", "!": "¡"}
_TAGS = ("no", "verdad", "cierto", "vale", "sí")
_LONGEST_TAG = 2  # words: "…, ¿verdad?"


def set_signs(tokens: Tokens, language: Language) -> None:
    if language.spaced_marks:
        unspaced = re.compile(f"(?<![ ?!])(?=[{language.spaced_marks}])")
        for token in tokens:
            token.mark = unspaced.sub(" ", token.mark) if token.mark else ""
            token.lead = re.sub("«(?! )", "« ", token.lead) if token.lead else ""
    if language.question_lead:
        first = 0
        for stop in [at for at, token in enumerate(tokens, 1) if token.ends_sentence]:
            _invert(tokens[first:stop], language)
            first = stop


def _invert(sentence: Tokens, language: Language) -> None:
    for sign, inverted in _INVERTED.items():
        if sign in sentence[-1].mark and not any(inverted in token.lead for token in sentence):
            sentence[_opening(sentence, language) if sign == "?" else 0].lead += inverted


def _opening(sentence: Tokens, language: Language) -> int:
    """Where the question itself begins: at a clause that opens with a question word, or at a closing tag."""
    clauses = [0, *(at for at, token in enumerate(sentence[:-1], 1) if token.mark)]
    for at in clauses:
        asking = at + (sentence[at].key in language.prepositions and at + 1 < len(sentence))  # "de dónde"
        if sentence[asking].key in language.question_words:
            return at
    is_tag = len(sentence) - clauses[-1] <= _LONGEST_TAG and sentence[-1].key in _TAGS
    return clauses[-1] if is_tag else 0
