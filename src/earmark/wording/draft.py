"""The working copy of one speaker's words, which each step of the wording edits, and its way back to the words."""

from collections.abc import Sequence
from dataclasses import dataclass

from earmark.languages import Language
from earmark.languages.tokens import is_unspaced, word_key
from earmark.transcript import Word

_LONGEST_PAUSE = 3.0  # seconds; words further apart belong to no one figure, name or stutter


@dataclass(slots=True)
class Token:
    """A word as it will be shown. In Mandarin, a character."""

    text: str
    key: str
    lead: str
    mark: str
    space: bool
    first: int  # the first of the spoken words that it stands for
    last: int
    paused: bool = False  # a long silence comes before it
    settled: bool = False  # a figure or a glossary's spelling, which later steps leave alone

    @property
    def ends_sentence(self) -> bool:
        return bool(self.mark) and Word(self.text, self.mark).ends_sentence


Tokens = Sequence[Token]


def tokens_of(words: Sequence[Word], language: Language) -> list[Token]:
    tokens = [
        Token(word.text, word_key(word.text), word.lead, word.mark, word.space, index, index)
        for index, word in enumerate(words)
    ]
    for token, before, word in zip(tokens[1:], words, words[1:], strict=False):
        if word.start is not None and before.end is not None and word.start - before.end > _LONGEST_PAUSE:
            token.paused = not word.estimated
    return _by_character(tokens) if language.segmented else tokens


def _by_character(tokens: Tokens) -> list[Token]:
    """With keys in Simplified characters."""
    from earmark.languages.zh import simplified

    characters: list[Token] = []
    for token in tokens:
        if len(token.text) == 1 or not all(map(is_unspaced, token.text)):
            characters.append(token)
            continue
        parts = [Token(each, each, "", "", False, token.first, token.last) for each in token.text]
        parts[0].lead, parts[0].space, parts[0].paused = token.lead, token.space, token.paused
        parts[-1].mark = token.mark
        characters += parts
    han = [token for token in characters if len(token.text) == 1 and is_unspaced(token.text)]
    for token, key in zip(han, simplified("".join(token.text for token in han)), strict=False):
        token.key = key
    return characters


def follows(tokens: Tokens, at: int) -> bool:
    """Whether there is a token at this place, with no sign or long pause between it and the one before."""
    return 0 < at < len(tokens) and not (tokens[at - 1].mark or tokens[at].lead or tokens[at].paused)


def key_at(tokens: Tokens, at: int) -> str:
    """The token's key if it follows straight on, and else nothing."""
    return tokens[at].key if follows(tokens, at) else ""


def key_before(tokens: Tokens, at: int) -> str:
    """The key of the token that leads straight up to this one, or else nothing."""
    return tokens[at - 1].key if follows(tokens, at) else ""


def opens_sentence(tokens: Tokens, at: int) -> bool:
    return at == 0 or tokens[at - 1].ends_sentence


def merged(tokens: Tokens, text: str) -> Token:
    """One token that shows `text` in place of several."""
    head, last = tokens[0], tokens[-1]
    mark = last.mark.removeprefix(".") if text.endswith(".") and not last.mark.startswith("..") else last.mark
    return Token(text, word_key(text), head.lead, mark, head.space, head.first, last.last, head.paused, settled=True)


def worded(words: Sequence[Word], tokens: Tokens) -> list[Word]:
    """The spoken words, each with the form that the tokens give it."""
    forms = [""] * len(words)
    absorbed = [False] * len(words)
    for token in tokens:
        forms[token.first] += token.lead + token.text + token.mark
        if token.last > token.first:
            absorbed[token.first + 1 : token.last + 1] = [True] * (token.last - token.first)
    result = list(words)
    for index, (word, form) in enumerate(zip(words, forms, strict=True)):
        shown = None if form == word.lead + word.text + word.mark else form
        within = absorbed[index] and not form
        if shown != word.shown or within != word.absorbed:
            result[index] = word._replace(shown=shown, absorbed=within)
    return result
