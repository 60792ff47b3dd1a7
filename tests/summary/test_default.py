"""What an editor expects of the default method."""

import hashlib
from itertools import zip_longest

import pytest
from factories import EXAMPLES, sentences_of

from earmark.formats import load_transcript
from earmark.punctuation.neural import shipped
from earmark.settings.summary import SummarySettings
from earmark.summary import make_summary
from earmark.summary.document import Document
from earmark.summary.ranker import encoder

CALL = """Good morning, and thank you all for joining our third quarter conference call.
Before we begin, please note that this call contains forward-looking statements, which are subject to risks and
uncertainties that could cause actual results to differ materially.
A replay of the call will be available on the investor relations section of our website.
With that, I will turn the call over to our chief executive.
Thanks, Dana, and good morning to everyone on the line.
Revenue for the third quarter rose 12% to a record $840 million, driven by strong demand for heat pumps.
This compares to $750 million in the same quarter of last year.
And, and, and I think it's what you said.
We are raising our full-year guidance, and now expect earnings of $4.10 a share.
Let me now open the line for your questions."""

INTERVIEW = """Agent: What can I do for you today?
Tenant: Well, I've got water coming through the kitchen ceiling, and so I thought I should ring you straight away.
Agent: Okay, and when did you first see the water?
Tenant: It began on Sunday night, but it's getting faster.
Agent: Okay, and where in the ceiling is it?
Tenant: It's right under the bath, next to the light.
Agent: Right, and has it dripped the whole time, or on and off?
Tenant: I'd say pretty much the whole time, yeah.
Agent: Okay, and how would you describe the water? Tenants sometimes tell us things like clear, rusty or soapy.
Tenant: I'd say it's fairly soapy, yeah.
Agent: Soapy, okay. Is there anything that you have tried since Sunday that has slowed the leak down?"""


def texts(text, language="en", **options):
    return [s.text for s in make_summary(sentences_of(text, language), SummarySettings(**options)).sentences]


def test_the_networks_learnt_from_this_encoder():
    """A new encoder gives other vectors: run `python -m earmark.training.ranker DATA --only networks` again."""
    digest = hashlib.sha256((shipped.FOLDER / shipped.GRAPH).read_bytes()).hexdigest()
    assert digest.startswith("984f2c9e0de297ae")


def test_a_call_gives_its_results_and_not_its_legal_notice():
    assert [text[:20] for text in texts(CALL, sentences=2)] == ["Revenue for the thir", "We are raising our f"]


@pytest.mark.parametrize("size", range(1, 7))
def test_a_sentence_that_points_back_never_comes_without_what_it_points_at(size):
    chosen = " ".join(texts(CALL, sentences=size))
    assert "This compares" not in chosen or "heat pumps. This compares" in chosen


def test_an_answer_brings_its_question():
    talk = CALL + " Will the factory in Leeds close? Yes, the whole site shuts in June, and its ovens move to Hull."
    assert texts(talk, query="ovens") == [
        "Will the factory in Leeds close?",
        "Yes, the whole site shuts in June, and its ovens move to Hull.",
    ]


def test_a_point_that_is_made_twice_is_told_once():
    again = " Strong sales of heat pumps lifted third-quarter revenue by 12%, to a record $840 million."
    chosen = texts(CALL + again, sentences=2)
    assert sum("840" in text for text in chosen) == 1


def test_a_short_interview_gives_its_subject_and_no_question_without_its_answer(tmp_path):
    (tmp_path / "call.txt").write_text(INTERVIEW)
    summary = make_summary(load_transcript(tmp_path / "call.txt").with_sentences(), SummarySettings())
    told = [sentence.text for sentence in summary.sentences]
    assert len(summary.chapters) == 1
    assert len(told) > 1 and "water coming through the kitchen ceiling" in summary.text
    for sentence, following in zip_longest(summary.sentences, summary.sentences[1:]):
        if sentence.speaker == "Agent":
            assert sentence.text.endswith("?") and following and following.first == sentence.stop


@pytest.mark.parametrize("name", ["bulletin.json", "bulletin.txt"])
def test_a_short_bulletin_gets_a_sentence_for_each_story(name):
    summary = make_summary(load_transcript(EXAMPLES / name).with_sentences(), SummarySettings())
    told = [sentence.text for sentence in summary.sentences]
    assert len(summary.chapters) == 4
    assert [chapter.gist.text in told for chapter in summary.chapters] == [True] * 4
    assert all(subject in summary.text for subject in ("bridge", "library", "seals", "rain"))


@pytest.mark.parametrize("method", ["auto", "dlm"])
@pytest.mark.parametrize(("query", "word"), [("ships", "ferry"), ("kids", "children"), ("price", "cost")])
def test_a_query_finds_near_meanings(bulletin, method, query, word):
    assert word in texts(bulletin.text, method=method, query=query, sentences=1)[0]


def test_a_query_of_two_words_may_have_a_near_meaning_for_each(bulletin):
    assert "ferry" in texts(bulletin.text, query="boat service", sentences=1)[0]


@pytest.mark.parametrize("query", ["football", "interest rates", "election fraud", "vaccine"])
def test_an_absent_subject_gives_nothing(bulletin, query, caplog):
    assert texts(bulletin.text, query=query, sentences=3) == []
    assert query in caplog.text


def test_a_forecast_is_not_about_climate_change(bulletin):
    assert texts(bulletin.text, query="climate change", sentences=3) == []


@pytest.mark.parametrize("method", ["auto", "dlm"])
def test_a_subject_is_not_padded_with_other_sentences(bulletin, method):
    chosen = texts(bulletin.text, method=method, query="seals", sentences=20)
    assert chosen
    assert all("seals" in text for text in chosen)


def test_only_new_words_are_encoded_again(bulletin):
    encoder.sentence_vectors(Document(bulletin))
    before = encoder._encoded.cache_info().misses
    vectors = encoder.sentence_vectors(Document(sentences_of(bulletin.text + " More news at ten.")))
    assert encoder._encoded.cache_info().misses == before + 1
    assert len(vectors) == len(bulletin.segments) + 1
