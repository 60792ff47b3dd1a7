"""Where sentences end, and what tags, cues and other languages have to do with it."""

from dataclasses import replace

import numpy as np
import pytest
from factories import transcript_of
from hypothesis import given, settings
from hypothesis import strategies as st

import earmark
from earmark.punctuation import restoration
from earmark.punctuation.evidence.layout import line_odds
from earmark.punctuation.model import Scores
from earmark.punctuation.speech import Break
from earmark.punctuation.stream import PunctuationStream
from earmark.settings import Settings
from earmark.transcript import Mark, Segment, Transcript, Word, join_words

TAGS = {">>": "turn", "[Music]": "music", "[laughs]": "sound", "[音乐]": "music"}


def tagged(text, language="en"):
    words = tuple(
        Word(token, tag=TAGS[token]) if token in TAGS else transcript_of(token).words[0] for token in text.split()
    )
    return Transcript(words, (Segment(0, len(words)),), language)


def sentences(transcript, **options):
    result = earmark.punctuate(transcript, **options)
    return [join_words(result.words_of(segment)) for segment in result.segments]


def cues(tmp_path, texts, gap=0.1):
    def clock(seconds):
        return f"00:{int(seconds // 60):02}:{seconds % 60:06.3f}".replace(".", ",")

    starts = [number * (3 + gap) for number in range(len(texts))]
    blocks = [
        f"{n}\n{clock(at)} --> {clock(at + 3)}\n{text}\n"
        for n, (at, text) in enumerate(zip(starts, texts, strict=True), 1)
    ]
    (tmp_path / "cues.srt").write_text("\n".join(blocks), "utf-8")
    return tmp_path / "cues.srt"


@pytest.mark.parametrize(
    "wanted",
    [
        [
            "The study by Ruiz et al. (2019) covers farm No. 7 and Fig. 3 shows its yield.",
            "Sales at Acme Inc. rose in Jan. 2020.",
        ],
        ["It weighs 4 lbs. at most, says sect. 9 of the code."],
        ["She thanked Prof. A. B. Whitlow."],
        ["She moved to the U.S.", "The U.S. Senate met in May."],
        ["we left.", "it rained."],
        ["Πού είσαι;", "Εδώ."],
    ],
)
def test_punctuated_text_is_cut_where_its_sentences_end(wanted):
    assert sentences(earmark.from_text(" ".join(wanted))) == wanted


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        ("in the u s and the u k at nine a m", "In the U S and the U K at nine a m."),
        ("the c i a met at five p m in the u s a", "The C I A met at five p m in the U S A."),
        ("she works for a u s company", "She works for a U S company."),
        (
            "THE STORM REACHED BOSTON. MR. HALE, ARE THE ROADS OPEN?",
            "The storm reached Boston. Mr. Hale, are the roads open?",
        ),
    ],
)
def test_capitals(given, wanted):
    assert earmark.punctuate(earmark.from_text(given), language="en").text == wanted


def test_a_letter_and_the_word_i_spell_nothing():
    words = earmark.punctuate(earmark.from_text("we need a plan b i think")).words
    assert [word.text for word in words] == ["We", "need", "a", "plan", "B", "I", "think"]


@pytest.mark.xfail(strict=True, reason="the model leaves the comma out")
def test_a_comma_parts_a_letter_from_the_word_i():
    assert earmark.punctuate(earmark.from_text("we need a plan b i think")).text == "We need a plan B, I think."


def test_a_latin_word_opens_a_chinese_sentence_with_a_capital():
    assert earmark.punctuate(earmark.from_text("hello 大家好 我是小王")).text.startswith("Hello")


@pytest.mark.parametrize("punctuator", ["neural", "maxent"])
def test_no_mark_falls_inside_a_chinese_figure(punctuator):
    text = earmark.punctuate(earmark.from_text("国内生产总值增长百分之五点二你怎么看"), punctuator=punctuator).text
    assert "百分之五点二" in text


def test_a_cue_that_lost_its_stop_gets_it_back(tmp_path):
    filler = ["Primeiro, vamos fechar a água.", "Depois, tiramos o sifão com cuidado."] * 20
    texts = [*filler, "O registro fica embaixo da pia", "Esse passo é importante.", "Ele foi comprado em", "Lisboa."]
    text = earmark.punctuate(cues(tmp_path, [*texts, *filler], gap=0.8), language="pt").text
    assert text == " ".join([*texts, *filler]).replace("pia", "pia.")


def test_cues_that_all_open_with_a_capital_gain_no_stops(tmp_path):
    texts = ["When the tide is low,", "We walk across the sand", "And look for shells."] * 5
    assert earmark.punctuate(cues(tmp_path, texts)).text == " ".join(texts)


def test_a_heading_gains_no_stop():
    text = "About the boiler\nThe boiler is fine. We checked it."
    assert earmark.punctuate(earmark.from_text(text)).text == text.replace("\n", " ")


def test_a_turn_marker_ends_a_sentence_and_takes_no_mark():
    assert sentences(tagged(">> did you see it >> no i was asleep")) == [">> Did you see it?", ">> No, I was asleep."]


def test_a_sound_stands_alone_between_sentences_and_does_not_part_one():
    given = tagged("[Music] we went to the [laughs] market on friday [Music] [Music]")
    assert sentences(given) == ["[Music]", "We went to the [laughs] market on Friday.", "[Music] [Music]"]
    assert sentences(tagged("[音乐]", "zh")) == ["[音乐]"]


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.lists(st.integers(0, 11), max_size=5))
def test_sounds_change_no_mark_in_a_file_or_a_stream(places):
    def streamed(words):
        stream = PunctuationStream(Settings.of({"language": "en", "punctuator": "maxent"}))
        return [each for word in words for each in stream.feed([word])] + stream.flush("end")

    plain = tagged("we checked the pipes on monday did anyone call the plumber")
    tokens = list(plain.words)
    for place in places:
        tokens.insert(place, Word("[laughs]", tag="sound"))
    noisy = replace(plain, words=tuple(tokens), segments=(Segment(0, len(tokens)),))
    for punctuate in (lambda t: earmark.punctuate(t, punctuator="maxent").words, lambda t: streamed(t.words)):
        result = punctuate(noisy)
        assert [word.written for word in result if not word.tag] == [word.written for word in punctuate(plain)]
        assert [word.written for word in result if word.tag] == ["[laughs]"] * len(places)


def test_each_stretch_is_punctuated_in_its_own_language():
    parts = {None: "where is the station", "zh": "车站在哪里", "pt": "onde fica a estação", "de": "wo ist der bahnhof"}
    words = tuple(word._replace(language=tag) for tag, text in parts.items() for word in transcript_of(text).words)
    result = earmark.punctuate(Transcript(words, (Segment(0, len(words)),), "en"))
    assert result.text.replace(" ", "") == "Whereisthestation?车站在哪里？Ondeficaaestação?woistderbahnhof"
    assert [segment.question for segment in result.segments] == ["wh", "wh", "wh", None]


def test_an_abbreviation_may_end_a_sentence_that_had_no_marks():
    given = earmark.from_text("most of our sales are in the u.s. we also sell in canada")
    assert sentences(given) == ["Most of our sales are in the U.S.", "We also sell in Canada."]


@pytest.mark.parametrize(
    ("language", "given", "wanted"),
    [
        ("es", "hola fin vienes hoy duda", "Hola fin. ¿Vienes hoy duda?"),
        ("es", "¿Hola fin? Juan, ¿vienes duda.", "Hola fin. Juan ¿vienes duda?"),
        ("fr", "salut fin tu viens duda", "Salut fin. Tu viens duda ?"),
    ],
)
def test_a_trained_language_gets_its_own_signs(language, given, wanted, monkeypatch):
    class Model:
        def score(self, words, language, prosody=None):
            kinds = [{"fin": Mark.STOP, "duda": Mark.QUESTION}.get(word.text, Mark.NONE) for word in words]
            return Scores(np.eye(4, dtype=np.float32)[kinds], np.eye(4, dtype=np.float32)[[0] * len(words)])

        def spelling(self, key, language):
            return None

    monkeypatch.setattr(restoration, "languages_of", lambda name: [language])
    monkeypatch.setattr(restoration, "load_punctuator", lambda name: Model())
    assert earmark.punctuate(transcript_of(given, language), redo=True).text == wanted


@pytest.mark.parametrize("text", ["- was it yours\n- no", "-was it yours\n-no"])
def test_a_dialogue_dash_is_a_turn(text, tmp_path):
    dash = text.partition("was")[0]
    assert sentences(cues(tmp_path, [text])) == [f"{dash}Was it yours?", f"{dash}No."]


def test_line_ends_count_as_far_as_they_have_fallen_at_sentence_ends():
    words = transcript_of("word " * 200).words
    marks = np.tile(np.array([0.97, 0.01, 0.01, 0.01], np.float32), (200, 1))
    marks[9::10] = 0.1, 0.1, 0.7, 0.1

    def odds_of_a_stop(every):
        breaks = [Break.LINE if (index + 1) % every == 0 else Break.NONE for index in range(200)]
        odds = line_odds(words, breaks, marks)[every - 1]
        return odds[Mark.STOP] / odds[Mark.NONE]

    assert odds_of_a_stop(10) > 3
    assert 0.5 < odds_of_a_stop(7) < 1.5
