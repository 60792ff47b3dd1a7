"""A recogniser's marks and their probabilities, weighed with the model's."""

from dataclasses import replace

import pytest
from factories import transcript_of

import earmark
from earmark.transcript import Heard, Mark

SURE = {Mark.NONE: (0.01, 0, 0), Mark.COMMA: (0.9, 0.02, 0), Mark.STOP: (0.02, 0.95, 0), Mark.QUESTION: (0, 0.02, 0.97)}


def recognized(text, language="en", family="parakeet", pause=0.2):
    """A bar stands for the end of a window, and a pause."""
    edges = [len(part.split()) for part in text.split("|")]
    edges = {sum(edges[: count + 1]) - 1 for count in range(len(edges))}
    given = transcript_of(text.replace("|", " "), language, step=0.3)
    words = []
    for index, word in enumerate(given.words):
        delay = pause * sum(edge < index for edge in edges)
        heard = Heard(word.mark, SURE[word.kind] if family == "parakeet" else (), index in edges)
        words.append(word._replace(start=word.start + delay, end=word.end + delay, heard=heard))
    return replace(given.with_words(words), marks_by=family)


@pytest.mark.parametrize("family", ["parakeet", "whisper"])
@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        ("The council says that the repairs. | Will cost a lot.", "The council says that the repairs will cost a lot."),
        ("We walked down to the | Harbour and back.", "We walked down to the harbour and back."),
        ("The bridge is closed. | A ferry will run instead.", "The bridge is closed. A ferry will run instead."),
        ("I saw Zorble and spoke to. | Zorble about the roof.", "I saw Zorble and spoke to Zorble about the roof."),
    ],
)
def test_a_windows_edge_ends_no_sentence_by_itself(given, wanted, family):
    assert earmark.punctuate(recognized(given, family=family)).text == wanted


def test_a_question_that_only_the_voice_shows_is_kept():
    assert earmark.punctuate(recognized("You went there alone? I did.")).text == "You went there alone? I did."


def test_a_doubtful_mark_yields_where_a_sure_one_stands():
    given = recognized("We sold the boat, in March.")
    boat = given.words[3]
    doubtful = boat._replace(heard=Heard(",", (0.35, 0.1, 0)))
    sure = boat._replace(heard=Heard(",", (0.999, 0, 0)))
    marks = [
        earmark.punctuate(given.with_words([*given.words[:3], word, *given.words[4:]])).words[3].boundary
        for word in (doubtful, sure)
    ]
    assert marks[0] < 0.5 and marks[1] > 4 * marks[0]


def test_in_talk_a_lone_word_leads_on():
    text = earmark.punctuate(recognized("Um, it hurts uh here. Okay. And when did it start?")).text
    assert text.endswith("Okay, and when did it start?")


def test_what_was_heard_beside_given_words_counts_only_where_they_lack_marks():
    heard = replace(recognized("You went there alone? I did."), marks_by=None)
    bare = heard.with_words(word._replace(mark="") for word in heard.words)
    assert earmark.punctuate(bare).text == "You went there alone? I did."
    assert "?" not in earmark.punctuate(bare.with_words(word._replace(heard=None) for word in bare.words)).text
    edited = heard.with_words(word._replace(mark=word.mark.replace("?", ".")) for word in heard.words)
    assert earmark.punctuate(edited).text == "You went there alone. I did."
    assert earmark.punctuate(edited, redo=True).text == "You went there alone? I did."


def test_probabilities_of_another_shape_are_passed_over():
    given = recognized("The bridge is closed. A ferry will run.")
    odd = given.with_words(word._replace(heard=word.heard._replace(probabilities=(1.0,))) for word in given.words)
    assert earmark.punctuate(odd).text == given.text


@pytest.mark.parametrize(
    ("language", "pause", "given", "wanted"),
    [
        ("es", 0.4, "Cerrarán el puente de. | La ciudad, dicen.", "Cerrarán el puente de la ciudad, dicen."),
        ("es", 0.4, "Cerrarán el puente. | Habrá un barco.", "Cerrarán el puente. Habrá un barco."),
        ("es", 0.4, "Cerrarán el puente. | pero habrá un barco.", "Cerrarán el puente, pero habrá un barco."),
        ("es", 0.4, "Vino Marta. Fui con. | Marta.", "Vino Marta. Fui con Marta."),
        ("fr", 0.05, "Le pont sera. | Fermé en mars.", "Le pont sera fermé en mars."),
        ("de", 0.05, "Wir sperren die. | Brücke im März.", "Wir sperren die Brücke im März."),
        ("de", 1.0, "Er kommt heute an. | Wir warten.", "Er kommt heute an. Wir warten."),
        ("it", 0.4, "Vieni oggi? | non lo so.", "Vieni oggi? Non lo so."),
        ("pl", 1.0, "Most jest zamknięty | Prom kursuje.", "Most jest zamknięty. Prom kursuje."),
    ],
)
def test_in_other_languages_only_the_edges_are_mended(language, pause, given, wanted):
    assert earmark.punctuate(recognized(given, language, pause=pause)).text == wanted
