"""One pass of a punctuator over a passage: the step that files and live streams share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from earmark.audio.pitch import Contours
from earmark.languages.language import Language
from earmark.languages.tokens import split_words
from earmark.punctuation.cases import Case, opening_capitals
from earmark.punctuation.decisions import Then, choose_cases, choose_marks
from earmark.punctuation.evidence.fusion import fuse
from earmark.punctuation.evidence.layout import capital_odds, layout_odds, line_odds
from earmark.punctuation.model import Punctuator, Scores
from earmark.punctuation.policy import Policy, by_recognizer
from earmark.punctuation.prosody import prosodic_features
from earmark.punctuation.speech import Speech
from earmark.punctuation.surface import with_case, with_mark, with_spacing
from earmark.transcript import Heard, Mark, Word
from earmark.words.fields import with_boundary

Floats = NDArray[np.float32]

_LAST_SENTENCE = 48  # words
_SENTENCE_GAP = 0.6  # seconds
_LEAST_PROBABILITY = 1e-6  # so that other evidence can always overrule the model


class Passage(NamedTuple):
    """Words to punctuate, with context on each side."""

    speech: Speech
    inner: range  # those to punctuate
    bare: NDArray[np.bool_]  # for each word, whether it lies in a stretch that has lost its marks
    before: Word | None  # the word before the inner ones, as it was written out
    then: Then  # what follows the inner ones


@dataclass(frozen=True)
class Marker:
    model: Punctuator
    policy: Policy = Policy.KEEP
    marks_by: str | None = None
    shouted: bool = False  # the words are all in capitals

    def mark(self, passage: Passage, contours: Contours | None = None) -> list[Word]:
        """The passage's inner words, punctuated."""
        words, code = passage.speech.words, passage.speech.language.code
        prosody = None if contours is None else prosodic_features(words, code, contours)
        scores = self.model.score(words, code, prosody)
        probabilities = self._probabilities(passage, scores, prosody)
        return self._written(passage, scores, probabilities)

    def _probabilities(self, passage: Passage, scores: Scores, prosody: Floats | None) -> Floats:
        """(words, 4) by Mark, on all the evidence."""
        language, words, _, breaks = passage.speech
        marks: Floats = np.maximum(scores.marks, _LEAST_PROBABILITY)
        if passage.then != "words":
            ending = self._ending_odds(words, language, prosody)
            marks[-1, Mark.STOP :] = marks[-1, Mark.STOP :].sum() * ending / ending.sum()
        if any(heard := self._heard(passage)):
            marks = fuse(marks, words, heard, self.marks_by, language)
        marks *= layout_odds(words, breaks, language)
        if not self.shouted:
            marks *= capital_odds(words, scores.cases)
        marks *= line_odds(words, breaks, marks)
        marks /= marks.sum(1, keepdims=True)
        return marks

    def _heard(self, passage: Passage) -> list[Heard | None]:
        """What a recogniser made of the place after each word, where that is evidence."""
        words = passage.speech.words
        if self.policy is Policy.WEIGH:
            heard = (word.heard or Heard(word.mark) for word in words)
            # A stretch that lost its marks says nothing, unless the recogniser also told how near it came to each.
            return [
                None if bare and not each.probabilities else each
                for each, bare in zip(heard, passage.bare, strict=True)
            ]
        if by_recognizer(self.marks_by):  # they are the very marks to be replaced
            return []
        return [word.heard for word in words]

    def _ending_odds(self, words: Sequence[Word], language: Language, prosody: Floats | None) -> Floats:
        """Of a stop and of a question after the last word.

        A model tells them apart best when it sees the next sentence begin, so it is shown a neutral one.
        """
        words = words[-_LAST_SENTENCE:]
        last = words[-1]
        start = None if last.end is None else last.end + _SENTENCE_GAP
        opener = [Word(word.text, "", start, start, last.speaker) for word in split_words(language.opener)]
        if prosody is not None:
            prosody = np.pad(prosody[-len(words) :], ((0, len(opener)), (0, 0)))
        marks = self.model.score([*words, *opener], language.code, prosody).marks
        return marks[len(words) - 1, Mark.STOP :] + np.float32(1e-9)

    def _written(self, passage: Passage, scores: Scores, probabilities: Floats) -> list[Word]:
        language, words = passage.speech.language, passage.speech.words
        kinds = choose_marks(probabilities[: passage.inner.stop], passage.then)
        cases = self._cases(passage, scores, kinds)
        boundaries = (1 - probabilities[:, Mark.NONE].astype(float)).round(3).tolist()
        free = (passage.bare | (self.policy is not Policy.KEEP)).tolist()  # whether its mark and case may change
        stale = set() if self.policy is Policy.KEEP else opening_capitals(words, language)
        written: list[Word] = []
        before = passage.before
        for index in passage.inner:
            word = words[index]
            opens = before is None or before.ends_sentence
            lower = word.text.lower()
            uncased = word.text == lower or (index in stale and not opens)
            if self.shouted or (free[index] and uncased):
                text = with_case(lower, cases[index], opens, language, self.model.spelling)
                word = word if text == word.text else word._replace(text=text)
            if free[index]:
                if kinds[index] or word.mark:
                    word = self._marked(
                        word, kinds[index], language, scores.listed is not None and scores.listed[index]
                    )
                word = with_boundary(word, boundaries[index])
                if not language.spaced:
                    word = with_spacing(before, word)
            written.append(word)
            before = word
        return written

    def _cases(self, passage: Passage, scores: Scores, kinds: Sequence[int]) -> list[int]:
        """A recogniser that writes capitals knows names better than the model, so its small letters stay."""
        cases = choose_cases(scores.cases, passage.speech, kinds)
        if self.policy is not Policy.WEIGH:
            return cases
        given = zip(passage.speech.words, passage.bare, cases, strict=True)
        return [Case.LOWER if word.text == word.text.lower() and not bare else case for word, bare, case in given]

    def _marked(self, word: Word, kind: int, language: Language, listed: bool) -> Word:
        """A sign of the right class stays, so "!" does not become "."."""
        half_width = language.wide_marks and word.mark.isascii()
        stays = self.policy is Policy.KEEP or (word.kind == kind and not half_width)
        if word.kind and stays:
            return word
        in_list = listed and kind == Mark.COMMA and language.list_comma
        return with_mark(word, kind, language.list_comma if in_list else language.marks[kind])
