import re
from decimal import Decimal

import cn2an
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from num2words import num2words

ENGLISH = [
    ("one billion two hundred ninety five million dollars", "$1.295 billion"),
    ("twelve people and nine cats", "12 people and nine cats"),
    ("a hundred and five", "105"),
    ("two point oh five", "2.05"),
    ("up point five percent", "up 0.5%"),
    ("one and a half per cent", "1.5%"),
    ("two point five thousand jobs", "2,500 jobs"),
    ("in nineteen oh five and two thousand and nineteen", "in 1905 and 2019"),
    ("from two thousand ten to twenty twenty one", "from 2010 to 2021"),
    ("between nineteen ninety and two thousand", "between 1990 and 2000"),
    ("June twenty twenty or June twenty twenty twenty one", "June 2020 or June 20, 2021"),
    ("June twenty two thousand nineteen", "June 20, 2019"),
    ("in June twenty two thousand people came", "in June 22,000 people came"),
    ("on May first two thousand people came", "on May 1st 2,000 people came"),
    ("the best year was nineteen ninety nine", "the best year was 1999"),
    ("the price for twenty twenty one", "the price for 2021"),
    ("from nineteen ninety to nineteen ninety five", "from 1990 to 1995"),
    ("on page twenty two of the report", "on page 22 of the report"),
    ("twelve and two thousand five hundred", "12 and 2,500"),
    ("the nineteen sixties", "the 1960s"),
    ("March thirty first twenty twenty", "March 31st, 2020"),
    ("the third of May", "the 3rd of May"),
    ("the twenty first century", "the 21st century"),
    ("at nine thirty a m", "at 9:30 a.m."),
    ("at ten fifteen tomorrow", "at 10:15 tomorrow"),
    ("two dollars and five cents", "$2.05"),
    ("five to ten percent", "5% to 10%"),
    ("five to ten million dollars", "$5 million to $10 million"),
    ("5 million 300 thousand dollars", "$5.3 million"),
    ("hindsight is twenty twenty", "hindsight is 20/20"),
    ("call oh two oh seven nine four six", "call 0207946"),
    ("about one million five", "about 1 million five"),
    ("between five hundred and six hundred", "between 500 and 600"),
    ("fifteen twenty minutes", "15, 20 minutes"),
    ("five kilometers at sixty miles an hour", "5 km at 60 mph"),
    ("a twenty-five-year-old", "a 25-year-old"),
    ("in q three on slide five", "in Q3 on slide 5"),
    ("call five five five oh one two three", "call 5550123"),
    ("two hundred, uh, fifty million", "250 million"),
    ("in the u s and the u k.", "in the U.S. and the U.K."),
    ("a c e o and an a p i", "a CEO and an API"),
    ("write to help at example dot org", "write to help@example.org"),
    ("our website at example dot com slash about", "our website at example.com/about"),
]
PORTUGUESE = [
    ("dois mil e quinhentos reais", "R$ 2.500"),
    ("dez por cento de vinte mil casas", "10% de 20 mil casas"),
    ("três vírgula cinco milhões de pessoas", "3,5 milhões de pessoas"),
    ("um milhão e duzentos mil euros", "1.200.000 euros"),
    ("dois milhões e meio de reais", "R$ 2,5 milhões"),
    ("três vírgula cinco mil milhões", "3,5 mil milhões"),
    ("de um a três milhões de reais", "de R$ 1 milhão a R$ 3 milhões"),
    ("3 mil e 500 reais", "R$ 3.500"),
    ("entre 3 mil e 500 mil", "entre 3 mil e 500 mil"),
    ("em mil novecentos e noventa", "em 1990"),
    ("primeiro de maio de dois mil e vinte e três", "1º de maio de 2023"),
    ("entre dois mil e dois mil e dez", "entre 2000 e 2010"),
    ("às dez e meia", "às 10h30"),
    ("a vigésima primeira vez", "a 21ª vez"),
    ("entre vinte e trinta anos", "entre 20 e 30 anos"),
    ("ana arroba exemplo ponto com ponto br", "ana@exemplo.com.br"),
]
MANDARIN = [
    ("增长百分之五点二你怎么看", "增长5.2%你怎么看"),
    ("百分之十到二十", "10%到20%"),
    ("二零二三年三月五日下午三点半", "2023年3月5日下午3点半"),
    ("二零二三到二零二五年", "2023到2025年"),
    ("一亿两千万元", "1.2亿元"),
    ("兩萬五千人", "2.5萬人"),
    ("五公里要十分钟", "5公里要10分钟"),
]


@pytest.mark.parametrize(
    ("language", "said", "printed"),
    [
        *(("en", *pair) for pair in ENGLISH),
        *(("pt", *pair) for pair in PORTUGUESE),
        *(("zh", *pair) for pair in MANDARIN),
        ("pt-PT", "doze mil trezentos e quarenta no vigésimo dia", "12 340 no 20.º dia"),
    ],
)
def test_figures_follow_the_language(shown, language, said, printed):
    assert shown(said, language) == printed
    assert shown(printed, language) == printed


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "One of them came first, for a second, a thousand times."),
        ("en", "Half a million dollars, a few hundred cats, two thirds and one tenth of it."),
        ("en", "Two or three hundred, twenty to thirty thousand, about two fifty."),
        ("en", "At one point two people left, in version one point two point three."),
        ("en", "You may first see a thirty second spot for Ocean's Eleven. One two three four five."),
        ("en", "From 1997 to 2001, in 90210, on the iPhone 7 model, 007 and J. K. Rowling saw the dot com bubble."),
        ("pt", "Um dia, uma vez, mil e uma noites, cem casas, um real problema, às três pessoas, na segunda."),
        ("en", "It costs nineteen ninety nine, or twenty fifty a month, in twenty five dollar bills."),
        ("en", "It was nineteen ninety nine. The price is twenty fifty. I bought it for nineteen ninety five."),
        ("en", "It fell from twenty nine ninety nine to nineteen ninety nine."),
        ("en", "On June twenty two thousand people came, and by March thirty one million people had left."),
        ("en", "On page twenty two hundred people are named. At ten thirty five people left."),
        ("en", "At fourteen hundred hours, in nineteen hundred, in the eighteen hundreds, the ten thousandth came."),
        ("en", "In two thousand twenty people got a B a C and a D."),
        ("pt", "São outros quinhentos, é oito ou oitenta, por dois reais motivos."),
        ("zh", "第一点五个人，大年三十。"),
        ("pt", "Este é o primeiro ponto com que lido, e a casa é a nossa."),
        (
            "zh",
            "一起，十分，千万不要，万一，一点一滴，三四十个，十几个，三分之一，三到五万，三十而立，星期三十个人。八月十五。",
        ),
    ],
)
def test_what_is_no_figure_or_may_be_two_stays(shown, language, text):
    assert shown(text, language) == text


@pytest.mark.parametrize(
    ("language", "versions"),
    [
        ("en", ["five percent", "5 percent", "5 %", "5%", "5 per cent"]),
        ("en", ["one point five million dollars", "1.5 million dollars", "$1.5 million", "$1,500,000"]),
        ("en", ["five thousand dollars", "$5000", "5,000 dollars", "5 thousand dollars"]),
        ("en", ["at nine a m", "at 9am", "at 9 AM", "at 9 a.m."]),
        ("en", ["we saw three people", "we saw 3 people"]),
        ("en", ["ten thousand people", "10000 people"]),
        ("pt", ["vinte mil reais", "20 mil reais", "R$20 mil", "R$ 20.000"]),
        ("zh", ["百分之五点二", "百分之5.2", "5.2%"]),
    ],
)
def test_a_figure_is_alike_however_it_was_written(shown, language, versions):
    assert len({shown(version, language) for version in versions}) == 1


SCALES = {"million": 6, "billion": 9, "trillion": 12, "mil": 3, "milhão": 6, "milhões": 6, "bilhão": 9, "bilhões": 9}
SCALES |= {"万": 4, "亿": 8}
round_numbers = st.builds(lambda digits, zeros: digits * 10**zeros, st.integers(11, 9999), st.integers(0, 7))
numbers = st.integers(11, 10**4) | st.integers(11, 10**11) | round_numbers
quick = settings(derandomize=True, max_examples=300, deadline=None)


def value_of(printed, group=",", point="."):
    """Read by other means than the product's; fails unless the text is one figure."""
    digits, scales = re.fullmatch(r"([\d.,]+) ?(\D*)", printed).groups()
    exponent = sum(SCALES[scale] for scale in re.findall(r"[万亿]|\w+", scales))
    return Decimal(digits.replace(group, "").replace(point, ".")).scaleb(exponent)


def spoken(number, language):
    return num2words(number, lang=language).replace(",", "").replace("-", " ")


@quick
@given(numbers, st.booleans())
def test_an_english_figure_keeps_its_value(shown, number, with_and):
    said = spoken(number, "en").replace(" and ", " and " if with_and else " ")
    printed = shown(f"{said} dollars")
    if re.search("(illion) and", said):  # "five million and six" may be two numbers, and is shown as two
        assert sum(value_of(part.strip("$")) for part in printed.split(" and ")) == number
    else:
        assert value_of(printed.removeprefix("$")) == number


@quick
@given(st.integers(0, 999), st.text("0123456789", min_size=1, max_size=4))
def test_a_decimal_keeps_every_place(shown, whole, places):
    said = " ".join(spoken(int(digit), "en") for digit in places)
    assert shown(f"{spoken(whole, 'en')} point {said} percent") == f"{whole}.{places}%"


@quick
@given(st.integers(1, 9), st.integers(1, 9), st.sampled_from([100, 1000, 10**6]), st.sampled_from(["and", "to", "or"]))
def test_two_numbers_are_not_run_together(shown, one, other, unit, link):
    printed = shown(f"{spoken(one * unit, 'en')} {link} {spoken(other * unit, 'en')}")
    assert [value_of(part) for part in printed.split(f" {link} ")] == [one * unit, other * unit]


@quick
@given(numbers.filter(lambda number: number not in (100, 1000, 1001)))
def test_a_portuguese_figure_keeps_its_value(shown, number):
    parts = shown(spoken(number, "pt_BR"), "pt").split(" e ")  # "um milhão e duzentos" is shown as it is said
    small = {spoken(value, "pt_BR"): value for value in (*range(11), 100, 1000)}
    assert sum(small.get(part) or value_of(part, ".", ",") for part in parts) == number


@quick
@given(numbers)
def test_a_mandarin_figure_keeps_its_value(shown, number):
    assert value_of(shown(cn2an.an2cn(number) + "元", "zh").removesuffix("元")) == number
