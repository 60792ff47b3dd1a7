from dataclasses import replace
from itertools import permutations

import pytest
from factories import sentences_of, transcript_of
from hypothesis import given, settings
from hypothesis import strategies as st

from earmark.languages.tokens import split_words
from earmark.scoring.comparison import Comparison, compare
from earmark.scoring.counts import Slots
from earmark.scoring.marks import score_marks
from earmark.scoring.words import SpeakerCounts, WordCounts
from earmark.transcript import Transcript, Word


def marks(reference, hypothesis, language="en"):
    return score_marks(split_words(reference), split_words(hypothesis), language)


def test_counts_and_rates():
    # In turn: right, confused, missed, added, right.
    counts = marks("a, b. c, d e?", "a, b, c d. e?")
    assert (counts.comma, counts.stop, counts.question) == (Slots(2, 2, 1), Slots(1, 1, 0), Slots(1, 1, 1))
    assert counts.marks == Slots(4, 4, 2, confused=1)
    assert (counts.marks.f, counts.marks.ser, counts.stop.ser) == (0.5, 0.75, 2)
    assert (Slots(4, 2, 1).precision, Slots(4, 2, 1).recall, Slots().f) == (0.5, 0.25, 0)


def test_signs_fold_into_three_classes():
    assert marks("so; we! c: d — e - f… Dr. g?!", "so. we. c, d, e, f. dr g?").marks == Slots(7, 7, 7)
    assert marks("好、对，是。吗？", "好,对,是.吗?", "zh").marks == Slots(4, 4, 4)


def test_capitals_must_have_the_right_form():
    assert marks("The iPhone of NATO in Faro, Dr. Li", "The Iphone Of nato in Pharaoh, Dr Li").capitals == Slots(
        5, 5, 3, 1
    )


def test_only_english_loses_its_fillers():
    assert marks("We, um, left, uh. Mm-hmm.", "We left. Mm-hmm.").marks == Slots(2, 2, 2)
    assert marks("Só um, sim.", "Só um, sim.", "pt").marks == Slots(2, 2, 2)
    sides = transcript_of("we um left"), transcript_of("we left")
    assert compare(*sides, "en").words == WordCounts(2)
    assert compare(*sides, "en", keep_fillers=True).words == WordCounts(3, deletions=1)


def test_an_empty_hypothesis_misses_everything():
    found = compare(sentences_of("Who, me?"), Transcript(), "en")
    assert (found.punctuation.marks, found.questions.all, found.words.wer) == (Slots(2), Slots(1), 1)
    assert compare(Transcript(), Transcript(), "en") == Comparison()


def test_question_types():
    reference = sentences_of("Where is it, um? It is here, right? Is it red or blue? Is it far?")
    found = compare(reference, sentences_of("Where is it? It is here right? Is it red or blue? Is it far."), "en")
    assert (found.questions.wh, found.questions.alternative) == (Slots(1, 1, 1), Slots(1, 1, 1))
    assert (found.questions.tag, found.questions.yes_no) == (Slots(1), Slots(1, 1))
    assert found.questions.all == Slots(4, 3, 2, confused=1)


def test_a_stated_question_type_beats_the_rules():
    plain = sentences_of("You went where?")
    stated = replace(plain, segments=(plain.segments[0]._replace(question="tag"),))
    assert compare(stated, plain, "en").questions.tag == Slots(reference=1)


def said_by(names):
    return Transcript(tuple(Word(str(n), speaker=None if name == "-" else name) for n, name in enumerate(names)))


@pytest.mark.parametrize(
    ("reference", "hypothesis", "counts"),
    [("AABB", "yyxx", (4, 0)), ("AABB", "xxxx", (4, 2)), ("AA-B", "x-yy", (3, 1)), ("AB", "--", ()), ("--", "xy", ())],
)
def test_speaker_error(reference, hypothesis, counts):
    assert compare(said_by(reference), said_by(hypothesis), "en").speakers == SpeakerCounts(*counts)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from("ABCD"), st.sampled_from("wxyz")), min_size=1))
def test_speakers_are_matched_in_the_best_way(pairs):
    matchings = (dict(zip("ABCD", names, strict=True)) for names in permutations("wxyz"))
    fewest = min(sum(matching[true] != name for true, name in pairs) for matching in matchings)
    assert compare(*map(said_by, zip(*pairs, strict=True)), "en").speakers.wrong == fewest


def test_counts_add_up():
    parts = [("Is it far? No, near.", "is it far. No near."), ("We left, then.", "We lift, then?")]
    whole = compare(*(transcript_of(" ".join(side)) for side in zip(*parts, strict=True)), "en")
    assert sum((compare(*map(transcript_of, part), "en") for part in parts), start=Comparison()) == whole
