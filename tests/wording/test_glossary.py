import pytest

from earmark.errors import InputError
from earmark.wording import Glossary
from earmark.wording.glossary import Entry

GLOSSARY = Glossary.parse(
    """
    # People
    Monro
    Siobhán Katz = shiv on cats
    Daniel
    Paulo
    Iran
    Australia
    # Firms
    Apple
    YouTube
    Kubernetes
    Cytiva = site Tiva, psych Tiva
    "Acme, Inc."
    Marlow Bay
    OEMs
    e-mail = email
    Camilo
    """
)


@pytest.mark.parametrize(
    ("heard", "printed"),
    [
        ("Ask Monroe, or Munro's aide, or monro.", "Ask Monro, or Monro's aide, or Monro."),
        ("Ask Mr. Monroe.", "Ask Mr. Monro."),
        ("Shiv on cats met Siobhan Katz.", "Siobhán Katz met Siobhán Katz."),
        ("It runs on kubernetis and you tube.", "It runs on Kubernetes and YouTube."),
        ("Email me an email.", "E-mail me an e-mail."),
        ("Both site Tiva and Sytiva grew.", "Both Cytiva and Cytiva grew."),
        ("We live in Marlowe Bay, by Acme Inc.", "We live in Marlow Bay, by Acme, Inc."),
    ],
)
def test_near_misses_are_corrected(shown, heard, printed):
    assert shown(heard, clean=False, glossary=GLOSSARY) == printed


def test_ordinary_words_and_other_names_stay(shown):
    text = "An apple, a manor or a denial for Daniela and Paula, in Iraq or Austria, says an Australian. A mellow bay."
    text += " The OEM's chief is Camilla."
    assert shown(text, glossary=GLOSSARY) == text


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "We met Pedro, Peter and Martin at Columbia, and spoke of Marilyn Monroe."),
        ("pt", "Falei com o Pedro e o Martin."),
        ("es", "Hablé con Pedro y Martín."),
    ],
)
def test_another_real_name_stays(shown, language, text):
    assert shown(text, language, glossary=Glossary.parse("Petro\nMarten\nColombia\nMonro")) == text


def test_a_rare_form_of_an_ordinary_word_stays(shown):
    text = "He scribed a line and flickered."
    assert shown(text, glossary=Glossary.parse("Scribd\nFlickrd")) == text


def test_two_people_whose_names_sound_alike_are_both_listed(shown):
    text = "Catherine met Katherine."
    assert shown(text, glossary=Glossary.parse("Catherine\nKatherine")) == text


def test_a_name_is_not_made_a_figure(shown):
    assert shown("play twenty one pilots", glossary=Glossary.parse("Twenty One Pilots = twenty one pilots")) == (
        "play Twenty One Pilots"
    )


def test_two_entries_that_are_as_near_leave_the_word(shown):
    assert shown("Ask Manro.", glossary=Glossary.parse("Monro\nMunro")) == "Ask Manro."


@pytest.mark.parametrize(
    ("language", "entries", "heard", "printed"),
    [
        ("pt", "Luiz Sousa\nRosa", "O Luís Souza viu a rosa.", "O Luiz Sousa viu a rosa."),
        ("zh", "唐鳳\n公事", "请唐风来公司。", "请唐鳳来公司。"),
        ("de", "Meier = Mayer", "Herr Mayer baut die Mauer.", "Herr Meier baut die Mauer."),
        ("fr", "Dupont", "Il voit Dupond du pont.", "Il voit Dupont du pont."),
    ],
)
def test_other_languages(shown, language, entries, heard, printed):
    assert shown(heard, language, glossary=Glossary.parse(entries)) == printed


def test_changes_are_listed(shown, caplog):
    shown("Monroe met Monroe and Monro on you tube.", glossary=GLOSSARY)
    assert caplog.messages == ["the glossary changed Monroe → Monro (2 times), you tube → YouTube"]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("g.txt", "José = Jose, Josie\nAcme\n".encode()),
        ("g.txt", "José\tJose\tJosie\r\n\r\n Acme \r\n".encode("utf-16")),
        ("g.csv", 'Term,Wrong\r\nJosé,"Jose, Josie"\r\nAcme,\r\n,\r\n'.encode("utf-8-sig")),
        ("g.csv", "House style\n\n,Notes,Wrong forms,Name\n,a chef,Jose;Josie,José\n,,,Acme\n".encode()),
        ("g.csv", "sep=;\nJosé;Jose;Josie\nAcme;;\n".encode()),
    ],
)
def test_a_file_is_read_however_it_was_saved(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert Glossary.read(tmp_path / name).entries == (Entry("José", ("Jose", "Josie")), Entry("Acme"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Acme\nMonro, Munro", "line 2: ',' may part two forms"),
        ("Monroe -> Monro", "line 1: '->' may part"),
        ("= Monroe", "line 1: a form needs a letter"),
        ("Monro = Munro\nMonroe = munro", "wrong for both"),
        ("x" * 101, "at most 100 characters"),
    ],
)
def test_a_doubtful_line_is_refused(tmp_path, text, message):
    (tmp_path / "g.txt").write_text(text, "utf-8")
    with pytest.raises(InputError, match=f"g.txt.*{message}"):
        Glossary.read(tmp_path / "g.txt")


def test_a_glossary_is_written_as_it_is_read():
    glossary = GLOSSARY.with_entry('#1 "Best" = x', "a, b").with_entry("Munro", "Monro")
    assert Glossary.parse(glossary.text) == glossary
    assert "Monro" not in glossary.hotwords.split(", ")
