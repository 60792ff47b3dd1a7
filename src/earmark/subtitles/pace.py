"""The times at which words are shown: their own, unless they have none or could not be shown at those."""

from collections.abc import Sequence

from earmark.subtitles.styles import Style
from earmark.transcript import Word

EASY_READING = 0.8  # the share of the highest reading speed at which untimed text is paced
SENTENCE_PAUSE = 0.25  # in untimed text
HURRIED = 0.5  # the share of its reading time that a word gets when it has waited for another speaker
LONGEST_WORD = 3.0  # beyond this a word's times have swallowed a silence
SLOWEST_ESTIMATE = 3.0  # in reading times
_ALWAYS_CREDIBLE = 0.8  # seconds: no estimate of a word's length is cut to less
_OPENING_WORD = 1.0  # seconds left to a word that has swallowed the silence before it
_FAR_TOO_LATE = 1.0  # seconds after the start of the next word
_ROUNDING = 0.01  # seconds


class Pacer:
    """Gives every word a start, never before the last one's, and an end. Words may come in any batches."""

    def __init__(self, style: Style) -> None:
        self._style = style.paced
        self._shortest = style.min_duration + style.min_gap
        self._last = Word("", ".", 0.0, 0.0)
        self._start = self._end = self._sentence_start = 0.0
        self._hurried = self._after_marker = False

    def place(self, words: Sequence[Word]) -> list[Word]:
        """A turn marker such as `>>` is not shown: the word after it takes its tag."""
        placed = []
        for word, following in zip(words, [*words[1:], *words[-1:]], strict=True):
            if word.tag == "turn":
                self._after_marker = True
                continue
            if self._after_marker:
                word, self._after_marker = word._replace(tag=word.tag or "turn"), False
            start, end = word.start, word.end
            if start is None or end is None:
                start, end = self._paced(word)
            elif following.start and self._is_far_too_late(word, start, following):
                # One word timed far too late must not hold back all that follow it.
                start, end = max(self._end, following.start - self._reading(word)), following.start
            elif start < self._start or not 0 <= end - start <= LONGEST_WORD or word.estimated or self._hurried:
                start, end = self._mended(word, start, end)
            self._last, self._start, self._end = word, start, end
            same = start == word.start and end == word.end
            placed.append(word if same else word._replace(start=start, end=end, estimated=True))
        return placed

    def _is_far_too_late(self, word: Word, start: float, following: Word) -> bool:
        return following.speaker == word.speaker and self._end <= (following.start or 0) < start - _FAR_TOO_LATE

    def _reading(self, word: Word) -> float:
        return self._style.reading_time(len(word.written) + word.space, 1)

    def _paced(self, word: Word) -> tuple[float, float]:
        start = self._end
        if self._last.text and (self._last.ends_sentence or self._last.speaker != word.speaker):
            long_enough = self._sentence_start + self._shortest + _ROUNDING
            start = self._sentence_start = max(start + SENTENCE_PAUSE, long_enough)
        return start, start + self._reading(word) / EASY_READING

    def _mended(self, word: Word, start: float, end: float) -> tuple[float, float]:
        last, reading = self._last, self._reading(word)
        opens = last.ends_sentence or last.speaker != word.speaker
        if word.estimated:
            # Times spread over a segment that is mostly silence would put each word in a cue of its own.
            length = min(end - start, max(_ALWAYS_CREDIBLE, SLOWEST_ESTIMATE * reading))
            if last.estimated and not opens and last.end is not None and abs(start - last.end) < _ROUNDING:
                start = min(start, self._end)
            end = start + length
        elif end - start > LONGEST_WORD:
            if opens and not word.ends_sentence:
                start = end - _OPENING_WORD
            else:
                end = start + LONGEST_WORD
        self._hurried = start < (self._end if self._hurried else self._start)
        if self._hurried:
            start = self._end
            end = start + HURRIED * reading
        return start, max(start, end)
