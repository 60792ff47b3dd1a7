import unicodedata

import pytest
from factories import ROOT
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.stem.porter import PorterStemmer
from rouge_score.rouge_scorer import RougeScorer

from earmark.errors import InputError
from earmark.scoring.porter import porter_stem
from earmark.scoring.rouge import rouge_tokens, score_rouge

WORDS = "The ferry ferries dying died skies sky news new it's $1,200.50 well-tested a_b U.S. generously was ... — 3"
TEXTS = st.lists(st.sampled_from(WORDS.split()), max_size=25).map(" ".join)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(TEXTS, TEXTS)
def test_english_equals_rouge_score(summary, reference):
    theirs = RougeScorer(["rouge1", "rouge2", "rougeL"], use_stemmer=True).score(reference, summary)
    for name, ours in score_rouge(summary, [reference], "en-GB").items():
        assert tuple(ours) == pytest.approx(tuple(theirs[name]))


STEMS = "a ag y hop hopp fizz fall sky toy syzyg rel gener feud agr geo bl controll r2 sens ow cav conflat".split()
ENDINGS = """s es ies ied ed eed ing y e l at iz al alli ational tional enci izer bli entli eli ousli fulli logi
ization ator iveness aliti biliti icate ative alize ical ful ness ance er ible ement ment ent sion tion ion ou
ism iti ive ly""".split()


def test_the_stemmer_equals_nltks():
    made = {stem + first + second for stem in STEMS for first in ENDINGS for second in ["", *ENDINGS[:12], "ness"]}
    written = {token for page in (ROOT / "docs").glob("*.md") for token in rouge_tokens(page.read_text("utf-8"), None)}
    words = sorted(word for word in made | written | {"skies", "dying", "innings", "succeed"} if len(word) > 2)
    assert list(map(porter_stem, words)) == list(map(PorterStemmer().stem, words))


def test_accents_stay_in_their_words_however_they_are_encoded():
    assert rouge_tokens(unicodedata.normalize("NFD", "A Ação, já!"), "pt") == ["a", "ação", "já"]
    assert score_rouge("avó", ["avô"], "pt")["rouge1"].f == 0
    assert rouge_tokens("हिन्दी भाषा", "hi") == ["हिन्दी", "भाषा"]


def test_chinese_counts_characters_in_either_script():
    assert rouge_tokens("會議用 iPhone15。", "zh") == ["会", "议", "用", "iphone15"]
    assert score_rouge("今天开会", ["明天开会。"], "zh")["rouge2"].f == pytest.approx(2 / 3)


def test_several_references_are_averaged():
    assert score_rouge("red boat", ["red boat", "green car"], "en")["rougeL"] == (0.5, 0.5, 0.5)
    with pytest.raises(InputError):
        score_rouge("red boat", [], "en")
