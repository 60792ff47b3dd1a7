"""One pass of a punctuator over a passage: the step that files and live streams share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from earmark.audio.pitch import Contours
from earmark.languages.language import Language
from earmark.languages.tokens import split_words
from earmark.punctuation.cases import Case, case_of
from earmark.punctuation.decisions import Then, choose_cases, choose_marks
from earmark.punctuation.evidence.fusion import recognizer_evidence
from earmark.punctuation.evidence.layout import capital_odds, layout_odds, line_odds
from earmark.punctuation.model import Punctuator, Scores
from earmark.punctuation.policy import Policy
from earmark.punctuation.prosody import prosodic_features
from earmark.punctuation.speech import Speech
from earmark.punctuation.surface import with_case, with_mark, with_spacing
from earmark.transcript import Mark, Word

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
    recognizer: str | None = None  # whose marks the words have, if they are to be weighed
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
        marks: Floats = np.maximum(scores.marks, _LEAST_PROBABILITY) * layout_odds(words, breaks, language)
        if not self.shouted:
            marks *= capital_odds(words, scores.cases)
        marks *= line_odds(words, breaks, marks)
        heard = np.ones_like(marks)
        if self.policy is Policy.WEIGH:
            heard = recognizer_evidence(words, self.recognizer, language.code)
            marks[~passage.bare] *= heard[~passage.bare]
        marks /= marks.sum(1, keepdims=True)
        if passage.then != "words":
            ending = self._ending_odds(words, language, prosody) * heard[-1, Mark.STOP :]
            marks[-1, Mark.STOP :] = marks[-1, Mark.STOP :].sum() * ending / ending.sum()
        return marks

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
        cases = choose_cases(scores.cases, passage.speech, kinds)
        boundaries = (1 - probabilities[:, Mark.NONE].astype(float)).round(3).tolist()
        written: list[Word] = []
        before = passage.before
        for index in passage.inner:
            word = words[index]
            free = self.policy is not Policy.KEEP or passage.bare[index]
            if free or self.shouted:
                opens = before is None or before.ends_sentence
                opened = index == 0 or words[index - 1].ends_sentence
                word = word._replace(text=self._cased(word.text, cases[index], language, opens, opened))
            if free:
                listed = scores.listed is not None and scores.listed[index]
                word = word._replace(mark=self._signs(word, kinds[index], language, listed), boundary=boundaries[index])
                if not language.spaced:
                    word = with_spacing(before, word)
            written.append(word)
            before = word
        return written

    def _signs(self, word: Word, kind: int, language: Language, listed: bool) -> str:
        """What stands after the word. A sign of the right class stays, so "!" does not become "."."""
        half_width = language.wide_marks and word.mark.isascii()
        stays = self.policy is Policy.KEEP or (word.kind == kind and not half_width)
        if (word.kind and stays) or not (kind or word.mark):
            return word.mark
        in_list = listed and kind == Mark.COMMA and language.list_comma
        return with_mark(word, kind, language.list_comma if in_list else language.marks[kind])

    def _cased(self, text: str, case: int, language: Language, opens: bool, opened: bool) -> str:
        """The word `opens` a sentence now, and `opened` one in the input.

        The input's capitals are kept, but for one that only opened a sentence whose mark has gone.
        """
        lower = text.lower()
        if text != lower and not self.shouted:
            stale = self.policy is not Policy.KEEP and opened and not opens and case_of(text) == Case.CAPITAL
            if not stale:
                return text
        return with_case(lower, case, opens, language, self.model.spelling)
