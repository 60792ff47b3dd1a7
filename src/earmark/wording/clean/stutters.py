"""Words and phrases that were begun again: "I, I think", "in the, in the end"."""

import re

from earmark.languages import Language
from earmark.languages.language import Words
from earmark.languages.ordinary import is_ordinary
from earmark.wording.clean.fragments import BREAKS
from earmark.wording.clean.gaps import without
from earmark.wording.clean.habits import binding_words, habits_of
from earmark.wording.draft import Token, Tokens, follows, key_at, key_before, opens_sentence
from earmark.wording.figures import is_numeral

_LONGEST_REPEAT = 4  # words
_CLAUSE = 6  # words to look back for the one that opened it
_ECHO = 4  # likewise, before a noun or a verb
_DASHES = (" -", " --", " —", *BREAKS)
_WITHIN_STUTTER = ("", ",", "...", "…", *_DASHES)

# Mandarin doubles many words on purpose (看看, 研究研究), so only these count as stuttered. A pronoun must open
# its clause, or it may be the object of the last: 告诉他他可以.
_HAN_STUTTER = re.compile(
    r"(这个|那个|就是|然后|因为|所以|但是|如果|其实|可能|我觉得|已经|还有)，?(?=\1)"
    r"|(?:^|(?<=[，。？！那我你他她它这就])|(?<=所以|但是|然后|因为|就是|其实|如果))(我们|你们|他们|[我你他她它这那就])，?(?=\2)"
)


def without_han_stutters(tokens: list[Token]) -> list[Token]:
    parts = [(token.key if len(token.key) == 1 else "#") + token.mark for token in tokens]
    owners = [at for at, part in enumerate(parts) for _ in part]
    found = _HAN_STUTTER.finditer("".join(parts))
    return without(tokens, {at for each in found for at in owners[each.start() : each.end()]})


def without_stutters(tokens: list[Token], language: Language) -> list[Token]:
    judge = _Judge(tokens, language)
    stems = [token.key.partition("'")[0] for token in tokens]
    hidden: set[int] = set()
    for at, stem in enumerate(stems):
        ahead = stems[at + 1 : at + 1 + _LONGEST_REPEAT]
        if stem in ahead and at not in hidden:
            sizes = (size for size, other in enumerate(ahead, 1) if other == stem and judge.is_stutter(at, size))
            hidden.update(range(at, at + next(sizes, 0)))
    binding = binding_words(language)
    return without(tokens, hidden, lambda last, *_: bool(last.mark) and last.key not in binding)


class _Judge:
    def __init__(self, tokens: Tokens, language: Language) -> None:
        self.tokens, self.language, self.habits = tokens, language, habits_of(language)

    def is_stutter(self, at: int, size: int) -> bool:
        """Whether so many words from this one on are a false start of those that follow."""
        said, again = self.tokens[at : at + size], self.tokens[at + size : at + 2 * size]
        if not self._repeats(said, again) or not self._runs_on(said, again):
            return False
        named = [*again, said[0]] if follows(self.tokens, at) else again  # "Bora Bora", "vitamin A a day"
        if any(token.text[0].isupper() and token.key not in self.language.always_capital for token in named):
            return False
        if said[-1].mark == "-":
            return said[-1].key.isalpha()
        return self._is_stuttered_word(at) if size == 1 else self._is_stuttered_phrase(at, size)

    def _repeats(self, said: Tokens, again: Tokens) -> bool:
        """The last word may come back with an ending: "we, we're"."""
        if len(again) < len(said) or any(one.key != other.key for one, other in zip(said[:-1], again, strict=False)):
            return False
        last = said[-1].key
        contracted = last in self.habits.subjects and again[-1].key.startswith(last + "'")
        return last == again[-1].key or (contracted and said[-1].mark not in _DASHES)

    @staticmethod
    def _runs_on(said: Tokens, again: Tokens) -> bool:
        if said[-1].mark not in _WITHIN_STUTTER or any(token.mark not in ("", ",") for token in said[:-1]):
            return False
        return not any(token.lead or token.paused for token in (*said[1:], *again))

    def _is_stuttered_word(self, at: int) -> bool:
        tokens, language, habits = self.tokens, self.language, self.habits
        key, before, following = tokens[at].key, key_before(tokens, at), key_at(tokens, at + 2)
        if key in habits.meant_twice or key in language.fillers or tokens[at + 1].ends_sentence:
            return False
        parted = bool(tokens[at].mark)
        if key not in language.function_words:
            return bool(following) and self._is_stuttered_content(at, parted)
        after_content = bool(before) and before not in language.function_words
        if key in habits.objects:  # "if you drop it, it breaks"
            may_be_object = after_content or before in language.prepositions or before in habits.before_objects
            return not may_be_object or (key in habits.pointers and not parted)
        if key in language.prepositions:  # "log in in the morning", "what we rely on, on the whole"
            is_particle = key in habits.particles and before in habits.phrasal
            is_stranded = following in habits.set_phrases or self._follows_any(at, habits.relatives, _CLAUSE)
            return not (is_particle or is_stranded)
        if key in language.auxiliaries:  # "what it is is", "the question is, is it"; "Tenho, tenho sim" answers
            asks = after_content and parted and (following in habits.subjects or following == "that")
            answers = language.noun_first and parted and not before
            echoing = habits.subordinators | habits.negations  # "não tem, tem sim"
            ends_clause = self._follows_any(at, habits.relatives, _CLAUSE) or self._follows_any(at, echoing, 2)
            return not (asks or answers or ends_clause)
        if key in habits.emphatic:  # "so, so good", but "so, so we left"
            opens_clause = following in habits.subjects or following in language.determiners
            return opens_clause or (bool(following) and opens_sentence(tokens, at))
        return True

    def _is_stuttered_content(self, at: int, parted: bool) -> bool:
        """Not emphasis ("a big, big deal"), a year ("twenty twenty"), or an echo ("momentum, momentum that lasts")."""
        from earmark.linear.tagger import tag

        key, code = self.tokens[at].key, self.language.code
        if len(key) < 3 or not is_ordinary(key, code) or is_numeral(key, code):
            return False
        echoing = self.habits.negations | self.habits.subordinators  # "those who know, know"
        if parted and (self.tokens[at].mark != "," or self._follows_any(at, echoing, _ECHO)):
            return False
        left = [token.key for token in self.tokens[max(at - 2, 0) : at]]
        right = [token.key for token in self.tokens[at + 1 : at + 4]]
        own, following = tag(left + right, code)[len(left) : len(left) + 2]
        if own in ("ADJ", "ADV", "INTJ"):
            return not follows(self.tokens, at) and following in ("NOUN", "ADP")  # "Good, good question"
        if not parted or own == "VERB" or not follows(self.tokens, at):
            return True
        ends_phrase = key_before(self.tokens, at) in self.language.prepositions  # "about data, data protection"
        return following == "NOUN" and not ends_phrase

    def _is_stuttered_phrase(self, at: int, size: int) -> bool:
        """A false start goes on the second time. "Thank you, thank you" and "on and on and on" are meant."""
        tokens, language, habits = self.tokens, self.language, self.habits
        first, last = tokens[at].key, tokens[at + size - 1].key
        before, following = key_before(tokens, at), key_at(tokens, at + 2 * size)
        goes_on = following or last in language.determiners
        if not goes_on or first not in language.function_words or first in habits.meant_twice - {"that"}:
            return False
        joins = language.conjunctions | language.prepositions
        if (following == first and last in joins) or (before == last and first in joins):
            return False
        if last in language.determiners or last in joins:
            return True
        may_be_object = first in habits.objects | {"that"} and bool(before) and before not in language.conjunctions
        if may_be_object or self._follows_any(at, habits.subordinators | habits.negations, 1):
            return False
        return first in habits.subjects or last in language.function_words

    def _follows_any(self, at: int, openers: Words, reach: int) -> bool:
        """Whether a clause that may be ending here was opened by one of these, at most so many words ago."""
        for place in range(at, max(at - reach, 0), -1):
            if not follows(self.tokens, place):
                return False
            if self.tokens[place - 1].key in openers:
                return True
        return False
