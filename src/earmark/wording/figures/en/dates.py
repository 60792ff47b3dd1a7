"""English years, dates and times of day. Each rule reads the writer's tokens from one place on."""

import re

from earmark.languages.language import words
from earmark.wording.draft import Tokens, follows, key_at, key_before, opens_sentence
from earmark.wording.figures.en.numerals import DIGITS, NUMERALS, TEENS, TENS, read_ordinal, two_digits, with_ending
from earmark.wording.figures.numbers import Number
from earmark.wording.figures.writer import Figure, FigureWriter

MONTHS = words("january february march april may june july august september october november december")
BEFORE_YEAR = words("in since of until till by from year circa before after fiscal early late mid through")
_VERB_MONTHS = words("march may august")
_BEFORE_MONTH_ALONE = words("in during of last this next early late mid")  # no day follows such a month
_DECADES = {tens[:-1] + "ies": tens for tens in TENS}
_WRITTEN_DAY = re.compile(r"(?:[12]?[1-9]|[123]0|31)(?:st|nd|rd|th)")

_MERIDIEMS = {"am": "a.m.", "a.m": "a.m.", "pm": "p.m.", "p.m": "p.m."}
_BEFORE_TIME = words("at by until till from around about before after")
_AFTER_TIME = words(
    """today tomorrow tonight yesterday morning afternoon evening night sharp eastern central pacific local monday
    tuesday wednesday thursday friday saturday sunday"""
)
_CLOCK = re.compile(r"(1[0-2]|[1-9])(?:[:.]([0-5]\d))?([ap]\.?m)?")

# What shows that "nineteen ninety nine" may be a price.
_BEFORE_PRICE = words("cost costs costing pay pays paid charge charges charged")
_AFTER_PRICE = words("each apiece")
_PER = words("day week month year share")
_COPULAS = words("is was are were it's that's only just")
_PRICES = words("price prices fee fare ticket tickets subscription")
_TRADE = words("buy buys bought sell sells selling sold get got priced retails sale yours")
_SHOP_CENTS = (49, 95, 99)
_CUE_REACH = 4  # words


def year(writer: FigureWriter, at: int) -> Figure | None:
    """Said in two halves: "nineteen ninety five", "twenty oh eight", "the nineteen sixties"."""
    key = writer.tokens[at].key
    century = NUMERALS.value_of(key) if key in TEENS or key == "twenty" else None
    if century is None or (century < 19 and key_before(writer.tokens, at) not in BEFORE_YEAR | {"the"}):
        return None
    if decade := _DECADES.get(writer.key(at + 1)):
        return Figure(f"{century}{NUMERALS.value_of(decade)}s", at + 2)
    rest = two_digits(writer.tokens, at + 1)
    if rest is None or writer.key(rest.stop) == "point":
        return None
    if writer.is_measured(rest.stop) or writer.key(rest.stop) in NUMERALS.multipliers:
        return None
    # "Twenty, thirty people" is a guess, and nobody guesses "twenty, nineteen" or "twenty, twenty".
    may_be_guess = century < rest.amount <= 2.5 * century and rest.amount % 5 == 0
    if may_be_guess and writer.is_counted(rest.stop):
        return None
    return Figure(None if _may_be_price(writer, at, rest) else f"{century}{int(rest.amount):02}", rest.stop)


def _may_be_price(writer: FigureWriter, at: int, cents: Number) -> bool:
    """As in "it costs nineteen ninety nine", "twenty fifty a month" and "the shirt was nineteen ninety five"."""
    before, following = key_before(writer.tokens, at), writer.key(cents.stop)
    if before in BEFORE_YEAR | MONTHS:
        return False
    is_rate = following in ("a", "per") and writer.key(cents.stop + 1) in _PER
    if before in _BEFORE_PRICE or is_rate:
        return True
    cues = {token.key for token in writer.tokens[max(at - _CUE_REACH, 0) : at]}
    as_in_shops = cents.amount in _SHOP_CENTS
    if before in _COPULAS:
        return cues.isdisjoint(("year", "date")) and (as_in_shops or not cues.isdisjoint(_PRICES))
    if before == "to" and NUMERALS.is_numeral(key_before(writer.tokens, at - 1)):
        return as_in_shops and not writer.follows_year(at)  # "from twenty nine ninety nine to"
    is_traded = before in ("for", "at") and not cues.isdisjoint(_TRADE)
    return as_in_shops and (is_traded or following in _AFTER_PRICE)


def _any_year(writer: FigureWriter, at: int) -> Figure | None:
    number = writer.whole(at, 1900, 2099)
    if number is None:
        return year(writer, at)
    if number.written:
        is_year = "," not in number.written and not writer.is_measured(number.stop)
    else:
        counts = writer.is_counted(number.stop) and writer.key(number.stop) != "of"  # "two thousand people"
        is_year = writer.tokens[at].key == "two" and not counts
    return Figure(str(number.whole), number.stop) if is_year else None


def date(writer: FigureWriter, at: int) -> Figure | None:
    """As in "March 31st", "March 31, 2020". "You may first" and "they march ten miles" are none."""
    tokens = writer.tokens
    month = tokens[at]
    if month.key not in MONTHS or not follows(tokens, at + 1):
        return None
    then_year = writer.key(at + 2) and _any_year(writer, at + 2)
    if _any_year(writer, at + 1) and not then_year:  # "June twenty twenty", but "June twenty twenty twenty one"
        return None
    day = _day(writer, at + 1, one_word=bool(then_year))
    if day is None:
        return None
    set_off = tokens[day.stop - 1].mark in ("", ",") and day.stop < len(tokens) and not tokens[day.stop].lead
    if set_off and (its_year := _any_year(writer, day.stop)) and its_year.text:
        return Figure(f"{month.text.title()} {day.text}, {its_year.text}", its_year.stop)
    may_be_verb = month.key in _VERB_MONTHS and (month.text.islower() or opens_sentence(tokens, at))
    following = writer.key(day.stop)
    if may_be_verb or following in ("quarter", "half", "point"):
        return None
    is_plural = following.endswith("s") and following not in ("was", "is")
    if str(day.text).isdigit() and (is_plural or writer.is_counted(day.stop) or NUMERALS.is_numeral(following)):
        return None  # the number may be a count, or the start of one
    return Figure(f"{month.text.title()} {day.text}", day.stop)


def _day(writer: FigureWriter, at: int, *, one_word: bool) -> Figure | None:
    """With `one_word`, a year follows its first word: "June twenty two thousand nineteen"."""
    key = writer.tokens[at].key
    if _WRITTEN_DAY.fullmatch(key):
        return Figure(key, at + 1)
    if ordinal := read_ordinal(writer.tokens, at):
        return Figure(with_ending(ordinal), ordinal.stop) if ordinal.amount <= 31 else None
    if one_word and key in ("twenty", "thirty"):
        return Figure(str(NUMERALS.value_of(key)), at + 1)
    number = writer.whole(at, 1, 31)
    return Figure(str(number.whole), number.stop) if number else None


def may_be_day(tokens: Tokens, at: int) -> bool:
    """Whether a month before this token leaves room for its day."""
    is_tens = tokens[at].key in ("twenty", "thirty")
    return is_tens and key_before(tokens, at) in MONTHS and key_before(tokens, at - 1) not in _BEFORE_MONTH_ALONE


def time_of_day(writer: FigureWriter, at: int) -> Figure | None:
    tokens = writer.tokens
    written = _CLOCK.fullmatch(tokens[at].key)
    hour = written[1] if written else str(NUMERALS.value_of(tokens[at].key))
    if not (written or _CLOCK.fullmatch(hour)):
        return None
    minutes, stop = written[2] if written else None, at + 1
    if not written and (said := two_digits(tokens, stop)) and said.amount < 60:
        minutes, stop = f"{int(said.amount):02}", said.stop
    time = f"{hour}:{minutes}" if minutes else hour
    if written and written[3]:
        return Figure(f"{time} {_MERIDIEMS[written[3]]}", stop)
    if meridiem := _meridiem(tokens, stop):
        return Figure(f"{time} {meridiem.text}", meridiem.stop)
    if writer.key(stop) == "o'clock" and not minutes:
        return Figure(f"{hour} o'clock", stop + 1)
    if written or not minutes or key_before(tokens, at) not in _BEFORE_TIME:
        return None
    if writer.is_counted(stop):  # "at ten thirty five people left"
        return Figure(None, stop) if tokens[stop - 1].key in DIGITS else None
    return Figure(time, stop) if any(writer.key(stop + step) in _AFTER_TIME for step in range(3)) else None


def _meridiem(tokens: Tokens, at: int) -> Figure | None:
    key = key_at(tokens, at)
    if key in _MERIDIEMS and key_at(tokens, at + 1) != "i":
        return Figure(_MERIDIEMS[key], at + 1)
    if key in ("a", "p") and at + 1 < len(tokens) and tokens[at + 1].key == "m":
        return Figure(f"{key}.m.", at + 2)
    return None
