"""How well each type of question is found and told from the others."""

from collections.abc import Sequence
from dataclasses import dataclass

from earmark.punctuation.questions import ALTERNATIVE, TAG, WH, YES_NO, question_type
from earmark.scoring.alignment import Alignment
from earmark.scoring.counts import NO_SLOTS, Counts, Slots, count_slots
from earmark.transcript import Mark, Transcript, Word

TYPES = (YES_NO, WH, TAG, ALTERNATIVE)
_LABELS = {f"?{name}": label for label, name in enumerate(TYPES, 1)}


@dataclass(frozen=True)
class QuestionCounts(Counts):
    """A question is right if it ends at the right word and has the right type."""

    yes_no: Slots = NO_SLOTS
    wh: Slots = NO_SLOTS
    tag: Slots = NO_SLOTS
    alternative: Slots = NO_SLOTS
    all: Slots = NO_SLOTS


def with_typed_marks(transcript: Transcript, language: str) -> list[Word]:
    """The words with each question mark as "?wh" and so on, so that the type goes wherever the mark is carried.

    A type that the transcript states is kept; the others come from the punctuator's rules.
    """
    stated = {segment.stop - 1: segment.question for segment in transcript.segments if segment.question in TYPES}
    words = list(transcript.words)
    first = 0
    for index, word in enumerate(transcript.words):
        if word.speaker != words[first].speaker:
            first = index
        if word.mark and (word.ends_sentence or word.kind == Mark.QUESTION):
            if word.kind == Mark.QUESTION:
                name = stated.get(index) or question_type(transcript.words[first : index + 1], language)
                words[index] = word._replace(mark=f"?{name}")
            first = index + 1
    return words


def count_questions(reference: Sequence[Word], hypothesis: Sequence[Word], alignment: Alignment) -> QuestionCounts:
    """Of words from `with_typed_marks`."""
    wanted, made = ([_LABELS.get(word.mark, 0) for word in words] for words in (reference, hypothesis))
    return QuestionCounts(*count_slots(*alignment.beside(wanted, made), len(TYPES)))
