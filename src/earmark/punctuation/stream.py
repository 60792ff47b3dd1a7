"""Punctuating words as they arrive. A word that has been given out never changes."""

from collections.abc import Callable, Sequence

import numpy as np

from earmark.audio.pitch import Contours
from earmark.languages import code_of, spoken_language
from earmark.punctuation.decisions import Then
from earmark.punctuation.marker import Marker
from earmark.punctuation.registry import languages_of, load_punctuator, unknown_language
from earmark.punctuation.surface import is_shouted
from earmark.settings import Settings
from earmark.transcript import Word

CONTEXT = 48  # words already given out that the model still reads
LONG_PAUSE = 1.0  # seconds; the words before it wait no longer


class PunctuationStream:
    """Holds each word until at most `lookahead` more have come.

    A stream that brings its own marks keeps them.
    """

    def __init__(self, settings: Settings) -> None:
        self.language = settings.language
        self._name, self._redo = settings.punctuation.punctuator, settings.punctuation.redo
        self._lookahead, self._heard = settings.stream.lookahead, False
        self._contours: Callable[[], Contours | None] = lambda: None
        self._detecting = settings.language is None
        self._model = load_punctuator(self._name)
        self._context: list[Word] = []  # as they came
        self._waiting: list[Word] = []
        self._last: Word | None = None  # as it went out

    def listen(self, contours: Callable[[], Contours]) -> None:
        """The words come from Whisper, whose marks are weighed instead of kept, with the latest pitch and energy."""
        self._heard, self._contours = True, contours

    def settle_language(self, language: str) -> None:
        self.language, self._detecting = language, False

    def feed(self, words: Sequence[Word], guessed: Sequence[Word] = ()) -> list[Word]:
        """The words that are now settled. `guessed` words probably come next, and serve as context only."""
        self._waiting += words
        ahead = [*self._waiting, *guessed]
        # Two words are settled by one pass of the model, the second with one word less to go on.
        count = len(ahead) - max(self._lookahead - 1, min(self._lookahead, 1)) if len(ahead) > self._lookahead else 0
        for index in range(count + 1, len(ahead)):
            start, end = ahead[index].start, ahead[index - 1].end
            if start is not None and end is not None and start - end >= LONG_PAUSE:
                count = index
        return self._settle(min(count, len(self._waiting)), guessed, "words")

    def flush(self, then: Then) -> list[Word]:
        """Settle every word, since the input has gone quiet or has ended."""
        return self._settle(len(self._waiting), (), then)

    def _settle(self, count: int, guessed: Sequence[Word], then: Then) -> list[Word]:
        if not count:
            return []
        words = [*self._context, *self._waiting, *guessed]
        if self._detecting:
            self.language = spoken_language(words)
        language = code_of(self.language or "und")
        bare = self._redo or not any(word.kind for word in words)
        inner = range(len(self._context), len(self._context) + count)
        if language in languages_of(self._name):
            marker = Marker(self._model, language, self._heard or self._redo, is_shouted(words))
            settled = marker.mark(words, np.full(len(words), bare), inner, self._last, self._contours(), then)
        elif bare and not self._heard and (not self._detecting or len(self._context) == CONTEXT):
            raise unknown_language(language, self._name)
        else:
            settled = self._waiting[:count]
        self._detecting &= len(self._context) < CONTEXT
        self._context, self._waiting, self._last = words[: inner.stop][-CONTEXT:], self._waiting[count:], settled[-1]
        return settled
