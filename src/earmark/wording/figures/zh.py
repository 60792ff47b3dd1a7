"""Mandarin figures: 5.2%, 2023年3月5日, 下午3点, 120人, 1.5亿元.

Numerals are also parts of words (一起, 十分, 千万), and two side by side are a guess (三四十). So a number is written
in digits only where its shape is exact and what stands around it shows a quantity.
"""

import re
from collections.abc import Callable
from decimal import Decimal

from earmark.wording.draft import Token, Tokens, follows, merged

_DIGITS = dict(zip("零〇一二三四五六七八九两", "001234567892", strict=True))
_DIGIT = "[零〇一二三四五六七八九]"
_NUMERAL = "[零〇一二三四五六七八九两十百千万亿]"
_AMOUNT = f"{_NUMERAL}{{1,24}}(?:点{_DIGIT}{{1,8}}(?![十百千]))?"
_SMALL = "(?:[一二三四五]?十[一二三四五六七八九]?|[一二两三四五六七八九])"
_NOT_AFTER = f"(?<!{_NUMERAL})(?<![几数上周期拜初点之0-9])(?<![一二三四五六七八九十正腊]月)(?<!大年)"
_NOT_BEFORE = f"(?!{_NUMERAL}|几|分之)"
# These take digits however small the number.
_UNITS = "公里|公斤|千克|千米|厘米|毫米|毫升|摄氏度|平方|立方|美元|欧元|日元|英镑|港元|港币|个百分点"
_CLASSIFIERS = "[个人名位次元块年天岁家所条件张台辆部本项种份场届周秒米吨斤度倍页层户座架只颗票笔亩号多余]"
_MEASURES = f"{_UNITS}|分钟|小时|世纪|年代|{_CLASSIFIERS}"
_DAY_PARTS = "(?<=上午|下午|中午|早上|晚上|凌晨|傍晚|早晨|夜里)"
_SCALES = {"万亿": 10**12, "亿": 10**8, "万": 10**4}


def mandarin_figures(tokens: Tokens) -> list[Token]:
    """The tokens are characters, as `draft.tokens_of` cuts them."""
    text, owners = _running_text(tokens)
    result: list[Token] = []
    done = 0
    for found in re.finditer(_FIGURE, text):
        written = _WRITERS[found.lastgroup or ""](found[0], text[found.end() : found.end() + 4])
        if written is None:
            continue
        first, stop = owners[found.start()], owners[found.end() - 1] + 1
        result += tokens[done:first]
        result.append(merged(tokens[first:stop], _in_own_script(written, tokens[first:stop])))
        done = stop
    return result + list(tokens[done:])


def may_open_mandarin_figure(key: str) -> bool:
    return bool(re.search(f"{_NUMERAL}|[兩萬億0-9]", key))


def _running_text(tokens: Tokens) -> tuple[str, list[int]]:
    """The keys, with a space wherever something parts two, and the token that each character belongs to."""
    parts: list[str] = []
    owners: list[int] = []
    for at, token in enumerate(tokens):
        digits = token.key.replace(".", "", 1).isdecimal()
        part = token.key if (len(token.key) == 1 or digits) and not token.settled else "#"
        if not follows(tokens, at) or (digits and parts[-1][-1].isdecimal()):
            part = " " + part
        parts.append(part)
        owners += [at] * len(part)
    return "".join(parts), owners


def _in_own_script(written: str, tokens: Tokens) -> str:
    """With the characters that remain as the speaker's text had them: 萬, 點."""
    return written.translate({ord(token.key): token.text for token in tokens if len(token.key) == 1})


def _whole(said: str) -> int | None:
    """The value of an exact number. cn2an also takes 三四, so its reading is checked by writing it back."""
    import cn2an

    try:
        value = int(cn2an.cn2an(said, "normal"))
    except (ValueError, KeyError, IndexError):
        return None

    def plain(text: str) -> str:
        without_zeros = re.sub("[零〇]", "", text.replace("两", "二"))
        return without_zeros.replace("一十", "十")

    exact = plain(cn2an.an2cn(value))
    shortened = len(said) > 2 and said[-2] in "百千万" and plain(said) == exact[:-1]  # 一万五
    return value if not said.startswith("一十") and (plain(said) == exact or shortened) else None


def _decimal(said: str) -> Decimal | None:
    if said[0].isdecimal():
        return Decimal(said)
    whole, _, places = said.partition("点")
    value = _whole(whole)
    if value is None:
        return None
    return Decimal(f"{value}.{_spelt(places)}") if places else Decimal(value)


def _spelt(digits: str) -> str:
    return "".join(_DIGITS[digit] for digit in digits)


def _percentage(said: str, following: str) -> str | None:
    ends = [_decimal(end.removeprefix("百分之")) for end in re.split("[到至]", said)]
    if None in ends or following.startswith(("多", "几")):
        return None
    return re.sub("[^到至]+", lambda _: f"{ends.pop(0)}%", said)


def _year(said: str, following: str) -> str | None:
    year = said.removesuffix("年")
    value = _whole(year) if "千" in year else _spelt(year)
    return said.replace(year, str(value)) if value else None


def _parts(said: str, following: str) -> str | None:
    """Of a date or a time, each number in its place."""

    def in_digits(part: re.Match[str]) -> str:
        return "0" * len(part[1]) + str(_whole(part[2]))

    return re.sub(f"(零?)({_SMALL})(?!刻)", in_digits, said)


def _quantity(said: str, following: str) -> str | None:
    number = said.rstrip("万亿")
    scale = said[len(number) :]
    is_decimal = "点" in said
    amount = _decimal(number) if is_decimal else _decimal(said)
    if amount is None or said == "二百五":  # which is a fool
        return None
    measured = bool(re.match(_UNITS, following))
    counted = measured or bool(re.match(_MEASURES, following))
    at_end = following[:1] in ("", " ", "的", "左", "以", "到", "至")
    if is_decimal:  # not 一点一滴, 三点一线 or 第二点一定
        sure = counted or scale or said.startswith("零") or (at_end and not said.startswith("一点一"))
        return f"{amount}{scale}" if sure else None
    if amount < 10:
        return str(amount) if measured else None
    if said[-1] in _DIGITS and said[-2] in "百千万" and counted and not following.startswith(("块", "元")):
        return None  # 一百一个 is "a hundred each"
    if not (counted or (at_end and amount > 10) or len(said) > 4):
        return None
    return _with_scale(amount)


def _with_scale(amount: Decimal) -> str:
    """With 万 or 亿 where that takes at most two decimal places."""
    for scale, unit in _SCALES.items():
        if amount >= unit and not amount % (unit // 100):
            return f"{amount / unit:f}{scale}"
    return str(amount)


def _unchanged(said: str, following: str) -> None:
    return None


_PERCENT = f"(?:{_AMOUNT}|[0-9]{{1,9}}(?:\\.[0-9]{{1,9}})?)"
_MINUTES = f"(?:半|零?{_SMALL}分(?!之)|[一三]刻)"
_YEAR = f"(?:(?:一[六七八九]|二[零〇]){_DIGIT}{{2}}|[两二]千零{_SMALL})"
_MONTH = "(?:十[一二]?|[一二三四五六七八九])月"
_AFTER_MONTH = f"(?:{_SMALL}[日号]|(?=份|底|中旬|上旬|下旬)|(?<=年..)|(?<=年...))"
_TIME_OF_DAY = f"{_DAY_PARTS}{_SMALL}点{_MINUTES}?(?!{_NUMERAL})"
_CLOCK_TIME = f"{_NOT_AFTER}(?!一点){_SMALL}点(?:半|钟|[二三四五]十[一二三四五六七八九]?分)"
_PATTERNS: dict[str, tuple[str, Callable[[str, str], str | None]]] = {  # each with its writer, of it and what follows
    "percentage": (f"百分之{_PERCENT}(?:[到至](?:百分之)?{_PERCENT})?", _percentage),
    "fraction": (f"{_NUMERAL}{{1,8}}分之{_AMOUNT}", _unchanged),
    "item": (f"(?<=第){_SMALL}点", _unchanged),  # 第一点五个人 is no 1.5
    "guess": (f"{_NOT_AFTER}{_SMALL}[到至]{_SMALL}[十百千万亿]+", _unchanged),  # 三到五万 is not 3到50000
    "year": (f"{_NOT_AFTER}{_YEAR}(?:年|(?=[到至]{_YEAR}年))", _year),
    "date": (_NOT_AFTER + _MONTH + _AFTER_MONTH, _parts),
    "time": (f"{_TIME_OF_DAY}|{_CLOCK_TIME}", _parts),
    "quantity": (f"{_NOT_AFTER}(?![百千万亿]){_AMOUNT}(?:万亿|万|亿)?{_NOT_BEFORE}(?!点)", _quantity),
}
_FIGURE = "|".join(f"(?P<{name}>{pattern})" for name, (pattern, _) in _PATTERNS.items())  # compiled on first use
_WRITERS = {name: writer for name, (_, writer) in _PATTERNS.items()}
