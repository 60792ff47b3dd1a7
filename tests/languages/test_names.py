from dataclasses import fields

import pytest

from earmark.languages import LANGUAGES, code_of, language_name, standard_tag
from earmark.languages.tokens import word_key


@pytest.mark.parametrize(
    ("code", "tags"),
    [
        ("es", ["spanish", "Castilian", "spa", "es-419"]),
        ("ja", ["jpn", "JAPANESE"]),
        ("de", ["ger", "deu", "german"]),
        ("ht", ["haitian creole"]),
        ("he", ["iw", "heb"]),
        ("ar", ["arb"]),
        ("el", ["greek", "ell"]),
        ("yue", ["cantonese", "yue-HK"]),
        ("haw", ["hawaiian"]),
        ("klingonish", ["Klingonish"]),
    ],
)
def test_every_name_and_code_of_a_language_gives_the_shortest(code, tags):
    assert {code_of(tag) for tag in tags} == {code}


def test_a_standard_tag_keeps_its_region_and_script():
    assert [standard_tag(tag) for tag in ("spanish", "por_BR", "zh-Hant-TW")] == ["es", "pt-BR", "zh-Hant-TW"]


def test_languages_have_english_names():
    names = [language_name(tag) for tag in ("de", "zh-TW", "ms", "el", "qq")]
    assert names == ["German", "Chinese", "Malay", "Greek", "qq"]


@pytest.mark.parametrize("language", LANGUAGES.values(), ids=LANGUAGES)
def test_word_lists_hold_keys(language):
    lists = [getattr(language, each.name) for each in fields(language) if each.name != "titles"]
    listed = {word for words in lists if isinstance(words, frozenset) for word in words}
    assert listed > language.fillers
    assert {word_key(word) for word in listed} == listed
