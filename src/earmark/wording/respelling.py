"""Finding a glossary's entries among the words: as listed, or nearly, by spelling and sound."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from earmark.languages import Language
from earmark.languages.ordinary import is_inflected, is_ordinary, known_names, ordinary_words
from earmark.languages.syllables import syllabify
from earmark.languages.syllables.spelling import plain_letters
from earmark.languages.tokens import capitalized, is_abbreviation, is_unspaced, split_words
from earmark.wording.draft import Token, Tokens, follows, merged, opens_sentence, tokens_of
from earmark.wording.glossary import Glossary

Changes = Counter[tuple[str, str]]  # how often each form became each spelling

_SHORTEST_GUESS = 5  # letters: Iran and Iraq, or John and Joan, are a letter apart
_SHORTEST_BY_SPELLING = 8  # below this, a near miss must also sound the same
_MOST_RESPELT = 0.4  # the share of its letters in which a name that sounds the same may differ
_POSSESSIVE = re.compile("['’]s$")
_ENDINGS = re.compile("[aeo]?s|[aio]|i?an?s?|ns?|ese|ish|ers?|ed|ing")  # make another word: Daniela, Colombian
_DOUBLED = re.compile(r"(.)\1+")
# Spellings that nobody can tell apart by ear, in the order in which they are levelled.
_SAME_SOUNDS = (
    ("ph", "f"),
    ("c(?=[eiy])|z", "s"),
    ("c(?!h)", "k"),
    ("y", "i"),
    ("(?<=[ouw])e$|(?<=[aeiou])h$", ""),
    ("dt?$", "t"),
    (_DOUBLED.pattern, r"\1"),
)
_NAME_TAGS = ("nr", "ns", "nt", "nz", "x")  # rjieba's, by their first two letters


class _Spelling(NamedTuple):
    text: str
    letters: str
    size: int  # tokens


class Respeller:
    """A glossary, ready for one language."""

    def __init__(self, glossary: Glossary, language: Language) -> None:
        self._language = language
        self._has_word_list = ordinary_words(language.code) is not None
        self._listed: dict[str, _Spelling] = {}  # by a wrong form's keys
        self._by_letters: dict[str, _Spelling] = {}
        self._by_sound: dict[str, list[_Spelling]] = {}
        self._guesses: dict[str, _Spelling | None] = {}
        self.longest = 1  # tokens
        for right, wrong in glossary.entries:
            keys = self._keys(right)
            spelling = _Spelling(right, _letters("".join(keys)), len(keys))
            self._by_letters[spelling.letters] = spelling
            self._by_sound.setdefault(_sound(spelling.letters), []).append(spelling)
            forms = [self._keys(form) for form in wrong]
            self._listed |= {" ".join(form): spelling for form in forms}
            self.longest = max(self.longest, len(keys) + 1, *map(len, forms))
        self._long = [letters for letters in self._by_letters if len(letters) >= _SHORTEST_BY_SPELLING]
        self._openings = {form.partition(" ")[0] for form in self._listed}
        self._prefixes = {letters[:size] for letters in self._by_letters for size in range(1, len(letters) + 1)}
        self._first_sounds = {sound.partition(" ")[0] for sound in self._by_sound}

    def _keys(self, form: str) -> list[str]:
        return [token.key for token in tokens_of(split_words(form), self._language)]

    def may_continue(self, key: str) -> bool:
        """Whether an entry of several words opens with this one."""
        return key in self._openings or (_letters(key) in self._prefixes and _letters(key) not in self._by_letters)

    def respell(self, tokens: Tokens, changes: Changes) -> list[Token]:
        result: list[Token] = []
        at = 0
        while at < len(tokens):
            stop, spelling = self._match(tokens, at)
            said = tokens[at:stop]
            if spelling is None:
                result += said
            else:
                result += self._respelt(said, spelling.text, opens_sentence(tokens, at), changes)
            at = stop
        return result

    @staticmethod
    def _respelt(said: Tokens, right: str, opening: bool, changes: Changes) -> Tokens:
        heard = "".join(" " * token.space + token.text for token in said).lstrip()
        ending = "" if _POSSESSIVE.search(right) else "".join(_POSSESSIVE.findall(heard))
        if opening and heard[0].isupper():
            right = capitalized(right)
        if heard in (right + ending, right.removesuffix(".") + ending):
            for token in said:
                token.settled = True
            return said
        changes[heard.removesuffix(ending), right] += 1
        return [merged(said, right + ending)]

    def _match(self, tokens: Tokens, at: int) -> tuple[int, _Spelling | None]:
        """What is listed wins over what is guessed, and then the longest."""
        key = _POSSESSIVE.sub("", tokens[at].key) if "'" in tokens[at].key else tokens[at].key
        if key in self._openings or tokens[at].key in self._openings or _letters(key) in self._prefixes:
            for stop in self._stops(tokens, at):
                if spelling := self._known(tokens[at:stop]):
                    return stop, spelling
        if is_unspaced(key[:1]):
            return self._homophone(tokens, at)
        if self._is_strange(tokens, at) or (follows(tokens, at + 1) and self._is_strange(tokens, at + 1)):
            guesses = [(stop, guess) for stop in self._stops(tokens, at) if (guess := self._guess(tokens, at, stop))]
            same_size = [(stop, guess) for stop, guess in guesses if stop - at == guess.size]  # not "Monroe oh"
            if guesses:
                return (same_size or guesses)[0]
        return at + 1, None

    def _stops(self, tokens: Tokens, at: int) -> Iterator[int]:
        stop = at + 1
        while stop - at < self.longest and follows(tokens, stop):
            stop += 1
        return iter(range(stop, at, -1))

    def _known(self, said: Tokens) -> _Spelling | None:
        keys = " ".join(token.key for token in said)
        bare = _POSSESSIVE.sub("", keys)
        if listed := self._listed.get(keys) or self._listed.get(bare):
            return listed
        spelling = self._by_letters.get(_letters(bare))
        if spelling is None and (whole := self._by_letters.get(_letters(keys))) and _POSSESSIVE.search(whole.text):
            spelling = whole  # "McDonald's"; but "OEM's" is not "OEMs"
        uncased = is_unspaced(keys[:1]) or not self._language.cased
        if spelling is None or uncased or not all(map(self._is_ordinary, bare.split())):
            return spelling
        # Ordinary words: "apple" may be fruit, but "you tube" is "YouTube", and "Open Source" already is a name.
        capitalised = all(token.text[0].isupper() for token in said) and len(said) == spelling.size
        if capitalised and (spelling.size > 1 or not self._has_word_list):
            return spelling
        distinctive = spelling.text[1:] != spelling.text[1:].lower() and " " not in spelling.text
        return spelling if distinctive and not spelling.text.isupper() else None

    def _is_ordinary(self, key: str) -> bool:
        code = self._language.code
        return is_ordinary(key, code) or all(is_ordinary(part, code) for part in key.split("-"))

    def _is_strange(self, tokens: Tokens, at: int) -> bool:
        """Whether the token may be a misspelt name. Without a list of ordinary words, only a capital shows it."""
        token = tokens[at]
        if not token.key[0].isalpha() or is_unspaced(token.key[0]):
            return False
        if token.text.islower() and is_inflected(token.key, self._language.code):
            return False
        if self._has_word_list:
            return not self._is_ordinary(token.key) and not self._is_ordinary(_POSSESSIVE.sub("", token.key))
        named = token.text[0].isupper() and not opens_sentence(tokens, at) and not self._language.capital_nouns
        return named or not self._language.cased

    def _guess(self, tokens: Tokens, at: int, stop: int) -> _Spelling | None:
        said = tokens[at:stop]
        if not any(self._is_strange(tokens, place) for place in range(at, stop)):
            return None
        function_words = self._language.function_words
        if said[0].key in function_words or said[-1].key in function_words:
            return None
        if len(said) > 1 and any(_letters(token.key) in self._by_letters for token in said):
            return None
        letters = _letters(_POSSESSIVE.sub("", "".join(token.key for token in said)))
        if letters not in self._guesses:
            self._guesses[letters] = self._nearest(letters)
        spelling = self._guesses[letters]
        if spelling is None or len(said) > spelling.size + 1:
            return None
        if self._may_be_another_name(tokens, at, stop, spelling):
            return None
        # A word without a capital may be an ordinary one that is too rare to be listed: "manor" is not "Monro".
        small = self._language.cased and all(token.text.islower() for token in said)
        return None if small and _distance(letters, spelling.letters) > len(letters) // 5 else spelling

    def _may_be_another_name(self, tokens: Tokens, at: int, stop: int, spelling: _Spelling) -> bool:
        """A real name gives way only to one that is said alike: "Monroe" to "Monro", but not "Pedro" to "Petro"."""
        names = known_names(self._language.code)
        heard = [_letters(_POSSESSIVE.sub("", token.key)) for token in tokens[at:stop]]
        misheard = [part for part in heard if part not in spelling.letters] or heard
        if self._has_word_list and names.isdisjoint(misheard):
            return False
        is_full_name = spelling.size == 1 and self._follows_name(tokens, at)  # "Marilyn Monroe"
        return is_full_name or _levelled("".join(heard)) != _levelled(spelling.letters)

    def _follows_name(self, tokens: Tokens, at: int) -> bool:
        if not follows(tokens, at):
            return False
        before = tokens[at - 1].text
        return before.istitle() and self._is_strange(tokens, at - 1) and not is_abbreviation(before.removesuffix("."))

    def _nearest(self, letters: str) -> _Spelling | None:
        """The one entry that sounds the same and is spelt alike, or that is long and a letter away."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        if len(letters) < _SHORTEST_GUESS or not letters.isalpha():
            return None
        near = {
            spelling
            for spelling in self._by_sound.get(_sound(letters), ())
            if _distance(letters, spelling.letters) <= _MOST_RESPELT * max(len(letters), len(spelling.letters))
        }
        close = process.extract(letters, self._long, scorer=OSA.distance, score_cutoff=1)
        near |= {self._by_letters[other] for other, _, _ in close}
        near = {spelling for spelling in near if self._is_same_name(letters, spelling.letters)}
        return near.pop() if len(near) == 1 else None

    def _is_same_name(self, letters: str, right: str) -> bool:
        shorter, longer = sorted((letters, right), key=len)
        if len(right) < _SHORTEST_GUESS or (longer.startswith(shorter) and _ENDINGS.fullmatch(longer[len(shorter) :])):
            return False
        other_vowel = letters[-1] != right[-1] and {letters[-1], right[-1]} <= set("aeo")
        if other_vowel and not letters.endswith(right[-1] + "e"):
            return False  # Paulo and Paula
        if len(right) >= _SHORTEST_BY_SPELLING:
            return True
        code = self._language.code
        return len(syllabify(letters, code).parts) == len(syllabify(right, code).parts)

    def _homophone(self, tokens: Tokens, at: int) -> tuple[int, _Spelling | None]:
        """Characters with the same pinyin, unless the dictionary reads them as ordinary words."""
        if self._language.segmented and _sound(tokens[at].key) in self._first_sounds:
            for stop in self._stops(tokens, at):
                said = "".join(token.key for token in tokens[at:stop])
                alike = self._by_sound.get(_sound(said), []) if stop - at > 1 else []
                if len(alike) == 1 and _is_han_name(tokens, at, stop, alike[0].letters):
                    return stop, alike[0]
        return at + 1, None


def _levelled(letters: str) -> str:
    for spelling, sound in _SAME_SOUNDS:
        letters = re.sub(spelling, sound, letters)
    return letters


def _distance(one: str, other: str) -> int:
    from rapidfuzz.distance import OSA

    return OSA.distance(one, other)


def _is_han_name(tokens: Tokens, at: int, stop: int, right: str) -> bool:
    from earmark.linear.tagger import mandarin_words

    first = max(at - 4, 0)
    cut = mandarin_words([token.key for token in tokens[first : stop + 4]])
    inside = cut.owner[at - first : stop - first].tolist()
    whole = cut.closes[stop - first - 1] and (at == first or cut.closes[at - first - 1])
    named = any(cut.tags[word].startswith(_NAME_TAGS) for word in inside)
    shared = sum(token.key == character for token, character in zip(tokens[at:stop], right, strict=False))
    if named:
        return bool(whole or shared)
    return bool(whole) and len(set(inside)) > 1 and shared >= 2  # the dictionary could make no word of them


@lru_cache(maxsize=1 << 16)
def _letters(keys: str) -> str:
    """Without accents, spaces and hyphens. The signs of "C++" and "C#" stay."""
    letters = re.sub(r"[\s.'-]", "", keys)
    return letters if is_unspaced(letters[:1]) else plain_letters(letters)


@lru_cache(maxsize=1 << 16)
def _sound(letters: str) -> str:
    """Toneless pinyin, or else the Metaphone code."""
    if is_unspaced(letters[:1]):
        from pypinyin import lazy_pinyin

        return " ".join(lazy_pinyin(list(letters)))
    from jellyfish import metaphone

    return _DOUBLED.sub(r"\1", metaphone(letters)) or letters


@lru_cache(maxsize=8)
def respeller_for(glossary: Glossary, language: Language) -> Respeller:
    return Respeller(glossary, language)
