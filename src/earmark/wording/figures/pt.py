"""Portuguese figures, as the press writes them: words up to ten, 20 mil, R$ 1,5 milhão, 5%, 10h30, 3 de maio."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from earmark.languages.language import words
from earmark.languages.pt import PORTUGUESE
from earmark.wording.draft import Tokens, key_before
from earmark.wording.figures.numbers import MILLION, Number, Numerals, ordinal_value
from earmark.wording.figures.writer import YEARS, Figure, FigureWriter, Rule, hundredths

_HUNDREDS = "duzent trezent quatrocent quinhent seiscent setecent oitocent novecent".split()
_SMALL = words(
    """zero um uma dois duas três quatro cinco seis sete oito nove dez onze doze treze catorze quatorze quinze
    dezasseis dezesseis dezassete dezessete dezoito dezanove dezenove vinte trinta quarenta cinquenta sessenta setenta
    oitenta noventa cem cento mil"""
).union(stem + ending for stem in _HUNDREDS for ending in ("os", "as"))
# A "bilião" is a thousand or a million millions, by country. It stays a word, so only its rank matters.
_SCALES = {
    stem + ending: unit
    for stem, unit in {"milh": MILLION, "bilh": 10**9, "bili": 10**12, "trilh": 10**12}.items()
    for ending in ("ão", "ões")
}
_ORDINAL_STEMS = """primeir segund terceir quart quint sext sétim oitav non décim vigésim trigésim quadragésim
    quinquagésim sexagésim septuagésim octogésim nonagésim centésim""".split()
_ORDINALS = frozenset(stem + ending for stem in _ORDINAL_STEMS for ending in "oa")
_MONTHS = words("janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro")
_BEFORE_YEAR = words("em de desde até ano")
_BEFORE_TIME = words("às pelas")
_DAY_PARTS = words("manhã tarde noite madrugada")
_COUNT_WORDS = {str(value): word for value, word in enumerate("três quatro cinco seis sete oito nove dez".split(), 3)}
_REAIS = "R$ {}"
_CALLED_REAL = words("problemas motivos razões objetivos interesses riscos possibilidades")  # "dois reais motivos"
_ABBREVIATED = {
    **{"quilómetros": "km", "quilômetros": "km", "centímetros": "cm", "milímetros": "mm", "quilogramas": "kg"},
    **{"quilos": "kg", "miligramas": "mg", "mililitros": "ml", "megawatts": "MW", "gigabytes": "GB"},
}
_UNITS = {
    **dict.fromkeys(("por cento", "porcento", "%"), "{}%"),
    **dict.fromkeys(("reais", "de reais"), _REAIS),
    **{name: "{} " + short for name, short in _ABBREVIATED.items()},
    **{short.lower(): "{} " + short for short in _ABBREVIATED.values()},
    **{f"{name} por hora": "{} km/h" for name in ("quilómetros", "quilômetros")},
    **{f"{name} quadrados": "{} km²" for name in ("quilómetros", "quilômetros")},
    **{"metros quadrados": "{} m²", "graus celsius": "{} °C", "graus centígrados": "{} °C"},
}
_NUMERALS = Numerals(
    code="pt",
    small=_SMALL,
    multipliers=words("mil"),
    thousand="mil",
    scales=_SCALES,
    joiner="e",
    joined_after=_SMALL.union(_SCALES),
    points=words("vírgula"),
    zeros=words("zero"),
    half=("e", "meio"),
    decimal_sign=",",
    group_sign=".",
    least_grouped=1000,
    scale_takes_of=True,
)
_IN_PORTUGAL = replace(_NUMERALS, group_sign=" ", least_grouped=10_000)


class PortugueseFigures(FigureWriter):
    language = PORTUGUESE
    starters = _ORDINALS | {"r$"}
    least_in_digits = 11
    numerals = _NUMERALS
    count_words = _COUNT_WORDS
    units = _UNITS
    signs = ("R$",)
    measures = words("euros dólares libras cêntimos centavos graus metros litros toneladas gramas hectares")
    counted = words("segundos minutos horas dias semanas meses anos vezes pessoas pontos")
    labels = words("página artigo capítulo número versão sala secção seção figura tabela dia")
    links = words("a ou e")
    between = "entre"
    vague = words("alguns algumas uns umas vários várias por")
    fractions = words("terços quartos quintos décimos centésimos avos")

    def __init__(self, tokens: Tokens, tag: str) -> None:
        super().__init__(tokens, tag)
        self.european = tag.lower().replace("_", "-").endswith("-pt")
        self.numerals = _IN_PORTUGAL if self.european else _NUMERALS

    def rules(self) -> Sequence[Rule]:
        return self._date, self._time, self._ordinal, self._idiom, self.signed, self.digit_string, self.quantity

    def amount(self, number: Number) -> str:
        """Round thousands are written with the word: "20 mil", "12,5 mil", "3,5 mil milhões"."""
        step = 100 if number.scale or number.amount > 10_000 else 1000
        if 1000 < number.amount < MILLION and not number.amount % step:
            return f"{self.numerals.digits(Decimal(int(number.amount)) / 1000)} mil {number.scale}".rstrip()
        return super().amount(number)

    def scale_for(self, number: Number, scale: str) -> str:
        return scale.replace("ões", "ão") if number.amount < 2 else scale

    def plain(self, at: int, number: Number) -> str:
        cued = number.whole != 2000 or key_before(self.tokens, at) in _BEFORE_YEAR or self.is_beside_year(at, number)
        is_year = number.whole in YEARS and cued and not self._counts(number.stop)
        return str(number.whole) if is_year else self.amount(number)

    def _counts(self, at: int) -> bool:
        key = self.key(at)
        return key.endswith("s") and key not in self.language.function_words

    def measured(self, at: int, number: Number) -> Figure | None:
        unit = self.unit(number.stop)
        if unit and unit.pattern == _REAIS and self.key(unit.stop) in _CALLED_REAL:
            return None
        if unit and unit.pattern == _REAIS and self.key(unit.stop) == "e" and self.key(unit.stop + 1):
            cents = self.whole(unit.stop + 1, 1, 99)
            if cents and number.whole is not None and self.key(cents.stop) == "centavos":
                return Figure(_REAIS.format(self.amount(hundredths(number, cents))), cents.stop + 1)
        return super().measured(at, number)

    def _idiom(self, at: int) -> Figure | None:
        """Alone, "cem" and "cento" stay words, as "mil" does. So do "mil e uma" and "oito ou oitenta"."""
        key = self.tokens[at].key
        if (key, self.key(at + 1), self.key(at + 2)) == ("oito", "ou", "oitenta") and not self.is_counted(at + 3):
            return Figure(None, at + 3)
        if (key_before(self.tokens, at), key, self.key(at + 1)) == ("outros", "quinhentos", ""):
            return Figure(None, at + 1)
        number = self.numerals.read(self.tokens, at) if key in ("cem", "cento", "mil") else None
        if number is None:
            return None
        if key == "cento" and key_before(self.tokens, at) == "por":
            return Figure(None, at + 1)
        alone = number.stop == at + 1 and not (key == "cem" and self.is_measured(number.stop))
        return Figure(None, number.stop) if alone or number.whole == 1001 else None

    def _date(self, at: int) -> Figure | None:
        """As "um de maio" may be "one from May", the first needs its ordinal or "dia"."""
        key = self.tokens[at].key
        day = Number(Decimal(1), at + 1) if key == "primeiro" else self.whole(at, 1, 31)
        if day is None or self.key(day.stop) != "de" or self.key(day.stop + 1) not in _MONTHS:
            return None
        if key in ("um", "uma", "duas") and key_before(self.tokens, at) != "dia":
            return None
        written = self._with_ending(1, "o") if key == "primeiro" else day.whole
        return Figure(f"{written} de {self.tokens[day.stop + 1].text}", day.stop + 2)

    def _time(self, at: int) -> Figure | None:
        """As in "às dez e meia", "às três da tarde"; not "às três pessoas"."""
        hour = self.whole(at, 0, 24) if key_before(self.tokens, at) in _BEFORE_TIME else None
        if hour is None:
            return None
        stop = hour.stop + (self.key(hour.stop) == "horas")
        minutes = ""
        said = self.whole(stop + 1, 1, 59) if self.key(stop) == "e" and self.key(stop + 1) else None
        if (self.key(stop), self.key(stop + 1)) == ("e", "meia"):
            minutes, stop = "30", stop + 2
        elif said and self.key(said.stop) == "minutos":
            minutes, stop = f"{said.whole:02}", said.stop + 1
        elif said and not self._counts(said.stop):
            minutes, stop = f"{said.whole:02}", said.stop
        part_of_day = self.key(stop) == "da" and self.key(stop + 1) in _DAY_PARTS
        is_duration = self.key(stop) in ("semanais", "diárias", "anuais", "por")
        if is_duration or not (stop > hour.stop or part_of_day):
            return None
        return Figure(f"{hour.whole}h{minutes}", stop)

    def _ordinal(self, at: int) -> Figure | None:
        if self.tokens[at].key not in _ORDINALS:
            return None
        stop = at + 1
        while self.key(stop) in _ORDINALS and stop < at + 3:
            stop += 1
        value = ordinal_value(" ".join(token.key for token in self.tokens[at:stop]), "pt")
        is_fraction = key_before(self.tokens, at) in ("um", "uma") and stop == at + 1
        if value is None or value < self.least_in_digits or is_fraction:
            return Figure(None, stop)
        return Figure(self._with_ending(value, self.tokens[stop - 1].key[-1]), stop)

    def _with_ending(self, value: int, vowel: str) -> str:
        return f"{value}{'.' * self.european}{'ª' if vowel == 'a' else 'º'}"
