"""Words that were cut off: "th- the", "I-I", "many b buttons"."""

import re
from collections.abc import Iterator

from earmark.languages import Language
from earmark.languages.ordinary import is_ordinary
from earmark.languages.tokens import DASHES, capitalized
from earmark.wording.clean.gaps import without
from earmark.wording.clean.habits import habits_of
from earmark.wording.draft import Token, Tokens, key_before

BREAKS = (*DASHES, "--")
_STAMMER = re.compile(r"((?:\w{1,3}-)+)(\w[\w']*)")


def without_fragments(tokens: list[Token], language: Language) -> list[Token]:
    hidden: set[int] = set()
    for at, token in enumerate(tokens):
        if "-" in token.key:
            _mend_stammer(token, language)
        elif token.mark in BREAKS:
            hidden.update([at] if _is_broken(tokens, at, language) else ())
        elif len(token.key) == 1 and token.text.islower() and token.key not in language.function_words:
            hidden.update(_stray_letter(tokens, at, language))
    return without(tokens, hidden)


def _mend_stammer(token: Token, language: Language) -> None:
    """As in "th-the" and "b-b-button". Not "re-read", "so-so" or "t-test"."""
    found = _STAMMER.fullmatch(token.text.replace("’", "'"))
    if not found:
        return
    starts, key = found[1].lower().split("-")[:-1], found[2].lower()
    if not all(key.startswith(start) for start in starts):
        return
    is_grammar = key in language.function_words and key not in language.fillers
    doubled_on_purpose = key in starts and (key in language.light_words or key in habits_of(language).meant_twice)
    if (is_grammar and not doubled_on_purpose and key != "so") or (len(starts) > 1 and key not in starts):
        text = token.text[found.end(1) :]
        token.text = capitalized(text) if token.text[0].isupper() else text
        token.key = key


def _is_broken(tokens: Tokens, at: int, language: Language) -> bool:
    """Not "pre- and post-war", nor a whole word before a dash."""
    token, habits = tokens[at], habits_of(language)
    if at + 1 == len(tokens) or not tokens[at + 1].space or not token.key.isalpha():
        return False
    following = tokens[at + 1].key
    is_word = is_ordinary(token.key, language.code)
    if following.startswith(token.key) and following != token.key:
        return token.mark == "-" or not is_word
    is_name = token.text[0].isupper() and len(token.key) > 2
    suspended = following in language.conjunctions or token.key in habits.prefixes
    return token.mark == "-" and not (is_word or is_name or suspended)


def _stray_letter(tokens: Tokens, at: int, language: Language) -> Iterator[int]:
    """As in "many b buttons" and "may h maybe". Not a spelt word, nor "plan b because"."""
    token = tokens[at]
    if at + 1 == len(tokens) or token.mark not in ("", ",") or token.lead or not token.key.isalpha():
        return
    before, following = key_before(tokens, at), tokens[at + 1].key
    spelling = len(following) == 1 or (len(before) == 1 and before not in language.function_words)
    if spelling or before in habits_of(language).naming:
        return
    if len(before) > 1 and following.startswith(before) and following != before:
        yield from (at - 1, at)
    elif following.startswith(token.key) and token.key not in "xe":  # "e commerce"
        yield at
