"""The clean read: fillers, cut-off words and stutters go, with their commas, and capitals follow.

A repeat loses its earlier copies, so whatever was said is still said once. When in doubt, a word stays.
"""

import re
from collections.abc import Callable, Iterator

from earmark.languages import Language
from earmark.wording.draft import COMMAS, Token, Tokens, capitalized, follows, key_at, key_before, opens_sentence
from earmark.wording.habits import HABITS, Habits
from earmark.wording.ordinary import is_ordinary

_LONGEST_REPEAT = 4  # words
_BREAKS = ("-", "--", "—", "–")  # after a word that was cut off
_WITHIN_STUTTER = ("", ",", "...", "…", " -", " --", " —", *_BREAKS)
_PAUSE_SIGNS = re.compile(r"^(?:[,，、]|\.{2,}|…+| ?[-—–]+)")
_DRAWN_OUT = re.compile(r"(.)\1+")
_STAMMER = re.compile(r"((?:\w{1,3}-)+)(\w[\w']*)")  # "I-I", "th-th-the"
_OPENING_QUOTES = "\"'“‘«「『(（"

# Mandarin doubles many words on purpose (看看, 研究研究), so only those that are listed count as stuttered.
_HAN_STUTTER = re.compile(
    r"(这个|那个|就是|然后|因为|所以|但是|如果|其实|可能|我觉得|已经|还有)，?(?=\1)"
    r"|(?:^|(?<=[，。？！])|(?<=所以|但是|然后|因为|就是|其实|如果)|(?<=[那我你他她它这就]))"
    r"(我们|你们|他们|[我你他她它这那就])，?(?=\2)"
)
_HAN_ALWAYS_FILLERS = re.compile("呃(?!逆)|嗯(?![哼嗯])")  # the others are also parts of words: 金额, 唔该, 好哦


def clean_read(tokens: list[Token], language: Language, *, asked: bool = False) -> list[Token]:
    """`asked`: the words before these were a question, so a murmur may be its answer."""
    reader = _Reader(language, HABITS.get(language.code, Habits()))
    tokens = reader.without_fillers(tokens, asked)
    if language.segmented:
        return _without(tokens, set(_han_stutters(tokens)), _keep_first_comma)
    if language.code not in HABITS:
        return tokens
    tokens = _without(tokens, set(reader.cut_off(tokens)), _keep_first_comma)
    return _without(tokens, set(reader.stutters(tokens)), reader.parts_a_clause)


def _keep_first_comma(tokens: Tokens, before: int, after: int) -> bool:
    return True


def _without(tokens: list[Token], hidden: set[int], keeps_comma: Callable[[Tokens, int, int], bool]) -> list[Token]:
    """The other tokens. Each hidden stretch leaves its capital, quotes and closing mark to its neighbours."""
    if not hidden:
        return tokens
    for first in sorted(at for at in hidden if at - 1 not in hidden):
        stop = first + 1
        while stop in hidden:
            stop += 1
        _close_gap(tokens, first, stop, keeps_comma)
    return [token for at, token in enumerate(tokens) if at not in hidden]


def _close_gap(tokens: Tokens, first: int, stop: int, keeps_comma: Callable[[Tokens, int, int], bool]) -> None:
    gone = tokens[first:stop]
    opening = opens_sentence(tokens, first)
    closing = "".join(_PAUSE_SIGNS.sub("", token.mark) for token in gone)
    if stop < len(tokens):
        after = tokens[stop]
        if not closing:
            after.lead = "".join(token.lead for token in gone) + after.lead
        after.paused = after.paused or any(token.paused for token in gone)
        if (opening or gone[0].lead) and gone[0].text[0].isupper():
            after.text = capitalized(after.text)
    if opening:
        return
    before = tokens[first - 1]
    if closing:
        before.mark = before.mark.rstrip(COMMAS) + closing
    elif stop == len(tokens):
        before.mark = before.mark.rstrip(COMMAS) + gone[-1].mark if before.mark in COMMAS else before.mark
    elif before.mark in COMMAS and (before.mark or gone[-1].mark in tuple(COMMAS)):
        wanted = keeps_comma(tokens, first - 1, stop)
        was_own = keeps_comma is not _keep_first_comma or before.mark
        before.mark = (before.mark or gone[-1].mark) if wanted and was_own else ""


def _han_stutters(tokens: Tokens) -> Iterator[int]:
    owners: list[int] = []
    text: list[str] = []
    for at, token in enumerate(tokens):
        spelt = (token.key if len(token.key) == 1 else "x") + token.mark
        text.append(spelt)
        owners += [at] * len(spelt)
    for found in _HAN_STUTTER.finditer("".join(text)):
        yield from owners[found.start() : found.end()]


class _Reader:
    def __init__(self, language: Language, habits: Habits) -> None:
        self.language = language
        self.habits = habits
        self.fillers = language.fillers - habits.answers
        self.binding = language.determiners | language.prepositions | language.conjunctions | language.auxiliaries

    # Fillers

    def without_fillers(self, tokens: list[Token], asked: bool) -> list[Token]:
        sounds = {key for key in {token.key for token in tokens} if self._sounds_like_filler(key)}
        hidden = {at for at, token in enumerate(tokens) if token.key in sounds and self._is_filler(tokens, at, asked)}
        return _without(tokens, hidden, self._keeps_comma)

    def _sounds_like_filler(self, key: str) -> bool:
        """Drawn out too: "ummm", "uhh". Not "err"."""
        if key in self.fillers:
            return True
        return key[-1:] in "hm" and len(key) > 2 and (key[:-1] + key[-1]).rstrip(key[-1]) + key[-1] in self.fillers

    def _is_filler(self, tokens: Tokens, at: int, asked: bool) -> bool:
        token = tokens[at]
        opening = opens_sentence(tokens, at)
        if token.lead[-1:] in tuple(_OPENING_QUOTES) and token.mark.strip(COMMAS):
            return False  # it is quoted: she said "um"
        if "?" in token.mark and (opening or token.key == "eh"):
            return False  # "Hmm?", "good, eh?"
        if token.key in ("mm", "嗯") and opening:
            after_question = tokens[at - 1].mark.endswith(("?", "？")) if at else asked
            if after_question or len(tokens) == 1:
                return False
        if self.language.segmented:
            following = key_at(tokens, at + 1)
            set_off = not follows(tokens, at) and not following
            return set_off or (
                bool(_HAN_ALWAYS_FILLERS.match(token.key + following)) and key_before(tokens, at) != "嗯"
            )
        return not (self._is_name(tokens, at) or self._is_half_an_answer(tokens, at))

    def _is_name(self, tokens: Tokens, at: int) -> bool:
        """As in "the ER", "5 mm" and "Mr. Um"."""
        token = tokens[at]
        before = key_before(tokens, at)
        if token.text.isupper() and not (
            tokens[at - 1].text.isupper() and tokens[(at + 1) % len(tokens)].text.isupper()
        ):
            return True
        if token.key == "mm":
            return bool(before) and before not in self.language.function_words
        return bool(before) and tokens[at - 1].text.endswith(".") and token.text[0].isupper()

    def _is_half_an_answer(self, tokens: Tokens, at: int) -> bool:
        """As in "uh huh" and "mm hmm". "Uh uh" means no only where it is all that is said."""
        for first in (at - 1, at):
            if first >= 0 and follows(tokens, first + 1):
                one, other = tokens[first], tokens[first + 1]
                if f"{one.key}-{other.key}" in self.habits.answers:
                    return one.key != other.key or (opens_sentence(tokens, first) and other.ends_sentence)
        return False

    def _keeps_comma(self, tokens: Tokens, before: int, after: int) -> bool:
        """Whether a comma would stand between two words had there been no filler."""
        language, habits = self.language, self.habits
        last, following = tokens[before].key, tokens[after].key
        if language.segmented or language.code not in HABITS:
            return bool(tokens[before].mark) and last not in self.binding
        if last in habits.openers and not follows(tokens, before):
            return True
        if last in self.binding or (last in habits.subjects and following not in habits.subjects):
            return False
        if following in habits.subjects or following in language.conjunctions or following in language.question_words:
            return True
        if following in language.prepositions or following in language.auxiliaries:
            return False
        return _is_list(tokens, before, after, language)

    def parts_a_clause(self, tokens: Tokens, before: int, after: int) -> bool:
        """Whether the comma before a stutter would have stood without it."""
        return bool(tokens[before].mark) and tokens[before].key not in self.binding

    # Words that were cut off

    def cut_off(self, tokens: Tokens) -> Iterator[int]:
        for at, token in enumerate(tokens):
            if "-" in token.key:
                self._mend_stammer(token)
            elif token.mark in _BREAKS:
                if self._is_broken(tokens, at):
                    yield at
            elif len(token.key) == 1 and token.key not in self.language.function_words and token.text.islower():
                yield from self._stray_letter(tokens, at)

    def _mend_stammer(self, token: Token) -> None:
        """Not "re-read", "so-so" or "t-test"."""
        found = _STAMMER.fullmatch(token.text.replace("’", "'"))
        if not found:
            return
        starts, key = found[1].lower().split("-")[:-1], found[2].lower()
        if not all(key.startswith(start) for start in starts) or key in self.habits.meant_twice or key == "so":
            return
        if key in self.language.function_words - self.language.fillers or (len(starts) > 1 and key not in starts):
            text = token.text[found.end(1) :]
            token.text, token.key = capitalized(text) if token.text[0].isupper() else text, key

    def _is_broken(self, tokens: Tokens, at: int) -> bool:
        """Not "pre- and post-war", nor a whole word before a dash."""
        token = tokens[at]
        if at + 1 == len(tokens) or not tokens[at + 1].space or not token.key.isalpha():
            return False
        following = tokens[at + 1].key
        if following.startswith(token.key) and following != token.key:
            return token.mark == "-" or not is_ordinary(token.key, self.language.code)
        if token.mark != "-" or following in self.language.conjunctions or following in ("to", "a"):
            return False
        is_word = is_ordinary(token.key, self.language.code) and token.key not in self.fillers
        is_name = token.text[0].isupper() and len(token.key) > 2
        return not (is_word or is_name or token.key in ("non", "un", "anti", "pre", "post", "ex", "pré", "pós"))

    def _stray_letter(self, tokens: Tokens, at: int) -> Iterator[int]:
        """As in "many b buttons" and "may h maybe". Not a spelt word, nor "plan b because"."""
        token = tokens[at]
        if at + 1 == len(tokens) or token.mark not in ("", ",") or token.lead or not token.key.isalpha():
            return
        before, following = key_before(tokens, at), tokens[at + 1].key
        spelling = len(before) == 1 and before not in self.language.function_words
        if spelling or len(following) == 1 or before in self.habits.naming:
            return
        if len(before) > 1 and following.startswith(before) and following != before and not tokens[at - 1].lead:
            yield from (at - 1, at)
        elif following.startswith(token.key) and token.key not in ("x", "e"):
            yield at

    # Stutters

    def stutters(self, tokens: Tokens) -> Iterator[int]:
        keys = [token.key for token in tokens]
        stems = [key.partition("'")[0] for key in keys]
        for at, stem in enumerate(stems):
            ahead = stems[at + 1 : at + 1 + _LONGEST_REPEAT]
            if stem not in ahead:
                continue
            for size in range(1, len(ahead) + 1):
                if ahead[size - 1] == stem and self._repeats(keys, at, size) and self._is_stutter(tokens, at, size):
                    yield from range(at, at + size)
                    break

    def _repeats(self, keys: list[str], at: int, size: int) -> bool:
        """The last word may come back with an ending: "we, we're"."""
        said, again = keys[at : at + size], keys[at + size : at + 2 * size]
        if len(again) < size or said[:-1] != again[:-1]:
            return False
        return said[-1] == again[-1] or (said[-1] in self.habits.subjects and again[-1].startswith(said[-1] + "'"))

    def _is_stutter(self, tokens: Tokens, at: int, size: int) -> bool:
        said, again = tokens[at : at + size], tokens[at + size : at + 2 * size]
        if said[-1].mark not in _WITHIN_STUTTER or any(token.mark not in ("", ",") for token in said[:-1]):
            return False
        if any(token.lead or token.paused for token in (*said[1:], *again)):
            return False
        if any(token.text[0].isupper() and token.key not in self.language.always_capital for token in again):
            return False  # "vitamin A a day" is safe too, since it has no capital to lose
        if said[-1].mark == "-":
            return said[-1].key.isalpha()
        if said[0].text[0].isupper() and follows(tokens, at) and said[0].key not in self.language.always_capital:
            return False
        return self._is_stuttered_word(tokens, at) if size == 1 else self._is_stuttered_phrase(tokens, at, size)

    def _is_stuttered_word(self, tokens: Tokens, at: int) -> bool:
        language, habits = self.language, self.habits
        key, before = tokens[at].key, key_before(tokens, at)
        if key in habits.meant_twice or key in language.fillers or tokens[at + 1].ends_sentence:
            return False
        if key not in language.function_words:
            return False
        if key in habits.objects:
            return not before or before in self.language.conjunctions or before in ("that", "think", key)
        if key in habits.particles:
            return before not in habits.phrasal - {"and"} or key == "of"
        if key in language.auxiliaries:  # "what it is is", "we do do that", "those who can, can"
            return key not in ("do", "does") and not self._in_subordinate_clause(tokens, at, reach=6)
        return key != "so" or not before  # "so, so good"

    def _is_stuttered_phrase(self, tokens: Tokens, at: int, size: int) -> bool:
        """A false start, which goes on the second time. "Thank you, thank you" and "on and on and on" are meant."""
        language, habits = self.language, self.habits
        first, last = tokens[at].key, tokens[at + size - 1].key
        following = key_at(tokens, at + 2 * size)
        if not following or first not in language.function_words or first in habits.meant_twice - {"that"}:
            return False
        joins = language.conjunctions | language.prepositions
        if (following == first and last in joins) or (key_before(tokens, at) == last and first in joins):
            return False
        if last in language.determiners or last in joins:
            return True
        if self._in_subordinate_clause(tokens, at, reach=1):
            return False
        if first in habits.objects and follows(tokens, at) and key_before(tokens, at) not in language.conjunctions:
            return False
        return first in habits.subjects or last in language.function_words

    def _in_subordinate_clause(self, tokens: Tokens, at: int, reach: int) -> bool:
        for place in range(at, max(at - reach, 0), -1):
            if not follows(tokens, place):
                return False
            if tokens[place - 1].key in self.habits.subordinators:
                return True
        return False


def _is_list(tokens: Tokens, before: int, after: int, language: Language) -> bool:
    """Whether two words on either side of a filler are apart by their parts of speech: "apples, uh, pears"."""
    from earmark.linear.tagger import tag

    left = [token.key for token in tokens[max(before - 2, 0) : before + 1]]
    right = [token.key for token in tokens[after : after + 3]]
    tags = tag(left + right, language.code)
    last, following = tags[len(left) - 1], tags[len(left)]
    return last == following != "VERB" or (last in ("NOUN", "PROPN", "NUM") and following not in ("VERB", "PART"))
