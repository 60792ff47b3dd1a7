"""Punctuating words as they arrive. A word that has been given out never changes."""

from bisect import bisect_left
from collections.abc import Callable, Sequence

import numpy as np

from earmark.audio.pitch import Contours
from earmark.languages import spoken_language
from earmark.punctuation.decisions import Then
from earmark.punctuation.marker import Marker, Passage
from earmark.punctuation.policy import by_recognizer, policy_for
from earmark.punctuation.registry import load_punctuator, unknown_language
from earmark.punctuation.speech import leads_on, speech_at, spoken_places
from earmark.punctuation.surface import is_shouted
from earmark.settings import Settings
from earmark.transcript import Word

CONTEXT = 48  # words already given out that the model still reads
HEARD_AHEAD = 2  # words of look-ahead that our recogniser's own marks make up for
LONG_PAUSE = 1.0  # seconds; the words before it wait no longer


class PunctuationStream:
    """Holds each word until at most `lookahead` more have come. Its own marks fare as a file's would."""

    def __init__(self, settings: Settings) -> None:
        self.language = settings.language
        self._settings = settings.punctuation
        self._lookahead = settings.stream.lookahead
        self._model = load_punctuator(self._settings.punctuator)
        self._marks_by: str | None = None
        self._contours: Callable[[], Contours | None] = lambda: None
        self._detecting = settings.language is None
        self._context: list[Word] = []  # as they came
        self._waiting: list[Word] = []
        self._last: Word | None = None  # the last spoken one, as it went out

    @property
    def waiting(self) -> tuple[Word, ...]:
        """The words that have come and are not settled."""
        return tuple(self._waiting)

    def listen(self, marks_by: str, language: str | None, contours: Callable[[], Contours]) -> None:
        """The next words come from this recogniser of ours, and `contours` gives the latest pitch and energy."""
        self._marks_by = marks_by
        self._contours = contours
        if language:
            self.language, self._detecting = language, False

    def feed(self, words: Sequence[Word], guessed: Sequence[Word] = ()) -> list[Word]:
        """The words that are now settled. `guessed` words probably come next, and serve as context only."""
        for word in words:
            self._add(word)
        ahead = [*self._waiting, *guessed]
        places = spoken_places(ahead)
        ready = max(self._overdue(len(places)), _before_last_pause([ahead[place] for place in places]))
        first_held = places[ready] if ready < len(places) else len(ahead)
        return self._settle(min(first_held, len(self._waiting)), guessed, "words")

    def flush(self, then: Then) -> list[Word]:
        """Settle every word, since the input has gone quiet or has ended."""
        return self._settle(len(self._waiting), (), then)

    def _add(self, word: Word) -> None:
        """A mark that comes by itself joins the word before, unless that has gone out already."""
        if word.text:
            self._waiting.append(word)
        elif self._waiting:
            self._waiting[-1] = self._waiting[-1]._replace(mark=self._waiting[-1].mark + word.mark)

    def _overdue(self, known: int) -> int:
        """How many of so many unsettled words have waited long enough."""
        if by_recognizer(self._marks_by):
            held = max(self._lookahead - HEARD_AHEAD, 1) if self._lookahead else 0
            return max(0, known - held)
        if known <= self._lookahead:
            return 0
        # One more goes along, with a word less to go on, which halves the passes of the model.
        return known - self._lookahead + (self._lookahead > 1)

    def _settle(self, count: int, guessed: Sequence[Word], then: Then) -> list[Word]:
        if not count:
            return []
        words = [*self._context, *self._waiting, *guessed]
        inner = range(len(self._context), len(self._context) + count)
        if self._detecting:
            self.language = spoken_language(words)
            self._detecting = len(self._context) < CONTEXT
        settled = self._punctuated(words, inner, then)
        self._context = words[: inner.stop][-CONTEXT:]
        del self._waiting[:count]
        return settled

    def _punctuated(self, tokens: list[Word], inner: range, then: Then) -> list[Word]:
        """The inner tokens. Tags among them stay as they are."""
        speech = speech_at(tokens, spoken_places(tokens), self.language)
        spoken = range(bisect_left(speech.places, inner.start), bisect_left(speech.places, inner.stop))
        bare = self._settings.redo or not any(word.kind for word in speech.words)
        if speech.language.code not in self._model.languages:
            if bare and not by_recognizer(self._marks_by) and not self._detecting:
                raise unknown_language(speech.language.code, self._settings.punctuator)
        elif spoken:
            policy = policy_for(self._marks_by, self._settings.redo)
            marker = Marker(self._model, policy, self._marks_by, is_shouted(speech.words))
            if then == "silence" and leads_on(speech.words[-1], speech.language):
                then = "words"
            passage = Passage(speech, spoken, np.full(len(speech.words), bare), self._last, then)
            marked = marker.mark(passage, self._contours())
            self._last = marked[-1]
            tokens = tokens.copy()
            for index, word in zip(spoken, marked, strict=True):
                tokens[speech.places[index]] = word
        return tokens[inner.start : inner.stop]


def _before_last_pause(words: Sequence[Word]) -> int:
    """How many of the words come before the last long pause among them."""
    for index in range(len(words) - 1, 0, -1):
        start, end = words[index].start, words[index - 1].end
        if start is not None and end is not None and start - end >= LONG_PAUSE:
            return index
    return 0
