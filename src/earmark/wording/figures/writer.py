"""What English and Portuguese figures have in common: amounts with their units, ranges, and what stays a word."""

import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import ClassVar, NamedTuple

from earmark.languages import Language
from earmark.languages.language import Words
from earmark.languages.tokens import capitalized
from earmark.wording.draft import Token, Tokens, follows, key_at, key_before, merged, opens_sentence
from earmark.wording.figures.numbers import Number, Numerals

_LEAST_DIGIT_RUN = 5  # fewer digits said one by one are as likely to be a count or a guess
_COUNTING = "0123456789876543210"
_LONGEST_UNIT = 3  # words
_WIDEST_RANGE = 20  # times its low end
_YEAR = re.compile(r"(?:19|20)[0-9]{2}")
YEARS = range(1500, 2100)


class Figure(NamedTuple):
    text: str | None  # None where the words are to stay as they are
    stop: int


class Unit(NamedTuple):
    pattern: str  # "{}%"
    stop: int


Rule = Callable[[int], Figure | None]


class FigureWriter:
    """Writes the figures among one speaker's tokens. A language adds its tables, and rules of its own."""

    language: ClassVar[Language]
    numerals: Numerals
    starters: ClassVar[Words]  # besides numerals and digits, the keys at which a rule may start
    least_in_digits: ClassVar[int]  # a smaller count is written as a word
    count_words: ClassVar[Mapping[str, str]]  # by digit
    units: ClassVar[Mapping[str, str]]  # patterns, by the keys that are said after the number
    signs: ClassVar[tuple[str, ...]]  # of currencies, before digits
    measures: ClassVar[Words]  # stay words, and take digits before them
    counted: ClassVar[Words]  # after a number, these show that it is no year or time
    labels: ClassVar[Words]  # "page 3"
    links: ClassVar[Words]  # between the ends of a range
    between: ClassVar[str]
    vague: ClassVar[Words]  # "a few hundred"
    fractions: ClassVar[Words]  # a number before one stays a word: "twenty thirds", "ten past five"

    def __init__(self, tokens: Tokens, tag: str) -> None:
        self.tokens = tokens
        self._after_year = -1  # the place after the last year that was written

    def rules(self) -> Sequence[Rule]:
        """Tried in order at each token that may start a figure."""
        raise NotImplementedError

    def plain(self, at: int, number: Number) -> str:
        """A number in digits that has no unit."""
        return self.amount(number)

    def amount(self, number: Number) -> str:
        return f"{self.numerals.digits(number.amount)} {number.scale}".rstrip()

    def scale_for(self, number: Number, scale: str) -> str:
        """The form of "million" or the like that agrees with the number."""
        return scale

    def write(self) -> list[Token]:
        tokens, rules = self.tokens, self.rules()
        keys = {key for key in {token.key for token in tokens} if self.may_start(key)}
        result: list[Token] = []
        done = 0
        for at in [at for at, token in enumerate(tokens) if token.key in keys and not token.settled]:
            figure = next(filter(None, (rule(at) for rule in rules)), None) if at >= done else None
            if figure is None:
                continue
            result += tokens[done:at]
            if figure.text is None:
                result += tokens[at : figure.stop]
            else:
                _append(result, merged(tokens[at : figure.stop], figure.text))
            done = figure.stop
            if _YEAR.fullmatch(result[-1].text):
                self._after_year = done
        return result + list(tokens[done:])

    @classmethod
    def may_start(cls, key: str) -> bool:
        if key in cls.starters or key.partition("-")[0] in cls.numerals.small:
            return True
        return not key.isalpha() and any(map(str.isdigit, key))

    # What follows a number

    def key(self, at: int) -> str:
        return key_at(self.tokens, at)

    def number(self, at: int) -> Number | None:
        """The number that follows straight on at this place."""
        return self.numerals.read(self.tokens, at) if follows(self.tokens, at) else None

    def whole(self, at: int, least: int, most: int) -> Number | None:
        """A whole number within limits, at this token."""
        number = self.numerals.read(self.tokens, at)
        return number if number and number.whole is not None and least <= number.whole <= most else None

    def unit(self, at: int) -> Unit | None:
        keys = [self.key(at + step) for step in range(_LONGEST_UNIT)]
        for count in range(_LONGEST_UNIT, 0, -1):
            if all(keys[:count]) and (pattern := self.units.get(" ".join(keys[:count]))):
                return Unit(pattern, at + count)
        return None

    def is_measured(self, at: int) -> bool:
        """Whether what stands here makes a quantity of the number before it."""
        key = self.key(at)
        return key in self.measures or key in self.numerals.scales or self.unit(at) is not None

    def is_counted(self, at: int) -> bool:
        key = self.key(at)
        return key in self.counted or key in self.numerals.multipliers or self.is_measured(at)

    def follows_year(self, at: int) -> bool:
        """Whether a range that opened with a year ends at this token."""
        return key_before(self.tokens, at) in self.links and self._after_year == at - 1

    def is_beside_year(self, at: int, number: Number) -> bool:
        """Whether it is one end of a range whose other end is a year."""
        if self.follows_year(at):
            return True
        other = self.number(number.stop + 1) if self.key(number.stop) in self.links else None
        return other is not None and other.whole in range(2001, 2100)

    # Rules

    def digit_string(self, at: int) -> Figure | None:
        """A telephone number or a code. Counting aloud stays in words."""
        key = self.tokens[at].key
        first = 0 if key in self.numerals.zeros else self.numerals.value_of(key)
        if first is None or first > 9:
            return None
        digits = str(first) + self.numerals.digit_run(self.tokens, at + 1)
        stop = at + len(digits)
        may_exclaim = not self.numerals.is_numeral(key)  # "oh"
        if len(digits) < (_LEAST_DIGIT_RUN if may_exclaim else 3) or self.is_counted(stop):
            return None
        is_code = (len(digits) >= _LEAST_DIGIT_RUN or "0" in digits) and digits not in _COUNTING
        return Figure(digits if is_code else None, stop)

    def signed(self, at: int) -> Figure | None:
        """Digits that came with their currency's sign: "$5 million" is one figure."""
        text = self.tokens[at].text
        sign = next((sign for sign in self.signs if text.startswith(sign)), None)
        if sign is None:
            return None
        number = self.number(at + 1) if text == sign else self.numerals.from_digits(text[len(sign) :], at + 1)
        if number is None:
            return None
        number = self.numerals.with_scale(self.tokens, number) if text != sign else number
        pattern = next((each for each in self.units.values() if each.startswith(sign)), sign + "{}")
        unit = self.unit(number.stop)
        said_too = unit is not None and unit.pattern == pattern  # "$5 million dollars"
        return Figure(pattern.format(self.amount(number)), unit.stop if unit and said_too else number.stop)

    def quantity(self, at: int) -> Figure | None:
        number = self.numerals.read(self.tokens, at)
        if number is None:
            return None
        if not number.written and self._is_vague(at, number):
            return Figure(None, self._after_numerals(at))
        return self._range(at, number) or self.measured(at, number) or self._bare(at, number)

    def measured(self, at: int, number: Number) -> Figure | None:
        if unit := self.unit(number.stop):
            return Figure(unit.pattern.format(self.amount(number)), unit.stop)
        return Figure(self.amount(number), number.stop) if self.key(number.stop) in self.measures else None

    def _is_vague(self, at: int, number: Number) -> bool:
        """As in "a few hundred", "hundred" alone and "twenty thirds"."""
        key = self.tokens[at].key
        if key in self.numerals.multipliers:
            return number.stop == at + 1 or key_before(self.tokens, at) in self.vague
        following = self.key(number.stop)
        return following in self.fractions or following in self.numerals.multipliers

    def _after_numerals(self, at: int) -> int:
        """The end of all that may belong to the number at this place."""
        numerals = self.numerals
        stop = at + 1
        while True:
            step = int(self.key(stop) in numerals.points or self.key(stop) in numerals.zeros)
            key = self.key(stop + step)
            if not (numerals.is_numeral(key) or key in numerals.scales):
                return stop
            stop += step + 1

    def _range(self, at: int, low: Number) -> Figure | None:
        """The low end of "five to ten percent", which is written as the high end is."""
        tokens = self.tokens
        link = self.key(low.stop)
        listed = tokens[low.stop - 1].mark == "," and low.stop < len(tokens)
        high_at = low.stop + (link in self.links)
        if not (listed or follows(tokens, high_at)) or low.scale:
            return None
        high = self.numerals.read(tokens, high_at)
        if high is None or low.amount >= high.amount:
            return None
        if not low.written and self._shares_multiplier(low, high, high_at):
            return Figure(None, high.stop)  # "two or three hundred" is not "2 or 300"
        if not self._is_range(at, link) or high.amount > _WIDEST_RANGE * max(low.amount, Decimal(1)):
            return None
        is_year = low.whole in YEARS
        unit = self.unit(high.stop)
        if unit and not unit.pattern[-1].isalpha() and not is_year:  # a sign, which stands at both ends
            scaled = low._replace(scale=self.scale_for(low, high.scale))  # "$5 to $10 million" would start at $5
            return Figure(unit.pattern.format(self.amount(scaled)), low.stop)
        if low.written or is_year:
            return Figure(None, low.stop) if low.written else None
        in_digits = high.whole is None or high.whole >= self.least_in_digits or self.is_measured(high.stop)
        return Figure(self.amount(low), low.stop) if in_digits else None

    def _is_range(self, at: int, link: str) -> bool:
        if link == self.numerals.joiner:
            return key_before(self.tokens, at) == self.between
        return link in self.links

    def _shares_multiplier(self, low: Number, high: Number, high_at: int) -> bool:
        said = [token.key for token in self.tokens[high_at : high.stop] if token.key not in self.numerals.scales]
        if len(said) < 2 or said[-1] not in self.numerals.multipliers:
            return False
        multiplier = max(self.numerals.value_of(key) or 1 for key in said if key in self.numerals.multipliers)
        return low.amount * multiplier < high.amount

    def _bare(self, at: int, number: Number) -> Figure | None:
        tokens = self.tokens
        if number.written:
            return self._rewritten(at, number)
        if self._is_pair(number) or self._is_version(number):
            return Figure(None, self._after_numerals(at))
        labelled = key_before(tokens, at) in self.labels and (number.amount != 1 or not self.key(number.stop))
        if tokens[at].text.istitle() and follows(tokens, at) and not labelled and number.amount < 1000:
            return Figure(None, number.stop)  # in a name: "Ocean's Eleven"
        small = number.amount < self.least_in_digits and not number.scale
        halved = tokens[number.stop - 1].key == self.numerals.half[-1]
        if small and (number.whole is not None or halved) and not (labelled or self._ends_range(at)):
            return Figure(None, number.stop)
        return Figure(self.plain(at, number), number.stop)

    def _is_pair(self, number: Number) -> bool:
        """Whether a second number follows that may be part of this one: "two fifty" is 250, 2.50 or 2:50."""
        if number.whole is None or number.whole >= 100:
            return False
        following = self.number(number.stop)
        if following is None or following.written:
            return self.key(number.stop) in self.numerals.zeros
        return not self.is_counted(following.stop) or number.whole < 10 <= following.amount

    def _is_version(self, number: Number) -> bool:
        """As in "one point two point three"."""
        return self.key(number.stop) in self.numerals.points and self.numerals.is_numeral(self.key(number.stop + 1))

    def _ends_range(self, at: int) -> bool:
        """After "2.5 to"."""
        return key_before(self.tokens, at) in self.links and at > 1 and self.tokens[at - 2].text[-1].isdigit()

    def _rewritten(self, at: int, number: Number) -> Figure:
        """Digits as they would be written had they been said: "3 people" and "10000 people"."""
        is_round = number.amount >= 10_000 and not number.amount % 1000
        if number.scale or is_round or number.stop > at + 1:
            return Figure(self.amount(number), number.stop)
        word = self.count_words.get(number.written)
        if word and self._is_count(at):
            return Figure(capitalized(word) if opens_sentence(self.tokens, at) else word, number.stop)
        return Figure(None, number.stop)

    def _is_count(self, at: int) -> bool:
        """Whether a digit counts the word after it, and neither names a thing nor stands among other figures."""
        tokens = self.tokens
        before, following = key_before(tokens, at), self.key(at + 1)
        if len(following) < 3 or following in self.language.function_words or not tokens[at + 1].text.islower():
            return False
        after_name = bool(before) and tokens[at - 1].text[0].isupper() and not opens_sentence(tokens, at - 1)
        after_label = before in self.labels or before == "number"
        nearby = "".join(token.text for token in (*tokens[max(at - 2, 0) : at], *tokens[at + 1 : at + 3]))
        return not (after_name or after_label or any(map(str.isdigit, nearby)))


def _append(result: list[Token], figure: Token) -> None:
    """Two figures in a row get a comma between them, or "20 500" would read as one."""
    if result and not result[-1].mark and not figure.lead:
        before = result[-1]
        if before.settled and before.text.lstrip("$€£").isdigit() and figure.text[0].isdigit():
            before.mark = ","
    result.append(figure)


def hundredths(whole: Number, cents: Number) -> Number:
    return Number(whole.amount + cents.amount * Decimal("0.01"), cents.stop)
