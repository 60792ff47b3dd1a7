"""Cues from a stream of words, each settled as early as it can be and never changed."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from earmark.settings.subtitles import LimitSettings
from earmark.subtitles.breaks.search import MOST_UNITS
from earmark.subtitles.breaks.units import LONG_PAUSE, by_character, opens_turn, stands_apart
from earmark.subtitles.cutter import cut_cues, plan_cues
from earmark.subtitles.pace import Pacer
from earmark.subtitles.styles import style_for
from earmark.subtitles.suspects import trusted
from earmark.subtitles.timing import Clock
from earmark.transcript import Cue, Word, join_words
from earmark.words.shown import shown_words

PAUSE = 1.5  # one this long settles what was said before it
LATE = 0.5  # when cues run this far behind the speech, short ones wait to share a cue and catch up
HELD_BACK = 2  # units left when a full cue is settled: they show that its break is sound, and none is orphaned


class CueStream:
    """Feed it punctuated words, in batches of any size. Give settings, or their keywords.

    Words that name a language of their own are set in its style.
    """

    def __init__(self, language: str | None = None, settings: LimitSettings | None = None, **options: Any) -> None:
        settings = settings or LimitSettings.of(options)
        # Speakers who share a cue need dashes, unless the caller has a way to colour a stream.
        self._settings = replace(settings, colours=bool(settings.colours))
        self._usual_language = self._language = language
        self.style = style_for(language, self._settings)
        self._pacer, self._clock = Pacer(self.style), Clock(self.style)
        self._words: list[Word] = []

    @property
    def pending(self) -> tuple[Word, ...]:
        """The words that are in no cue yet."""
        return tuple(self._words)

    def feed(self, words: Iterable[Word]) -> list[Cue]:
        """The cues that these words settle."""
        cues = []
        shown, _ = trusted(shown_words(list(words)), self.style)
        for word in self._pacer.place(by_character(shown)):
            if (language := word.language or self._usual_language) != self._language:
                cues += self._settle_all(word.start)
                self._restyle(language)
            elif self._words and self._ends_before(word):
                cues += self._settle_all(word.start)
            self._words.append(word)
            if word.ends_sentence and not self._should_wait():
                cues += self.flush()
            elif self._is_full():
                cues += self._settle_first()
        return cues

    def flush(self) -> list[Cue]:
        """Settle every pending word. More may be fed afterwards."""
        return self._settle_all(None)

    def _restyle(self, language: str | None) -> None:
        self._language = language
        self.style = style_for(language, self._settings)
        self._clock = self._clock.restyled(self.style)

    def _ends_before(self, word: Word) -> bool:
        last = self._words[-1]
        pause = (word.start or 0) - (last.end or 0)
        if stands_apart(last, word):
            return True
        if last.ends_sentence or opens_turn(last, word):
            return pause >= LATE or not self._should_wait()
        if len(self._words) == 1 and not last.mark:  # a word alone waits for its sentence
            return False
        return pause >= (LONG_PAUSE if word.ends_sentence else PAUSE)

    def _should_wait(self) -> bool:
        start, end = self._words[0].start or 0, self._words[-1].end or 0
        return self._clock.delay(start) > LATE and end - start < self.style.min_duration + LATE

    def _is_full(self) -> bool:
        style, words = self.style, self._words
        return (
            0 < style.max_words_per_line * style.max_line_count < len(words)
            or len(words) > MOST_UNITS
            or (words[-1].end or 0) - (words[0].start or 0) > style.max_duration
            or style.width(join_words(words)) > style.max_line_width * style.max_line_count
        )

    def _settle_all(self, following: float | None) -> list[Cue]:
        words, self._words = self._words, []
        return cut_cues(words, self._clock, self.style, following)

    def _settle_first(self) -> list[Cue]:
        units, (cuts, *_) = plan_cues(self._words, self.style, None)
        if cuts[-1] + HELD_BACK > len(units.start):
            return []
        self._words = self._words[units.edges[cuts[-1]] :]
        return [self._clock.show(units, cuts)]
