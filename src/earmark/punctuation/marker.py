"""One pass of a punctuator over a window of words: the step that files and live streams share."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from earmark.audio.pitch import Contours
from earmark.languages import language_for
from earmark.languages.tokens import split_words
from earmark.punctuation.cases import Case, case_of
from earmark.punctuation.decisions import Then, choose_marks, weigh_marks, whisper_evidence
from earmark.punctuation.model import Punctuator
from earmark.punctuation.prosody import prosodic_features
from earmark.punctuation.surface import with_case, with_mark, with_spacing
from earmark.transcript import Mark, Word

_LAST_SENTENCE = 48  # words


@dataclass(frozen=True)
class Marker:
    model: Punctuator
    language: str
    replacing: bool = False  # the words' own marks may be changed
    shouted: bool = False  # the words are all in capitals

    def mark(
        self,
        words: Sequence[Word],
        bare: NDArray[np.bool_],
        inner: range,
        before: Word | None,
        contours: Contours | None,
        then: Then,
    ) -> list[Word]:
        """The `inner` words, punctuated; the others are context.

        `bare` tells which words lie in a stretch that has lost its marks. The rest are kept as they are or, when
        replacing, their marks are weighed with the model's. `before` is the last word written, and `then` is what
        follows the last inner word.
        """
        prosody = None if contours is None else prosodic_features(words, self.language, contours)
        scores = self.model.score(words, self.language, prosody)
        marks = weigh_marks(words, scores, self.language, ~bare if self.replacing else None)
        if then != "words":
            marks[-1, Mark.STOP :] = marks[-1, Mark.STOP :].sum() * self._ending(words, prosody)
        kinds = choose_marks(marks[: inner.stop], then)
        cases = np.where(scores.cases[:, Case.LOWER] > 0.5, Case.LOWER, 1 + scores.cases[:, 1:].argmax(1)).tolist()
        boundaries = (1 - marks[:, Mark.NONE].astype(float)).round(3).tolist()
        free = (bare | self.replacing).tolist()
        signs, chinese = language_for(self.language).marks, self.language == "zh"
        written: list[Word] = []
        opens = not chinese and (before is None or before.ends_sentence)
        for index in inner:
            word, kind = words[index], kinds[index]
            text, mark = word.text, word.mark
            if free[index]:
                if (kind or mark) and self._may_change(word, kind):
                    listed = chinese and kind == Mark.COMMA and scores.listed is not None and scores.listed[index]
                    mark = with_mark(word, kind, "、" if listed else signs[kind])
                if opens or cases[index] or text[0] == "i" or text != text.lower():  # most words stay as they are
                    opened = self.replacing and (index == 0 or words[index - 1].ends_sentence)
                    text = self._cased(text, cases[index], opens, opened)
                word = word._replace(text=text, mark=mark, boundary=boundaries[index])
                if chinese and word.space:
                    word = with_spacing(before, word)
            written.append(word)
            before, opens = word, mark != "" and not chinese and word.ends_sentence
        return written

    def _ending(self, words: Sequence[Word], prosody: NDArray[np.float32] | None) -> NDArray[np.float32]:
        """The shares of stop and question after the last word.

        A model tells them apart best when it sees the next sentence begin, so it is shown a neutral one.
        """
        words, opener = words[-_LAST_SENTENCE:], split_words(language_for(self.language).opener)
        start = None if words[-1].end is None else words[-1].end + 0.6
        following = [Word(word.text, "", start, start, words[-1].speaker) for word in opener]
        if prosody is not None:
            prosody = np.pad(prosody[-len(words) :], ((0, len(following)), (0, 0)))
        odds = self.model.score([*words, *following], self.language, prosody).marks[len(words) - 1, Mark.STOP :] + 1e-9
        if self.replacing:
            odds *= whisper_evidence(self.language)[words[-1].kind, Mark.STOP :]
        return np.asarray(odds / odds.sum(), np.float32)

    def _may_change(self, word: Word, kind: int) -> bool:
        if not word.kind:
            return True
        half_width = self.language == "zh" and word.mark.isascii()
        return self.replacing and (word.kind != kind or half_width)

    def _cased(self, text: str, case: int, opens: bool, opened: bool) -> str:
        """Capitals in the input are kept, but for one that only `opened` a sentence whose mark may have gone."""
        lower = text.lower()
        if text != lower and not self.shouted and not (opened and not opens and case_of(text) == Case.CAPITAL):
            return text
        return with_case(lower, case, opens, self.language, self.model.spelling)
