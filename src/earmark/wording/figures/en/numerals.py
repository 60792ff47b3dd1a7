"""The English number words, and the ways of reading them that amounts and dates share."""

from decimal import Decimal

from earmark.languages.language import words
from earmark.wording.draft import Tokens, key_at
from earmark.wording.figures.numbers import MILLION, Number, Numerals, ordinal_value

DIGITS = {word: value for value, word in enumerate("one two three four five six seven eight nine".split(), 1)}
TEENS = words("ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen")
TENS = words("twenty thirty forty fifty sixty seventy eighty ninety")
ORDINALS = words(
    """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth fortieth fiftieth sixtieth seventieth
    eightieth ninetieth"""
)
SCALES = {"million": MILLION, "billion": 10**9, "trillion": 10**12}
NUMERALS = Numerals(
    code="en",
    small=words("zero hundred thousand").union(DIGITS, TEENS, TENS),
    multipliers=words("hundred thousand"),
    thousand="thousand",
    scales=SCALES,
    joiner="and",
    joined_after=words("hundred thousand"),
    points=words("point"),
    zeros=words("zero oh o"),
    half=("and", "a", "half"),
    decimal_sign=".",
    group_sign=",",
    least_grouped=1000,
)


def two_digits(tokens: Tokens, at: int) -> Number | None:
    """From "oh one" to "ninety nine", straight after the token before."""
    key, following = key_at(tokens, at), key_at(tokens, at + 1)
    if key in ("oh", "o") and following in DIGITS:
        return Number(Decimal(DIGITS[following]), at + 2)
    value = NUMERALS.value_of(key)
    if value is None or not 10 <= value <= 99:
        return None
    if key in TENS and following in DIGITS and key_at(tokens, at + 2) not in NUMERALS.multipliers:
        return Number(Decimal(value + DIGITS[following]), at + 2)
    return Number(Decimal(value), at + 1)


def read_ordinal(tokens: Tokens, at: int) -> Number | None:
    key = tokens[at].key
    if _is_ordinal(key):
        value = ordinal_value(key, "en")
        return Number(Decimal(value), at + 1) if value else None
    group = NUMERALS.group(tokens, at)
    if group is None or group.amount % 10 or not 20 <= group.amount < 1000:
        return None
    last = group.stop + (key_at(tokens, group.stop) == "and" and not group.amount % 100)
    if not _is_ordinal(key_at(tokens, last)):
        return None
    value = ordinal_value(" ".join(token.key for token in tokens[at : last + 1]), "en")
    return Number(Decimal(value), last + 1) if value else None


def _is_ordinal(key: str) -> bool:
    return key.rpartition("-")[2] in ORDINALS


def with_ending(ordinal: Number) -> str:
    value = int(ordinal.amount)
    ending = "th" if 11 <= value % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(value % 10, "th")
    return f"{value}{ending}"
