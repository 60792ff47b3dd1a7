import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from earmark.languages.syllables import syllabify
from earmark.languages.syllables.phones import pronounce, read_phones

EXAMPLES = {  # the stressed syllable is in capitals
    "pt-PT": """CA.sa fa.LAR FA.lam HO.mens jar.DIM CAR.ro fi.lho.TI.nho GUER.ra Á.gua pa.ÍS PAIS ra.I.nha a.IN.da
        ju.IZ ca.IU BAIR.ro ÓR.gão ir.MÃS li.ÇÕES ra.pi.da.MEN.te ins.tru.MEN.to cons.ti.tu.i.ÇÃO psi.CÓ.lo.go
        his.TÓ.ri.a a.QUI pa.PÉIS PRAI.a""",
    "en": """MAKE MAKES LOOKED WAN.ted BOX.es TA.ble in.for.MA.tion e.co.NO.mic a.BI.li.ty en.gi.NEER re.PORT
        COM.pa.ny de.CI.ded SLOW.ly QUITE YEAR BE.ing RA.di.o DI.dn't WE'VE STATE.ment SEA""",
    "zh-TW": "電.池 我.們",
    "it": "ca.PI.to",
}


@pytest.mark.parametrize(("language", "spelt"), [(tag, one) for tag, text in EXAMPLES.items() for one in text.split()])
def test_syllables_and_stress(language, spelt):
    parts, stress = syllabify(spelt.replace(".", "").lower(), language)
    assert ".".join(part.upper() if index == stress else part for index, part in enumerate(parts)) == spelt


@pytest.mark.parametrize(
    ("key", "language", "count", "stress"),
    [("disse-lhe", "pt", 3, 0), ("guarda-chuva", "pt", 4, 2), ("我们", "zh", 2, 0), ("电池", "zh", 2, 1)],
)
def test_the_last_part_is_stressed_unless_it_leans(key, language, count, stress):
    found = syllabify(key, language)
    assert (len(found.parts), found.stress) == (count, stress)


def shape(pronunciation):
    return "".join("tna"[sound] for sound in pronunciation.sounds), pronunciation.sizes, pronunciation.stress


@pytest.mark.parametrize(
    ("key", "language", "expected"),
    [("shape", "en", ("tat", (3,), 0)), ("linha", "pt", ("nana", (2, 2), 0)), ("好", "zh", ("ta", (2,), 0))],
)
def test_phones_from_spelling(key, language, expected):
    assert shape(pronounce(key, language)) == expected


@pytest.mark.parametrize("labels", ["R EH1 K ER0 D", "R_B EH1_I K_I ER0_I D_E", "ˈɹ ɛ k ɚ d", "ɹ ˈɛ k ɚ d"])
def test_marked_stress_beats_the_spelling(labels):
    assert pronounce("record", "en").stress == 1
    assert shape(read_phones(labels.split(), pronounce("record", "en"))) == ("natat", (2, 3), 0)


def test_unmarked_stress_is_counted_from_the_end():
    assert shape(read_phones("t l f ɔ n ɨ".split(), pronounce("telefone", "pt"))) == ("tntana", (4, 2), 0)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.text(max_size=12) | st.text("aeiouyqgãéhlnrst'-", max_size=14), st.sampled_from(["en", "pt", "zh", None]))
def test_any_text_can_be_pronounced(key, language):
    sounds, sizes, stress = pronounce(key, language)
    assert sum(sizes) == len(sounds) and min(sizes) > 0 and 0 <= stress < len(sizes)
    if key.isalpha():
        assert "".join(syllabify(key, language).parts) == key
