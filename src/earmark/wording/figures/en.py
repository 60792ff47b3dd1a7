"""English figures, in the style of the news agencies: words below ten, $1.5 million, 5%, 9:30 a.m., March 31, 2020."""

import re
from collections.abc import Sequence
from decimal import Decimal

from earmark.languages.en import ENGLISH
from earmark.languages.language import words
from earmark.wording.draft import follows, key_before, opens_sentence
from earmark.wording.figures.numbers import MILLION, Number, Numerals, ordinal_value
from earmark.wording.figures.writer import Figure, FigureWriter, Rule, hundredths

_DIGITS = "one two three four five six seven eight nine".split()
_COUNT_WORDS = {str(digit): word for digit, word in enumerate(_DIGITS, 1)}
_TEENS = words("ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen")
_TENS = words("twenty thirty forty fifty sixty seventy eighty ninety")
_ORDINALS = words(
    """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth fortieth fiftieth sixtieth seventieth
    eightieth ninetieth"""
)
_DECADES = {tens[:-1] + "ies": tens for tens in _TENS}
_SCALES = {"million": MILLION, "billion": 10**9, "trillion": 10**12}
_MONTHS = words("january february march april may june july august september october november december")
_VERB_MONTHS = words("march may august")
_BEFORE_YEAR = words("in since of until till by from year circa before after fiscal early late mid through")
_BEFORE_PRICE = words("cost costs costing pay pays paid charge charges charged")
_MERIDIEMS = {"am": "a.m.", "a.m": "a.m.", "pm": "p.m.", "p.m": "p.m."}
_BEFORE_TIME = words("at by until till from around about before after")
_AFTER_TIME = words(
    """today tomorrow tonight yesterday morning afternoon evening night sharp eastern central pacific local monday
    tuesday wednesday thursday friday saturday sunday"""
)
_CLOCK = re.compile(r"(1[0-2]|[1-9])(?:[:.]([0-5]\d))?([ap]\.?m)?")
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
    numerals = Numerals(
        code="en",
        small=words("zero hundred thousand").union(_DIGITS, _TEENS, _TENS),
        multipliers=words("hundred thousand"),
        thousand="thousand",
        scales=_SCALES,
        joiner="and",
        joined_after=words("hundred thousand"),
        points=words("point"),
        zeros=words("zero oh o"),
        half=("and", "a", "half"),
        decimal_sign=".",
        group_sign=",",
        least_grouped=1000,
    )
    starters = words("a oh point $ € £").union(_ORDINALS, _MONTHS, _LETTERS, _CODES)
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
            self._date,
            self._code,
            self._time,
            self._idiom,
            self._two_readings,
            self._year,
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
            scale = next(name for name, unit in reversed(_SCALES.items()) if unit <= number.amount)
            if not number.amount % (_SCALES[scale] // 1000):
                number = Number(number.amount / _SCALES[scale], number.stop, scale)
        return super().amount(number)

    def plain(self, at: int, number: Number) -> str:
        cued = key_before(self.tokens, at) in _BEFORE_YEAR | _MONTHS or self.is_beside_year(at, number)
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

    # Years, dates and times

    def _year(self, at: int) -> Figure | None:
        """Said in two halves: "nineteen ninety five", "twenty oh eight", "the nineteen sixties"."""
        key = self.tokens[at].key
        century = self.numerals.value_of(key) if key in _TEENS or key == "twenty" else None
        if century is None or (century < 19 and key_before(self.tokens, at) not in _BEFORE_YEAR | {"the"}):
            return None
        if self.key(at + 1) in _DECADES:
            return Figure(f"{century}{self.numerals.value_of(_DECADES[self.key(at + 1)])}s", at + 2)
        rest = self._two_digits(at + 1)
        if rest is None or self.key(rest.stop) == "point":
            return None
        # "Twenty, thirty people" is a guess, and nobody guesses "twenty, nineteen" or "twenty, twenty".
        may_be_guess = rest.amount > century and rest.amount % 5 == 0 and rest.amount <= 2.5 * century
        if self.is_measured(rest.stop) or self.key(rest.stop) in self.numerals.multipliers:
            return None
        if may_be_guess and self.is_counted(rest.stop):
            return None
        if self._is_price(at, rest.stop):
            return Figure(None, rest.stop)
        return Figure(f"{century}{int(rest.amount):02}", rest.stop)

    def _is_price(self, at: int, stop: int) -> bool:
        """As in "it costs nineteen ninety nine" and "nineteen ninety nine a month"."""
        before, following = key_before(self.tokens, at), self.key(stop)
        is_rate = following in ("a", "per") and self.key(stop + 1) in ("day", "week", "month", "year", "share")
        return before in _BEFORE_PRICE or (is_rate and before not in _BEFORE_YEAR)

    def _two_digits(self, at: int) -> Number | None:
        """From "oh one" to "ninety nine"."""
        key, following = self.key(at), self.key(at + 1)
        if key in ("oh", "o") and following in _DIGITS:
            return Number(Decimal(_DIGITS.index(following) + 1), at + 2)
        value = self.numerals.value_of(key)
        if value is None or not 10 <= value <= 99:
            return None
        if key in _TENS and following in _DIGITS and self.key(at + 2) not in self.numerals.multipliers:
            return Number(Decimal(value + _DIGITS.index(following) + 1), at + 2)
        return Number(Decimal(value), at + 1)

    def _any_year(self, at: int) -> Figure | None:
        if number := self.whole(at, 1900, 2099):
            is_year = (number.written or self.tokens[at].key == "two") and not self.is_measured(number.stop)
            return Figure(str(number.whole), number.stop) if is_year and "," not in number.written else None
        return self._year(at)

    def _date(self, at: int) -> Figure | None:
        """As in "March 31st", "March 31, 2020". "You may first" and "they march ten miles" are none."""
        tokens = self.tokens
        month = tokens[at]
        if month.key not in _MONTHS or not follows(tokens, at + 1):
            return None
        year = self._any_year(at + 1)
        if year and not (self.key(at + 2) and self._any_year(at + 2)):  # but "June twenty twenty twenty one" has a day
            return None
        day = self._day(at + 1)
        if day is None:
            return None
        set_off = tokens[day.stop - 1].mark in ("", ",") and day.stop < len(tokens) and not tokens[day.stop].lead
        year = self._any_year(day.stop) if set_off else None
        if year:
            return Figure(f"{month.text.title()} {day.text}, {year.text}", year.stop)
        doubtful = month.key in _VERB_MONTHS and (month.text.islower() or opens_sentence(tokens, at))
        following = self.key(day.stop)
        if doubtful or following in ("quarter", "half", "point") or self.numerals.is_numeral(following):
            return None
        counts = str(day.text).isdigit() and (self.is_counted(day.stop) or following.endswith("s"))
        if counts and following not in ("was", "is"):
            return None
        return Figure(f"{month.text.title()} {day.text}", day.stop)

    def _day(self, at: int) -> Figure | None:
        if re.fullmatch(r"(?:[12]?[1-9]|[123]0|31)(?:st|nd|rd|th)", self.tokens[at].key):
            return Figure(self.tokens[at].key, at + 1)
        if ordinal := self._read_ordinal(at):
            return Figure(_with_ending(int(ordinal.amount)), ordinal.stop) if ordinal.amount <= 31 else None
        number = self.whole(at, 1, 31)
        return Figure(str(number.whole), number.stop) if number else None

    def _time(self, at: int) -> Figure | None:
        clock = _CLOCK.fullmatch(self.tokens[at].key)
        hour = clock[1] if clock else str(self.numerals.value_of(self.tokens[at].key))
        if not (clock or _CLOCK.fullmatch(hour)):
            return None
        minutes, stop = clock[2] if clock else None, at + 1
        if not clock and (said := self._two_digits(stop)) and said.amount < 60:
            minutes, stop = f"{int(said.amount):02}", said.stop
        time = f"{hour}:{minutes}" if minutes else hour
        if clock and clock[3]:
            return Figure(f"{time} {_MERIDIEMS[clock[3]]}", stop)
        if meridiem := self._meridiem(stop):
            return Figure(f"{time} {meridiem.text}", meridiem.stop)
        if self.key(stop) == "o'clock" and not minutes:
            return Figure(f"{hour} o'clock", stop + 1)
        when = any(self.key(stop + step) in _AFTER_TIME for step in range(3)) and not self.is_counted(stop)
        cued = key_before(self.tokens, at) in _BEFORE_TIME
        return Figure(time, stop) if minutes and not clock and cued and when else None

    def _meridiem(self, at: int) -> Figure | None:
        key = self.key(at)
        if key in _MERIDIEMS and self.key(at + 1) != "i":
            return Figure(_MERIDIEMS[key], at + 1)
        if key in ("a", "p") and at + 1 < len(self.tokens) and self.tokens[at + 1].key == "m":
            return Figure(f"{key}.m.", at + 2)
        return None

    # Ordinals

    def _read_ordinal(self, at: int) -> Number | None:
        key = self.tokens[at].key
        if key.rpartition("-")[2] in _ORDINALS:
            value = ordinal_value(key, "en")
            return Number(Decimal(value), at + 1) if value else None
        group = self.numerals.group(self.tokens, at)
        if group is None or group.amount % 10 or not 20 <= group.amount < 1000:
            return None
        last = group.stop + (self.key(group.stop) == "and" and not group.amount % 100)
        if self.key(last).rpartition("-")[2] not in _ORDINALS:
            return None
        value = ordinal_value(" ".join(token.key for token in self.tokens[at : last + 1]), "en")
        return Number(Decimal(value), last + 1) if value else None

    def _ordinal(self, at: int) -> Figure | None:
        ordinal = self._read_ordinal(at)
        if ordinal is None:
            return None
        before, following = key_before(self.tokens, at), self.key(ordinal.stop)
        dated = following == "of" and self.key(ordinal.stop + 1) in _MONTHS
        seconds = ordinal.amount > 2 and self.tokens[ordinal.stop - 1].key.endswith("second")
        if seconds and not dated and (before not in self.language.determiners - {"a"} or ordinal.amount % 30 == 2):
            return Figure(None, ordinal.stop)  # "a twenty second delay", "the thirty second spot"
        is_fraction = before in ("a", "one") and following in ("of", "")
        in_digits = dated or (ordinal.amount >= self.least_in_digits and not is_fraction)
        return Figure(_with_ending(int(ordinal.amount)) if in_digits else None, ordinal.stop)

    # Other ways to say a number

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
        if token.key in ("q", "h") and key in _DIGITS[:4] and self.key(at + 2) not in ("hundred", "point"):
            return Figure(f"{token.key.upper()}{_DIGITS.index(key) + 1}", at + 2)
        number = self.whole(at + 1, 1, 99) if key else None
        if number is None or self.is_measured(number.stop) or self._year(at + 1):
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
        rest = self._two_digits(at + 1) if key in _DIGITS else None
        if rest is None or key_before(self.tokens, at) in self.labels:
            return None
        number = Number(100 * (_DIGITS.index(key) + 1) + rest.amount, rest.stop)
        number = self.numerals.with_scale(self.tokens, self.numerals.with_decimals(self.tokens, number))
        if not (number.scale or self.key(number.stop) == "basis") or self.key(number.stop) in _CURRENCIES:
            return None
        return self.measured(at, number) or Figure(self.amount(number), number.stop)

    def _idiom(self, at: int) -> Figure | None:
        """As in "twenty four seven" and "hindsight is twenty twenty"."""
        if not self.tokens[at].key.startswith("twenty"):
            return None
        if self.key(at + 1) == "twenty" and self.key(at + 2) not in _DIGITS:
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


def _with_ending(value: int) -> str:
    ending = "th" if 11 <= value % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(value % 10, "th")
    return f"{value}{ending}"
