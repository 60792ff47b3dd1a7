"""Letters and addresses that were said one piece at a time: "u s", "c e o", "help at example dot org"."""

from collections.abc import Callable
from typing import NamedTuple

from earmark.languages import Language
from earmark.languages.language import Words, words
from earmark.wording.draft import Token, Tokens, follows, key_at, key_before, merged

_DOTTED = {"us": "U.S.", "uk": "U.K.", "un": "U.N.", "dc": "D.C.", "eg": "e.g.", "ie": "i.e.", "phd": "Ph.D."}
# These begin or end with a letter that is also a word, so that only knowing them tells "a p i" from "a c e o".
_KNOWN = words(
    """ai api abc atm aws apr asap ibm id ie ip ipo ir irs it iot ifrs icu usa fda fbi cia nba mba epa dna rna faa nsa
    roi kpi cpi mri ui cli esi eua cpf pib ong onu oab ue ceo cfo coo cto iva ipca inss psoe"""
)
_CUE_REACH = 8  # words before an address


class Saying(NamedTuple):
    """How a language says an address."""

    dot: str
    at: str
    slash: str
    endings: Words
    doubtful: Words  # endings that are common words too, and need more to show an address
    mail_cues: Words  # where `at` is a common word, one of these must come before


_SAYINGS = {
    "en": Saying(
        dot="dot",
        at="at",
        slash="slash",
        endings=words("com org net edu gov io ai uk dev info fm tv eu"),
        doubtful=Words(),
        mail_cues=words("email e-mail emails mail write contact reach send"),
    ),
    "pt": Saying("ponto", "arroba", "barra", words("com org net gov br pt eu"), words("com eu"), Words()),
}


def with_spelt_words(tokens: Tokens, language: Language) -> list[Token]:
    lettered = _replaced(tokens, _is_letter, lambda at: _acronym(tokens, at, language))
    saying = _SAYINGS.get(language.code)
    if saying is None:
        return lettered
    return _replaced(
        lettered, lambda token: token.key == saying.dot, lambda at: _address(lettered, at, saying, language)
    )


class _Found(NamedTuple):
    first: int
    stop: int
    text: str


def _replaced(tokens: Tokens, starts: Callable[[Token], bool], find: Callable[[int], _Found | None]) -> list[Token]:
    result: list[Token] = []
    done = 0
    for at in [at for at, token in enumerate(tokens) if starts(token)]:
        found = find(at) if at >= done else None
        if found and found.first >= done:
            result += tokens[done : found.first]
            result.append(merged(tokens[found.first : found.stop], found.text))
            done = found.stop
    return result + list(tokens[done:])


def _is_letter(token: Token) -> bool:
    return len(token.key) == 1 and "a" <= token.key <= "z" and not token.settled


def _acronym(tokens: Tokens, at: int, language: Language) -> _Found | None:
    if follows(tokens, at) and _is_letter(tokens[at - 1]):
        return None  # the run was judged at its first letter
    stop = at + 1
    while follows(tokens, stop) and _is_letter(tokens[stop]):
        stop += 1
    letters = "".join(token.key for token in tokens[at:stop])
    first, last = _without_words(letters, language.function_words)
    letters = letters[first:last]
    run = tokens[at + first : at + last]
    initials = all(token.text.endswith(".") for token in run)  # "J. K. Rowling"
    if len(letters) < 2 or (initials and letters not in _DOTTED):
        return None
    inner_words = [token for token in run[1:-1] if token.key in language.function_words]
    among_capitals = run[0].text.isupper() and run[-1].text.isupper() and any(w.text.islower() for w in inner_words)
    if letters not in _KNOWN and inner_words and (language.noun_first or among_capitals):
        return None  # "x e y", "a B a C and a D"
    dotted = None if language.noun_first else _DOTTED.get(letters)
    return _Found(at + first, at + last, dotted or letters.upper())


def _without_words(letters: str, function_words: Words) -> tuple[int, int]:
    """The part of the run that is spelt: "a c e o" has an article before it."""
    count = len(letters)
    lead, tail = int(letters[0] in function_words), int(letters[-1] in function_words)
    for first, last in ((0, count), (lead, count), (0, count - tail)):
        if letters[first:last] in _KNOWN or letters[first:last] in _DOTTED:
            return first, last
    return lead, max(lead, count - tail)


def _address(tokens: Tokens, dot: int, saying: Saying, language: Language) -> _Found | None:
    """Around this dot, which may be the first of the part before "at"."""
    name = key_before(tokens, dot)
    if not name.replace("-", "").isalnum() or name in language.function_words:
        return None
    stop = dot
    domain_at = dot - 1
    parts = [name]
    while key_at(tokens, stop) in (saying.dot, saying.at) and key_at(tokens, stop + 1).replace("-", "").isalnum():
        if tokens[stop].key == saying.at:
            if domain_at != dot - 1 or parts[-1] in saying.endings:
                break
            domain_at = stop + 1
        parts += ["." if tokens[stop].key == saying.dot else "@", tokens[stop + 1].key]
        stop += 2
    if len(parts) < 3 or parts[-1] not in saying.endings or parts[-2] != ".":
        return None
    first = dot - 1
    if "@" not in parts and _is_mailbox(tokens, first - 2, saying, language):
        first -= 2
        parts[:0] = [tokens[first].key, "@"]
    if parts[-1] in saying.doubtful and "@" not in parts and name != "www":
        return None
    while key_at(tokens, stop) == saying.slash and key_at(tokens, stop + 1):
        parts += ["/", tokens[stop + 1].key]
        stop += 2
    return _Found(first, stop, "".join(parts))


def _is_mailbox(tokens: Tokens, at: int, saying: Saying, language: Language) -> bool:
    """As in "write to help at example dot org"; not "our website at example dot org"."""
    if at < 0 or key_at(tokens, at + 1) != saying.at or not follows(tokens, at + 2):
        return False
    if not saying.mail_cues:
        return True
    key = tokens[at].key
    if (
        key in language.function_words
        or key in saying.mail_cues
        or key in ("website", "site", "page", "online", "form")
    ):
        return False
    return any(token.key in saying.mail_cues for token in tokens[max(at - _CUE_REACH, 0) : at])
