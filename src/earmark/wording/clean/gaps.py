"""Closing up the text where words are hidden."""

import re
from collections.abc import Callable

from earmark.languages.tokens import capitalized
from earmark.wording.draft import Token, Tokens, opens_sentence

COMMAS = (",", "，", "、")
_PAUSE_SIGN = re.compile(r"^(?:[,，、]|\.{2,}|…+| ?[-—–]+)")

CommaRule = Callable[[Token, int, int], bool]  # of the token before a gap, its place, and the place after the gap


def without(tokens: list[Token], hidden: set[int], keeps_comma: CommaRule | None = None) -> list[Token]:
    """The other tokens. Each hidden stretch leaves its capital, quotes and closing mark to its neighbours.

    `keeps_comma` says whether one of the commas around a stretch stays. Without it, that before the stretch does.
    """
    if not hidden:
        return tokens
    for first in sorted(at for at in hidden if at - 1 not in hidden):
        stop = first + 1
        while stop in hidden:
            stop += 1
        closing = "".join(_PAUSE_SIGN.sub("", token.mark) for token in tokens[first:stop])
        opening = opens_sentence(tokens, first)
        if stop < len(tokens):
            _hand_on(tokens[first:stop], tokens[stop], opening=opening, closed=bool(closing))
        if not opening:
            _hand_back(tokens, first, stop, closing, keeps_comma)
    return [token for at, token in enumerate(tokens) if at not in hidden]


def _hand_on(gone: Tokens, after: Token, *, opening: bool, closed: bool) -> None:
    if not closed:
        after.lead = "".join(token.lead for token in gone) + after.lead
    after.paused = after.paused or any(token.paused for token in gone)
    if (opening or gone[0].lead) and gone[0].text[0].isupper():
        after.text = capitalized(after.text)


def _hand_back(tokens: Tokens, first: int, stop: int, closing: str, keeps_comma: CommaRule | None) -> None:
    before, last_mark = tokens[first - 1], tokens[stop - 1].mark
    bare = before.mark in ("", *COMMAS)
    if closing:
        closing = closing.removeprefix(".") if before.text.endswith(".") else closing
        before.mark = before.mark.rstrip("".join(COMMAS)) + closing
    elif bare and (stop == len(tokens) or (last_mark in ("...", "…") and tokens[stop].text.istitle())):
        before.mark = last_mark  # the speaker trails off, or is cut short
    elif bare and keeps_comma and not tokens[first].lead:
        comma = before.mark or (last_mark if last_mark in COMMAS else "")
        before.mark = comma if comma and keeps_comma(before, first - 1, stop) else ""
