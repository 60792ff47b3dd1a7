import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from earmark.languages import code_of, detect_language
from earmark.languages.tokens import may_end_sentence, split_words, word_key
from earmark.transcript import Mark, join_words


@settings(derandomize=True, max_examples=500)
@given(st.text(st.sampled_from("aB1 \n.,?!\"'“”()-—…好的，。「」$%é")) | st.text())
def test_words_join_back_into_the_text(text):
    words = split_words(text)
    assert join_words(words) == " ".join(text.split())
    assert all(word.text for word in words)


@pytest.mark.parametrize(
    ("token", "text", "kind"),
    [
        ("Dr.", "Dr.", Mark.NONE),
        ("U.S.", "U.S.", Mark.NONE),
        ("U.S.,", "U.S.", Mark.COMMA),
        ("Sra.", "Sra.", Mark.NONE),
        ("$1,200.50.", "$1,200.50", Mark.STOP),
        ("example.org/a?b=1", "example.org/a?b=1", Mark.NONE),
        ("C++", "C++", Mark.NONE),
        ("2.ª", "2.ª", Mark.NONE),
        ("-5,", "-5", Mark.COMMA),
        ('"why?"', "why", Mark.QUESTION),
        ("dogs'", "dogs", Mark.NONE),
    ],
)
def test_a_token_stays_whole(token, text, kind):
    [word] = split_words(token)
    assert (word.text, word.kind) == (text, kind)


def test_chinese_is_cut_into_characters_and_latin_words():
    assert [word.written for word in split_words("用iPhone 15，3.5小时。")] == [
        "用",
        "iPhone",
        "15，",
        "3.5",
        "小",
        "时。",
    ]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("hello there", "en"),
        ("quarterly revenue rose twelve percent driven by strong cloud demand while operating margins narrowed", "en"),
        ("bom dia a reunião em coimbra foi adiada quem avisa a equipa", "pt"),
        ("o governo anunciou hoje novas medidas de apoio às famílias portuguesas afetadas pela subida dos juros", "pt"),
        ("我們下午三點開始測試", "zh"),
        ("el gobierno ha dicho que no se puede hacer nada para que los precios de la luz bajen este año", "es"),
        ("wir haben gestern lange darüber gesprochen ob die brücke im märz geschlossen werden soll", "de"),
        ("guten morgen wie geht es dir heute", "de"),
        ("bonjour tout le monde je suis très content", "fr"),
        ("今日はとてもいい天気ですね", "ja"),
    ],
)
def test_languages_are_told_apart(text, language):
    assert detect_language([word_key(word.text) for word in split_words(text)]) == language


def test_tags_and_names_give_the_code():
    assert [code_of(tag) for tag in ("pt-PT", "pt_BR", "Portuguese", "ZH-tw", "cmn-Hans")] == ["pt"] * 3 + ["zh"] * 2


@pytest.mark.parametrize(
    "text",
    [
        "The study by Ruiz et al. (2019) covers farm No. 7 and Fig. 3 shows its yield.",
        "Sales at Acme Inc. rose in Jan. 2020.",
        "It is approx. ten pages of vol. 2, from p. 14, by Acme Ltd. and others, etc., as far as I know.",
        "She thanked Prof. A. B. Whitlow.",
        "She thanked John A. Smith.",
        "O Eng. Lima mora na Av. Brasil, diz o art. 5 na pág. 3 da Acme Ltda. em causa.",
        "Wir sehen z. B. Hrn. Weber am 3. Oktober bzw. im 2. Stock.",
        "Mme. Roux et M. Petit ont vu le chap. 2.",
        "La Srta. Ruiz vive en la Avda. Mayor, núm. 4.",
        "Il Sig. Rossi e l'amico leggono pag. 4.",
    ],
)
def test_an_abbreviation_ends_no_sentence(text):
    words = split_words(text)
    assert [word for word in words if word.ends_sentence] == words[-1:]


@pytest.mark.parametrize(
    "text",
    [
        "We need a plan A. Then we go.",
        "So did I. Tom left.",
        "He works at Acme Inc. She does not.",
        "I am 30. Then I stop.",
        "she said no. then we left.",
        "That was long ago. 2020 changed it.",
    ],
)
def test_a_stop_after_a_short_word_still_ends_one(text):
    assert sum(word.ends_sentence for word in split_words(text)) == 2


def test_only_some_abbreviations_can_close_a_sentence():
    texts = ["etc.", "U.S.", "Inc.", "Dr.", "J.", "e.g.", "No.", "word"]
    assert [text for text in texts if may_end_sentence(text)] == texts[:3]


@pytest.mark.parametrize("sign", [".", "「", ". ", "( ", "。", "- ", "“", "(—", ".,"])
def test_a_long_run_of_signs_is_cut_in_one_pass(sign):
    """A second pass for each sign would not end within the test's lifetime."""
    for text in ("a" + sign * 200_000 + ", b", "a " + sign * 200_000 + "。"):
        assert join_words(split_words(text)) == " ".join(text.split())
