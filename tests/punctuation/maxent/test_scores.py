"""The shipped models and taggers."""

import subprocess
import sys

import numpy as np
import pytest
from factories import timed, transcript_of
from hypothesis import given, settings
from hypothesis import strategies as st

import earmark
from earmark._base.files import SHIPPED_MODELS
from earmark.errors import InputError
from earmark.languages.tokens import split_words
from earmark.linear.tagger import TAGS, tag
from earmark.punctuation.maxent.punctuator import load_maxent
from earmark.punctuation.maxent.spellings import spelling
from earmark.punctuation.prosody import PROSODY_NAMES
from earmark.transcript import Mark, Word

MODEL = load_maxent()
LANGUAGES = ("en", "pt", "zh")
TEXTS = {
    "en": "we opened the new bridge last week people cross it every day",
    "pt": "a ponte abriu na semana passada muita gente passa lá todos os dias",
    "zh": "大桥上周通车了很多人每天都从那里经过",
}
BOUNDARIES = {"en": 6, "pt": 5, "zh": 6}


def punctuated(text, language):
    return earmark.punctuate(transcript_of(text, language), punctuator="maxent").text


def spoken(language, pause, at):
    """Evenly spoken words with one pause."""
    words = split_words(TEXTS[language])
    starts = [0.25 * index + pause * (index > at) for index in range(len(words))]
    return timed([(word.text, start, start + 0.25) for word, start in zip(words, starts, strict=True)], language).words


@pytest.mark.parametrize("language", LANGUAGES)
@settings(derandomize=True, max_examples=30, deadline=None)
@given(
    st.lists(
        st.text(min_size=1, max_size=4) | st.sampled_from(["um", "ah", "我们", "的", "3.5", "\ud800"]), max_size=12
    )
)
def test_any_words_get_probabilities(language, texts):
    words = [Word(text) for text in texts]
    scores = MODEL.score(words, language)
    for table in (scores.marks, scores.cases):
        assert table.shape == (len(words), 4)
        assert table.sum(1) == pytest.approx(np.ones(len(words)), abs=1e-4)
    assert len(tags := tag(texts, language)) == len(words)
    assert set(tags) <= set(TAGS)


def test_marks_and_case_in_the_input_are_not_read():
    plain, dressed = (MODEL.score(split_words(text), "en") for text in ("we left it rained", "WE left? It, rained."))
    assert (plain.marks == dressed.marks).all()
    assert (plain.cases == dressed.cases).all()


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_pause_raises_the_odds_of_a_stop_in_every_language(language):
    at = BOUNDARIES[language]
    without, with_pause = (MODEL.score(spoken(language, pause, at), language).marks[at] for pause in (0, 0.9))
    assert with_pause[Mark.STOP] / with_pause[Mark.NONE] > 10 * without[Mark.STOP] / without[Mark.NONE]


def test_estimated_times_count_for_nothing():
    estimated = [word._replace(estimated=True) for word in spoken("en", 0.9, 3)]
    assert MODEL.score(estimated, "en").marks == pytest.approx(MODEL.score(split_words(TEXTS["en"]), "en").marks)


def test_a_change_of_speaker_counts_without_times():
    words = split_words(TEXTS["en"])
    turns = [word._replace(speaker="AB"[index > 6]) for index, word in enumerate(words)]
    one, two = (MODEL.score(given, "en").marks[6] for given in (words, turns))
    assert two[Mark.STOP] / two[Mark.NONE] > 2 * one[Mark.STOP] / one[Mark.NONE]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_rising_voice_raises_the_odds_of_a_question(language):
    words, at = spoken(language, 0.9, BOUNDARIES[language]), BOUNDARIES[language]

    def odds(direction):
        prosody = np.zeros((len(words), len(PROSODY_NAMES)), np.float32)
        prosody[:, [PROSODY_NAMES.index("voiced"), PROSODY_NAMES.index("heard")]] = 1
        for name in ("pitch_end", "pitch_end_slope", "word_pitch_slope", "last_syllable_pitch_slope"):
            prosody[at, PROSODY_NAMES.index(name)] = direction
        marks = MODEL.score(words, language, prosody).marks[at]
        return marks[Mark.QUESTION] / marks[Mark.STOP]

    assert odds(1.5) > 1.5 * odds(-1.5)


def test_the_end_of_a_window_is_not_taken_for_the_end_of_a_sentence():
    for text in ("we went to the", "and i think that we should", "it was one of"):
        assert MODEL.score(split_words(text), "en").marks[-1, Mark.NONE] > 0.8


def test_a_hesitation_does_not_hide_the_words_around_it():
    assert punctuated("thank you very much um can you hear me", "en") == "Thank you very much. Um, can you hear me?"


def test_questions_and_capitals():
    text = punctuated("did you see the iphone on youtube i think nato met in lisbon on monday", "en")
    assert text == "Did you see the iPhone on YouTube? I think NATO met in Lisbon on Monday."
    assert punctuated("o que é que a onu vai fazer em lisboa", "pt") == "O que é que a ONU vai fazer em Lisboa?"


def test_mandarin_scores_the_same_in_both_scripts_and_any_tokens():
    characters = MODEL.score(split_words("我们下午开始测试你觉得够吗"), "zh").marks
    assert MODEL.score(split_words("我們下午開始測試你覺得夠嗎"), "zh-TW").marks == pytest.approx(characters)
    tokens = [Word(text) for text in "我们 下午 开始 测试 你 觉得 够 吗".split()]
    assert MODEL.score(tokens, "zh").marks == pytest.approx(characters[[1, 3, 5, 7, 8, 10, 11, 12]])
    assert characters[[0, 2, 4, 6], Mark.NONE].min() > 0.999


def test_mandarin_lists_take_their_own_comma():
    assert punctuated("美国英国法国和日本都参加了", "zh") == "美国、英国、法国和日本都参加了。"


def test_an_unknown_language_is_refused():
    with pytest.raises(InputError, match="knows en, pt, zh and not 'de'"):
        MODEL.score([Word("ja")], "de")


def test_spellings():
    assert [spelling(key, "en") for key in ("iphone", "mcdonald's", "table")] == ["iPhone", "McDonald's", None]
    assert spelling("iphone", "pt-PT") == spelling("iphone", "zh") == "iPhone"
    assert spelling("iphone", "../de") is None


def test_spellings_load_without_the_model():
    code = "import sys; from earmark.punctuation.maxent.spellings import *; "
    code += "spelling('a', 'en'); print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


@pytest.mark.parametrize(
    ("language", "text", "tags"),
    [
        ("en", "they will book a room in the old hotel", "PRON AUX VERB DET NOUN ADP DET ADJ NOUN"),
        ("en", "she read the book and left", "PRON VERB DET NOUN CCONJ VERB"),
        ("pt", "o governo aprovou duas leis na reunião", "DET NOUN VERB NUM NOUN ADP NOUN"),
        ("zh", "我 們 在 北京 學 習 3 c++", "PRON PRON ADP PROPN VERB VERB NUM X"),
        ("de", "guten tag", "X X"),
    ],
)
def test_tags(language, text, tags):
    assert tag(text.split(), language) == tags.split()


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_language_takes_under_four_megabytes(language):
    assert 1e6 < sum(file.stat().st_size for file in SHIPPED_MODELS.glob(f"*-{language}/*")) < 4e6
