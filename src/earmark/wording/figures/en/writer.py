"""English amounts, ordinals and codes, and the order in which all the rules are tried."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import partial

from earmark.languages.en import ENGLISH
from earmark.languages.language import words
from earmark.wording.draft import key_before
from earmark.wording.figures.en import dates
from earmark.wording.figures.en.dates import BEFORE_YEAR, MONTHS
from earmark.wording.figures.en.numerals import (
    DIGITS,
    NUMERALS,
    ORDINALS,
    SCALES,
    TENS,
    read_ordinal,
    two_digits,
    with_ending,
)
from earmark.wording.figures.numbers import MILLION, Number
from earmark.wording.figures.writer import Figure, FigureWriter, Rule, hundredths

_COUNT_WORDS = {str(value): word for word, value in DIGITS.items()}
_QUARTERS = words("one two three four")
_LETTERS = words("b c d e f g h j k l m n p q r s t u v w y z")
_SUFFIXES = {"g": "G", "d": "D", "k": "K", "q": "Q", "x": "x"}  # 5G, 3D, 10x
_CODES = {"covid": "COVID-", "fy": "FY", "co": "CO"}
_ONLY_WITH = {"covid": 19, "co": 2}
_COMPOUND = re.compile(r"(.+?)-((?:year|month|week|day|hour|minute|mile|point|page|fold)\b.*)")
_BEFORE_POINT = words("was is were up down and or about around only just")  # as well as prepositions
_CURRENCIES = {"dollar": "${}", "euro": "€{}"}  # "pounds" may be a weight
_ABBREVIATED = {
    **{"kilometer": "km", "kilometre": "km", "centimeter": "cm", "centimetre": "cm"},
    **{"millimeter": "mm", "millimetre": "mm", "milliliter": "ml", "millilitre": "ml"},
    **{"kilogram": "kg", "milligram": "mg", "kilowatt": "kW", "megawatt": "MW", "gigawatt": "GW"},
    **{"kilobyte": "KB", "megabyte": "MB", "gigabyte": "GB", "terabyte": "TB"},
}
_UNITS = {
    **dict.fromkeys(("percent", "per cent", "%"), "{}%"),
    **{name + plural: pattern for name, pattern in _CURRENCIES.items() for plural in ("", "s")},
    **{name + plural: "{} " + short for name, short in _ABBREVIATED.items() for plural in ("", "s")},
    **{short.lower(): "{} " + short for short in _ABBREVIATED.values()},
    **{f"{name}watt hours": f"{{}} {short}Wh" for name, short in (("kilo", "k"), ("mega", "M"), ("giga", "G"))},
    **{f"miles {per} hour": "{} mph" for per in ("per", "an")},
    **{f"kilomet{ending} {per} hour": "{} km/h" for ending in ("ers", "res") for per in ("per", "an")},
    **{"degrees celsius": "{}°C", "degrees centigrade": "{}°C", "degrees fahrenheit": "{}°F"},
    **{"pounds sterling": "£{}", "hertz": "{} Hz", "megahertz": "{} MHz", "gigahertz": "{} GHz"},
}


class EnglishFigures(FigureWriter):
    language = ENGLISH
    numerals = NUMERALS
    starters = words("a oh point $ € £").union(ORDINALS, MONTHS, _LETTERS, _CODES)
    least_in_digits = 10
    count_words = _COUNT_WORDS
    units = _UNITS
    signs = ("$", "€", "£")
    measures = words(
        """cents pence pounds yen yuan francs pesos rupees basis percentage degrees miles meters metres feet inches
        grams tons tonnes liters litres gallons ounces acres volts watts"""
    )
    counted = words(
        """seconds minutes hours days weeks months years times people points bucks minute hour day week month
        employees customers of"""
    )
    labels = words("page pages slide slides chapter section article figure table room version episode verse")
    links = words("to or and")
    between = "between"
    vague = words("few couple several many some")
    fractions = words(
        """past thirds quarters fourths fifths sixths sevenths eighths ninths tenths hundredths thousandths hundredth
        thousandth millionth hundreds"""
    )

    def rules(self) -> Sequence[Rule]:
        return (
            partial(dates.date, self),
            self._runs_on,
            self._code,
            partial(dates.time_of_day, self),
            self._idiom,
            self._two_readings,
            partial(dates.year, self),
            self._ordinal,
            self._compound,
            self._indefinite,
            self._bare_decimal,
            self._hundreds_unsaid,
            self.signed,
            self.digit_string,
            self.quantity,
        )

    def amount(self, number: Number) -> str:
        """Round millions are written with the word, however they were said."""
        if number.whole is not None and number.whole >= MILLION:
            scale = next(name for name, unit in reversed(SCALES.items()) if unit <= number.amount)
            if not number.amount % (SCALES[scale] // 1000):
                number = Number(number.amount / SCALES[scale], number.stop, scale)
        return super().amount(number)

    def plain(self, at: int, number: Number) -> str:
        cued = key_before(self.tokens, at) in BEFORE_YEAR | MONTHS or self.is_beside_year(at, number)
        is_year = number.whole is not None and (2000 < number.whole < 2100 or (number.whole == 2000 and cued))
        said_as_year = is_year and self.tokens[at].key == "two" and self.key(number.stop) not in self.counted - {"of"}
        return str(number.whole) if said_as_year else self.amount(number)

    def measured(self, at: int, number: Number) -> Figure | None:
        at_one_point = (key_before(self.tokens, at), self.tokens[at].key, self.key(at + 1)) == ("at", "one", "point")
        if at_one_point and not number.scale and not self.is_measured(number.stop):
            return Figure(None, at + 2)  # "at one point two people left"
        unit = self.unit(number.stop)
        if unit and unit.pattern in _CURRENCIES.values() and (price := self._with_cents(number, unit.stop)):
            return Figure(unit.pattern.format(self.amount(price)), price.stop)
        suffix = self.key(number.stop)
        if suffix in _SUFFIXES and not number.scale and len(self.key(number.stop + 1)) != 1:
            is_form = key_before(self.tokens, at) in ("form", "our") and suffix in "kq" and number.whole in (8, 10)
            return Figure(self.amount(number) + "-" * is_form + _SUFFIXES[suffix], number.stop + 1)
        return super().measured(at, number)

    def _with_cents(self, whole: Number, at: int) -> Number | None:
        """As in "two dollars and five cents", and "two dollars fifty" where nothing is counted."""
        joined = self.key(at) == "and"
        cents = self.whole(at + joined, 1, 99) if self.key(at + joined) and whole.whole is not None else None
        if cents is None:
            return None
        following = self.key(cents.stop)
        if following in ("cent", "cents"):
            return hundredths(whole, cents._replace(stop=cents.stop + 1))
        alone = not following or following in self.language.function_words
        return hundredths(whole, cents) if alone and not joined and cents.amount >= 10 else None

    # Other ways to say a number

    def _ordinal(self, at: int) -> Figure | None:
        ordinal = read_ordinal(self.tokens, at)
        if ordinal is None:
            return None
        before, following = key_before(self.tokens, at), self.key(ordinal.stop)
        dated = following == "of" and self.key(ordinal.stop + 1) in MONTHS
        seconds = ordinal.amount > 2 and self.tokens[ordinal.stop - 1].key.endswith("second")
        if seconds and not dated and (before not in self.language.determiners - {"a"} or ordinal.amount % 30 == 2):
            return Figure(None, ordinal.stop)  # "a twenty second delay", "the thirty second spot"
        is_fraction = before in ("a", "one") and following in ("of", "")
        in_digits = dated or (ordinal.amount >= self.least_in_digits and not is_fraction)
        return Figure(with_ending(ordinal) if in_digits else None, ordinal.stop)

    def _code(self, at: int) -> Figure | None:
        """As in "Q3", "B12", "COVID-19"."""
        token = self.tokens[at]
        if re.fullmatch(r"[qh][1-4]|co2|covid-19|[2-6][dg]", token.key):
            return Figure(token.text.upper(), at + 1)
        if (token.key, self.key(at + 1), self.key(at + 2)) == ("c", "o", "two"):
            return Figure("CO2", at + 3)
        before = key_before(self.tokens, at)
        spelling = len(before) == 1 and before != "a"
        if not (token.key in _CODES or (token.key in _LETTERS and not spelling)) or token.text.endswith("."):
            return None
        key = self.key(at + 1)
        if token.key in ("q", "h") and key in _QUARTERS and self.key(at + 2) not in ("hundred", "point"):
            return Figure(f"{token.key.upper()}{DIGITS[key]}", at + 2)
        number = self.whole(at + 1, 1, 99) if key else None
        if number is None or self.is_measured(number.stop) or dates.year(self, at + 1):
            return None
        if number.whole != _ONLY_WITH.get(token.key, number.whole) or (number.written and token.key in _LETTERS):
            return None
        return Figure(f"{_CODES.get(token.key, token.key.upper())}{number.whole}", number.stop)

    def _compound(self, at: int) -> Figure | None:
        """As in "twenty-five-year-old", "ten-day"."""
        found = _COMPOUND.fullmatch(self.tokens[at].key)
        value = self.numerals.value_of(found[1]) if found else None
        if not found or value is None or not 10 <= value < 100 or key_before(self.tokens, at) in self.numerals.small:
            return None
        return Figure(f"{value}-{found[2]}", at + 1)

    def _indefinite(self, at: int) -> Figure | None:
        """As in "a hundred and five" and "a dollar fifty"; not "a thousand times" or "half a million"."""
        if self.tokens[at].key != "a":
            return None
        key = self.key(at + 1)
        one = Number(Decimal(1), at + 1)
        if key in _CURRENCIES and (price := self._with_cents(one, at + 2)):
            return Figure(_CURRENCIES[key].format(self.amount(price)), price.stop)
        number = self.number(at + 1) if key in self.numerals.multipliers else self.numerals.with_scale(self.tokens, one)
        if number is None or number is one:
            return None
        before = key_before(self.tokens, at)
        share = key_before(self.tokens, at - 1) if before == "of" else before
        part_of = share.removesuffix("s") in ("half", "quarter", "third", "tenth")
        if part_of or self.key(number.stop) in _CURRENCIES:  # "a million dollar question"
            return Figure(None, number.stop)
        if figure := self.measured(at, number):
            return figure
        return Figure(self.amount(number) if number.stop > at + 2 else None, number.stop)

    def _bare_decimal(self, at: int) -> Figure | None:
        """As in "point five percent"; not "at this point five percent of them"."""
        before = key_before(self.tokens, at)
        is_noun = before in self.language.determiners or before in ("this", "that", "some", "any", "which", "one")
        if self.tokens[at].key != "point" or is_noun:
            return None
        zero = self.numerals.after_point(self.tokens, Number(Decimal(0), at))
        number = self.numerals.with_scale(self.tokens, zero)
        if number.stop == at:
            return None
        if not (before in self.language.prepositions or before in _BEFORE_POINT):
            # "Starting point five percent" may be either, and "point five" at the start of a clause may be an item.
            sure = not before and (number.scale or self.is_measured(number.stop))
            if not sure:
                return Figure(None, number.stop)
        return self.measured(at, number) or Figure(self.amount(number), number.stop)

    def _hundreds_unsaid(self, at: int) -> Figure | None:
        """As in "one twenty five million", which can only be 125 million."""
        key = self.tokens[at].key
        rest = two_digits(self.tokens, at + 1) if key in DIGITS else None
        if rest is None or key_before(self.tokens, at) in self.labels:
            return None
        number = Number(100 * DIGITS[key] + rest.amount, rest.stop)
        number = self.numerals.with_scale(self.tokens, self.numerals.with_decimals(self.tokens, number))
        if not (number.scale or self.key(number.stop) == "basis") or self.key(number.stop) in _CURRENCIES:
            return None
        return self.measured(at, number) or Figure(self.amount(number), number.stop)

    def _idiom(self, at: int) -> Figure | None:
        """As in "twenty four seven" and "hindsight is twenty twenty"."""
        if not self.tokens[at].key.startswith("twenty"):
            return None
        if self.key(at + 1) == "twenty" and self.key(at + 2) not in DIGITS:
            before = [token.key.removesuffix("'s") for token in self.tokens[max(at - 3, 0) : at]]
            is_sight = "hindsight" in before or self.key(at + 2) in ("hindsight", "vision", "eyesight")
            return Figure("20/20", at + 2) if is_sight else None
        hours = self.whole(at, 24, 24)
        return Figure("24/7", hours.stop + 1) if hours and self.key(hours.stop) == "seven" else None

    def _two_readings(self, at: int) -> Figure | None:
        """Words that read as one count, but are as likely a time, a year, or two numbers. They stay words."""
        number = self.numerals.group(self.tokens, at)
        if number is None or number.stop == at + 1:
            return None
        before, following = key_before(self.tokens, at), self.key(number.stop)
        in_hundreds = self.key(at + 1) == "hundred" and 1000 <= number.amount < 2400
        is_time = in_hundreds and before == "at" and following == "hours"  # "at fourteen hundred hours"
        is_year = in_hundreds and before in ("in", "since") and (not following or following in ENGLISH.function_words)
        after_year = before == "in" and 2000 < number.amount < 2100 and following == "people"
        # "Twenty five dollar bills" are twenty bills.
        are_notes = number.amount < 100 and following in _CURRENCIES and self.key(number.stop + 1) in ("bills", "notes")
        return Figure(None, number.stop) if is_time or is_year or after_year or are_notes else None

    def _runs_on(self, at: int) -> Figure | None:
        """A day or a page that may run on into a count stays in words: "on June twenty two thousand people came"."""
        tokens = self.tokens
        may_be_label = tokens[at].key in TENS and key_before(tokens, at) in self.labels
        if not (may_be_label or dates.may_be_day(tokens, at)) or self.key(at + 1) not in DIGITS:
            return None
        count = self.numerals.read(tokens, at + 1)
        if count is None or not (count.stop > at + 2 or self.is_counted(count.stop)):
            return None
        return None if self.key(count.stop) == "of" else Figure(None, count.stop)  # "page twenty two of the report"
