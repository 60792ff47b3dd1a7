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
from earmark.punctuation.decisions import Then, choose_cases, choose_marks, layout_evidence
from earmark.punctuation.fusion import recognizer_evidence
from earmark.punctuation.model import Punctuator, Scores
from earmark.punctuation.policy import Policy
from earmark.punctuation.prosody import prosodic_features
from earmark.punctuation.surface import with_case, with_mark, with_spacing
from earmark.transcript import Mark, Word

Floats = NDArray[np.float32]

_LAST_SENTENCE = 48  # words
_SENTENCE_GAP = 0.6  # seconds
_LEAST_PROBABILITY = 1e-6  # so that other evidence can always overrule the model


class Passage(NamedTuple):
    """Words to punctuate, with context on each side."""

    words: Sequence[Word]
    inner: range  # those to punctuate
    bare: NDArray[np.bool_]  # for each word, whether it lies in a stretch that has lost its marks
    before: Word | None  # the word before the inner ones, as it was written out
    then: Then  # what follows the inner ones


@dataclass(frozen=True)
class Marker:
    model: Punctuator
    language: Language
    policy: Policy = Policy.KEEP
    recognizer: str | None = None  # whose marks the words have, if they are to be weighed
    shouted: bool = False  # the words are all in capitals

    def mark(self, passage: Passage, contours: Contours | None = None) -> list[Word]:
        """The passage's inner words, punctuated."""
        words, code = passage.words, self.language.code
        prosody = None if contours is None else prosodic_features(words, code, contours)
        scores = self.model.score(words, code, prosody)
        probabilities = self._probabilities(passage, scores, prosody)
        return self._written(passage, scores, probabilities)

    def _probabilities(self, passage: Passage, scores: Scores, prosody: Floats | None) -> Floats:
        """(words, 4) by Mark, on all the evidence."""
        words = passage.words
        evidence = layout_evidence(words, scores.cases, self.language)
        heard = np.ones_like(evidence)
        if self.policy is Policy.WEIGH:
            heard = recognizer_evidence(words, self.recognizer, self.language.code)
            evidence[~passage.bare] *= heard[~passage.bare]
        marks: Floats = np.maximum(scores.marks, _LEAST_PROBABILITY) * evidence
        marks /= marks.sum(1, keepdims=True)
        if passage.then != "words":
            ending = self._ending_odds(words, prosody) * heard[-1, Mark.STOP :]
            marks[-1, Mark.STOP :] = marks[-1, Mark.STOP :].sum() * ending / ending.sum()
        return marks

    def _ending_odds(self, words: Sequence[Word], prosody: Floats | None) -> Floats:
        """Of a stop and of a question after the last word.

        A model tells them apart best when it sees the next sentence begin, so it is shown a neutral one.
        """
        words = words[-_LAST_SENTENCE:]
        last = words[-1]
        start = None if last.end is None else last.end + _SENTENCE_GAP
        opener = [Word(word.text, "", start, start, last.speaker) for word in split_words(self.language.opener)]
        if prosody is not None:
            prosody = np.pad(prosody[-len(words) :], ((0, len(opener)), (0, 0)))
        marks = self.model.score([*words, *opener], self.language.code, prosody).marks
        return marks[len(words) - 1, Mark.STOP :] + np.float32(1e-9)

    def _written(self, passage: Passage, scores: Scores, probabilities: Floats) -> list[Word]:
        kinds = choose_marks(probabilities[: passage.inner.stop], passage.then)
        cases = choose_cases(scores.cases)
        boundaries = (1 - probabilities[:, Mark.NONE].astype(float)).round(3).tolist()
        written: list[Word] = []
        before = passage.before
        for index in passage.inner:
            word = passage.words[index]
            if self.policy is not Policy.KEEP or passage.bare[index]:
                listed = scores.listed is not None and scores.listed[index]
                opens = before is None or before.ends_sentence
                opened = index == 0 or passage.words[index - 1].ends_sentence
                word = word._replace(
                    text=self._cased(word.text, cases[index], opens, opened),
                    mark=self._signs(word, kinds[index], listed),
                    boundary=boundaries[index],
                )
                if not self.language.spaced:
                    word = with_spacing(before, word)
            written.append(word)
            before = word
        return written

    def _signs(self, word: Word, kind: int, listed: bool) -> str:
        """What stands after the word. A sign of the right class stays, so "!" does not become "."."""
        half_width = self.language.wide_marks and word.mark.isascii()
        stays = self.policy is Policy.KEEP or (word.kind == kind and not half_width)
        if (word.kind and stays) or not (kind or word.mark):
            return word.mark
        in_list = listed and kind == Mark.COMMA and self.language.list_comma
        return with_mark(word, kind, self.language.list_comma if in_list else self.language.marks[kind])

    def _cased(self, text: str, case: int, opens: bool, opened: bool) -> str:
        """The word `opens` a sentence now, and `opened` one in the input.

        The input's capitals are kept, but for one that only opened a sentence whose mark has gone.
        """
        opens = opens and self.language.cased
        lower = text.lower()
        if text != lower and not self.shouted:
            stale = self.policy is not Policy.KEEP and opened and not opens and case_of(text) == Case.CAPITAL
            if not stale:
                return text
        return with_case(lower, case, opens, self.language, self.model.spelling)
