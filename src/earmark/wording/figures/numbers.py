"""Reading a number from its words or digits, in a language whose words stand apart.

text2num reads each group below a million. Where a number stops, and how groups add up, is decided here, since a
greedy reading changes values: "five hundred and six hundred" is not 506 and 100.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from text_to_num import alpha2digit, text2num

from earmark.languages.language import Words
from earmark.wording.draft import Tokens, key_at

MILLION = 10**6
_LONGEST_GROUP = 12  # words: "nine hundred and ninety nine thousand nine hundred and ninety nine"
_MOST_DIGITS = 15


class Number(NamedTuple):
    amount: Decimal  # with as many decimal places as were said
    stop: int  # the place after its last token
    scale: str = ""  # "million", which stays a word
    written: str = ""  # its digits, where the input had digits

    @property
    def whole(self) -> int | None:
        """Its value, if it has neither decimal places nor a scale."""
        return None if self.scale or self.amount.as_tuple().exponent else int(self.amount)


@dataclass(frozen=True)
class Numerals:
    """A language's number words, and how it writes digits."""

    code: str
    small: Words  # below a million
    multipliers: Words  # "hundred" and "thousand"
    thousand: str
    scales: Mapping[str, int]  # from a million up
    joiner: str  # "and"
    joined_after: Words  # the words that the joiner may follow
    points: Words
    zeros: Words  # as said among decimal places
    half: tuple[str, ...]  # "and a half"
    decimal_sign: str
    group_sign: str
    least_grouped: int
    scale_takes_of: bool = False  # "um milhão de pessoas"

    def is_numeral(self, key: str) -> bool:
        return key in self.small or ("-" in key and all(part in self.small for part in key.split("-")))

    def value_of(self, key: str) -> int | None:
        """Of one word."""
        return _value(key, self.code) if self.is_numeral(key) else None

    def read(self, tokens: Tokens, at: int) -> Number | None:
        """The number that starts at this token, whatever stands before it."""
        number = self._in_digits(tokens, at) or self.group(tokens, at)
        if number is None:
            return None
        if not number.written:
            number = self.with_decimals(tokens, number)
        return self.with_scale(tokens, self._with_half(tokens, number))

    def group(self, tokens: Tokens, at: int) -> Number | None:
        """The longest whole number below a million that leaves the next number its first word."""
        if not self.is_numeral(tokens[at].key):
            return None
        keys = [tokens[at].key]
        while len(keys) < _LONGEST_GROUP:
            key = key_at(tokens, at + len(keys))
            if not (self.is_numeral(key) or (key == self.joiner and keys[-1] in self.joined_after)):
                break
            keys.append(key)
        for count in range(len(keys), 0, -1):
            robs_next = count < len(keys) and keys[count] in self.multipliers
            value = _value(" ".join(keys[:count]), self.code)
            starts_with_zero = count > 1 and keys[0] in self.zeros
            if value is not None and not robs_next and not starts_with_zero:
                return Number(Decimal(value), at + count)
        return None

    def digit_run(self, tokens: Tokens, at: int) -> str:
        """The digits that are said one by one from this place on, straight after the token before."""
        digits = ""
        while len(digits) < _MOST_DIGITS:
            key = key_at(tokens, at + len(digits))
            value = 0 if key in self.zeros else self.value_of(key)
            opens_hundreds = key_at(tokens, at + len(digits) + 1) in self.multipliers - {self.thousand}
            if value is None or value > 9 or opens_hundreds:
                break
            digits += str(value)
        return digits

    def with_decimals(self, tokens: Tokens, number: Number) -> Number:
        """As in "two point five oh" and "two point twenty five"."""
        return self.after_point(tokens, number) if key_at(tokens, number.stop) in self.points else number

    def after_point(self, tokens: Tokens, number: Number) -> Number:
        first = number.stop + 1
        places = self.digit_run(tokens, first)
        stop = first + len(places)
        if not places.strip("0") and key_at(tokens, stop):
            rest = self.group(tokens, stop)
            if rest and 10 <= rest.amount < 1000:
                places, stop = places + str(rest.amount), rest.stop
        return Number(Decimal(f"{number.amount}.{places}"), stop) if places else number

    def with_scale(self, tokens: Tokens, number: Number) -> Number:
        """With "million" or the like, and the smaller groups that follow it."""
        number = self._with_thousand(tokens, number)
        scale = key_at(tokens, number.stop)
        if scale not in self.scales:
            return number
        unit = ceiling = self.scales[scale]
        total, stop = number.amount * unit, number.stop + 1
        while number.whole is not None and (part := self._lower_part(tokens, stop, ceiling)):
            value, stop, ceiling = part
            total += value
        if stop == number.stop + 1:
            return self._with_half(tokens, number._replace(stop=stop, scale=scale), after_scale=True)
        # "1,2 milhão" cannot stand before a noun without a "de" that nobody said.
        needs_of = self.scale_takes_of and tokens[stop - 1].key not in self.scales and key_at(tokens, stop)
        if total % (unit // 1000) or needs_of:
            return Number(total, stop)
        return Number(total / unit, stop, scale)

    def _with_thousand(self, tokens: Tokens, number: Number) -> Number:
        """As in "2.5 thousand", "20 mil" and "3 mil e 500"."""
        if key_at(tokens, number.stop) != self.thousand or number.amount >= 1000:
            return number
        thousands = Number(number.amount.scaleb(3).normalize() + 0, number.stop + 1)
        at = thousands.stop + (key_at(tokens, thousands.stop) == self.joiner)
        rest = self._in_digits(tokens, at) if key_at(tokens, at) and number.whole else None
        if rest is None or rest.whole not in range(100, 1000) or key_at(tokens, at + 1) == self.thousand:
            return thousands
        return Number(thousands.amount + rest.amount, rest.stop)

    def _lower_group(self, tokens: Tokens, at: int) -> Number | None:
        """In words, or in digits that a word ranks: "300 thousand", "200 million"."""
        number = self._in_digits(tokens, at)
        if number is None:
            return self.group(tokens, at)
        rank = key_at(tokens, number.stop)
        return self._with_thousand(tokens, number) if rank == self.thousand or rank in self.scales else None

    def _lower_part(self, tokens: Tokens, at: int, ceiling: int) -> tuple[Decimal, int, int] | None:
        """What the group at this place adds, where it stops, and the ceiling for the next."""
        joined = key_at(tokens, at) == self.joiner and tokens[at - 1].key in self.joined_after
        part = self._lower_group(tokens, at + joined) if ceiling > 1 and key_at(tokens, at + joined) else None
        if part is None:
            return None
        following = key_at(tokens, part.stop)
        if following in self.scales:
            unit = self.scales[following]
            return (part.amount * unit, part.stop + 1, unit) if part.amount * unit < ceiling else None
        # "Um milhão e duzentos" is most often 1,200,000, and "five million twenty nineteen" is two numbers.
        if following in self.points or self.is_numeral(following) or (joined and part.amount < 1000):
            return None
        if part.amount < 10 and not following:
            return None  # "one million five" is most often 1,500,000
        return part.amount, part.stop, 1

    def _with_half(self, tokens: Tokens, number: Number, *, after_scale: bool = False) -> Number:
        """Only where "and a half" can be nothing else: "two and a half million", "dois milhões e meio"."""
        if key_at(tokens, number.stop) != self.half[0] or number.amount % 1 or number.amount >= 1000:
            return number
        stop = number.stop + len(self.half)
        if tuple(key_at(tokens, at) for at in range(number.stop, stop)) != self.half:
            return number
        if after_scale and key_at(tokens, stop) in self.scales:
            return number
        return Number(number.amount + Decimal("0.5"), stop, number.scale)

    def _in_digits(self, tokens: Tokens, at: int) -> Number | None:
        text = tokens[at].text
        return self.from_digits(text, at + 1) if text[0].isdigit() else None

    def from_digits(self, text: str, stop: int) -> Number | None:
        grouped = f"[1-9][0-9]{{0,2}}(?:{re.escape(self.group_sign)}[0-9]{{3}}){{1,4}}"
        places = f"(?:{re.escape(self.decimal_sign)}[0-9]{{1,9}})?"
        if not re.fullmatch(f"(?:0|[1-9][0-9]{{0,14}}|{grouped}){places}", text):
            return None
        return Number(Decimal(text.replace(self.group_sign, "").replace(self.decimal_sign, ".")), stop, written=text)

    def digits(self, amount: Decimal) -> str:
        plain = f"{amount:,f}" if amount >= self.least_grouped else f"{amount:f}"
        return plain.translate({ord(","): self.group_sign, ord("."): self.decimal_sign})


@lru_cache(maxsize=1 << 14)
def _value(text: str, code: str) -> int | None:
    try:
        value: int = text2num(text, code)
    except ValueError:
        return None
    return value if value < MILLION else None


@lru_cache(maxsize=1 << 12)
def ordinal_value(text: str, code: str) -> int | None:
    """Of words that make one ordinal and nothing more."""
    found = re.fullmatch(r"(\d+)(?:st|nd|rd|th|º|ª)", alpha2digit(text, code, 0))
    return int(found[1]) if found else None
