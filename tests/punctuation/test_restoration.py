"""What holds whichever model picks the marks."""

from dataclasses import replace

import pytest
from factories import timed, transcript_of
from hypothesis import given, settings
from hypothesis import strategies as st

import earmark
from earmark.errors import InputError
from earmark.languages import LANGUAGES
from earmark.languages.language import Language
from earmark.punctuation import restoration
from earmark.settings.punctuation import PunctuationSettings
from earmark.transcript import Mark

BOTH = pytest.mark.parametrize("punctuator", ["neural", "maxent"])
BARE = "we checked the pipes on monday and found two leaks did anyone call the plumber i think she comes on friday"


def letters(transcript):
    return [word.text.lower() for word in transcript.words]


@BOTH
def test_only_the_stretch_that_lost_its_marks_is_repaired(punctuator):
    head, tail = "Good morning; let's begin. The boiler, oddly, is fine. ", " Right! Next item: the roof."
    once = earmark.punctuate(transcript_of(head + BARE + tail), punctuator=punctuator)
    assert once.text.startswith(head + "We checked the pipes on Monday") and once.text.endswith(tail)
    assert any(word.ends_sentence for word in once.words[9:30])
    assert earmark.punctuate(transcript_of(once.text), punctuator=punctuator).text == once.text


@BOTH
def test_a_repaired_stretch_gets_each_of_its_sentences(punctuator):
    given = transcript_of(f"Good morning; let's begin. The boiler, oddly, is fine. {BARE} Right! Next item: the roof.")
    repaired = earmark.punctuate(given, punctuator=punctuator).words[9:30]
    assert [word.written for word in repaired if word.ends_sentence] == ["leaks.", "plumber?", "Friday."]


@BOTH
@settings(derandomize=True, max_examples=25, deadline=None)
@given(
    st.lists(
        st.sampled_from([*BARE.split(), "Dr.", "3.5", "<s>", "ß", "İ", "好", "(so)", "end.", "NATO,", "♪"]), max_size=60
    )
)
def test_no_word_changes_and_no_mark_is_lost(punctuator, tokens):
    given = transcript_of(" ".join(tokens), step=0.3)
    result = earmark.punctuate(given, punctuator=punctuator)
    assert letters(result) == letters(given)
    assert [word[2:5] for word in result.words] == [word[2:5] for word in given.words]
    assert all(new.mark == old.mark for old, new in zip(given.words, result.words, strict=True) if old.kind)
    assert [word for segment in result.segments for word in result.words_of(segment)] == list(result.words)


def test_punctuated_text_needs_no_neural_model(monkeypatch):
    monkeypatch.setattr(restoration, "load_punctuator", None)
    text = (
        "The committee said on Monday that it would publish the report on the state of the old bridge before the end "
        "of the next financial year. We read The Times and The Guardian every day of the week at the office. Fine?"
    )
    result = earmark.punctuate(transcript_of(text))
    assert result.text == text
    assert [segment.question for segment in result.segments] == [None, None, "yes/no"]


@BOTH
def test_redo_replaces_marks_and_their_capitals_but_keeps_quotes_and_names(punctuator):
    given = transcript_of('I went to the. Shop with "Zebedee" and, his, brother')
    assert (
        earmark.punctuate(given, punctuator=punctuator, redo=True).text
        == 'I went to the shop with "Zebedee" and his brother.'
    )


@BOTH
def test_text_in_capitals_is_cased_afresh(punctuator):
    assert (
        earmark.punctuate(transcript_of("I WENT TO LONDON ON MONDAY"), punctuator=punctuator).text
        == "I went to London on Monday."
    )


@BOTH
def test_every_labelled_turn_ends_a_sentence(punctuator):
    result = earmark.punctuate(
        earmark.from_text("Ann: i went to the\nBob: market\nAnn: yes\nBob: good"), punctuator=punctuator
    )
    assert [word.text for word in result.words if word.ends_sentence] == ["the", "Market", "Yes", "Good"]


def test_other_languages_keep_their_marks_and_bare_text_is_refused():
    assert len(earmark.punctuate(transcript_of("Guten Morgen. Wie geht es?", "de")).segments) == 2
    with pytest.raises(InputError, match=r"English.*Portuguese.*Mandarin"):
        earmark.punctuate(transcript_of("guten morgen wie geht es", "de"))


def test_blocks_join_without_a_seam(monkeypatch):
    given = transcript_of(" ".join([BARE] * 12))
    whole = earmark.punctuate(given, punctuator="maxent")
    monkeypatch.setattr(restoration, "BLOCK", 37)
    assert earmark.punctuate(given, punctuator="maxent").text == whole.text


def test_each_word_keeps_its_boundary_probability():
    words = earmark.punctuate(transcript_of(BARE)).words
    assert all(0 <= word.boundary <= 1 for word in words)
    assert words[9].boundary > 0.5 > words[2].boundary  # "leaks" and "the"


def test_whispers_marks_are_weighed_not_kept():
    heard = transcript_of("We went to the. Market on Friday! It was closed.", step=0.3)
    assert (
        restoration.restore(replace(heard, marks_by="whisper"), PunctuationSettings()).text
        == "We went to the market on Friday! It was closed."
    )


def test_a_saved_recognition_is_weighed_once_as_a_fresh_one_is(tmp_path):
    heard = replace(transcript_of("We went to the. Market on Friday!", step=0.3), marks_by="whisper")
    heard.save(tmp_path / "heard.json")
    weighed = earmark.punctuate(tmp_path / "heard.json")
    assert weighed.text == earmark.punctuate(heard).text == "We went to the market on Friday!"
    assert weighed.marks_by == "earmark"


@pytest.mark.parametrize("marks_by", [None, "whisper", "earmark"])
def test_redo_does_not_weigh_the_last_mark(marks_by):
    given = replace(transcript_of("How are you. Where is it."), marks_by=marks_by)
    assert earmark.punctuate(given, redo=True).text == "How are you? Where is it?"


@BOTH
def test_word_lists_for_a_language_do_not_make_a_model_know_it(punctuator, monkeypatch):
    monkeypatch.setitem(LANGUAGES, "eo", Language("eo", "Esperanto", determiners=frozenset({"la"})))
    text = "Bonan matenon. " + " ".join(["La ponto restos fermita dum la tuta vintro kaj la pramo veturos"] * 3) + "."
    assert earmark.punctuate(transcript_of(text, "eo"), punctuator=punctuator).text == text
    with pytest.raises(InputError, match=r"knows English \(en\), Portuguese \(pt\), Mandarin \(zh\);"):
        earmark.punctuate(transcript_of("la ponto restos fermita", "eo"), punctuator=punctuator)


@pytest.mark.parametrize("last", ["you", "tomorrow"])
def test_a_pause_decides_what_the_words_leave_open(last):
    tokens = ["we", "will", "call", "you", "tomorrow", "we", "are", "closed"]
    starts = [0.3 * index + 1.2 * (index > tokens.index(last)) for index in range(len(tokens))]
    words = earmark.punctuate(timed([(t, start, start + 0.3) for t, start in zip(tokens, starts, strict=True)])).words
    assert [word.text for word in words if word.kind == Mark.STOP] == [last, "closed"]


def test_an_empty_transcript_stays_empty():
    assert earmark.punctuate(earmark.Transcript()).segments == ()


def test_a_recogniser_that_writes_capitals_keeps_its_small_letters():
    text = "Tonight, the harbour bridge is to close. Ray seals have returned to the northern beach in the autumn."
    heard = replace(transcript_of(text, step=0.3), marks_by="parakeet")
    cased = [word.text for word in earmark.punctuate(heard).words]
    assert {"harbour", "seals", "northern", "autumn"} <= set(cased)
