"""The live chain: audio to words, words to punctuated words, and those to cues."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from earmark.punctuation.decisions import Then
from earmark.punctuation.stream import PunctuationStream
from earmark.settings import LIVE, Settings
from earmark.subtitles.live import CueStream
from earmark.transcript import Cue, Word

if TYPE_CHECKING:
    from earmark.audio.decoding import Samples
    from earmark.live.listener import Listener, Update


class LiveCaptioner:
    """Feed it either words or audio. Each call returns the cues that it settled; they never change.

    `on_words` is called with each word as soon as its mark is settled, which is before its cue is.
    """

    def __init__(self, *, on_words: Callable[[Sequence[Word]], object] | None = None, **options: Any) -> None:
        self.settings = Settings.of(options, LIVE)
        self._on_words = on_words
        self._marks = PunctuationStream(self.settings)
        self._cues = CueStream(self.settings.language, self.settings.subtitles)
        self._listener: Listener | None = None
        self._started = False

    @property
    def language(self) -> str | None:
        return self._marks.language

    @property
    def pending(self) -> tuple[Word, ...]:
        """Settled words that are in no cue yet."""
        return self._cues.pending

    def feed_words(self, words: Sequence[Word]) -> list[Cue]:
        """A recogniser's final words, with or without times."""
        return self._cut(self._marks.feed([word for word in words if not word.suspect]))

    def feed_audio(self, samples: "Samples") -> list[Cue]:
        """The next float32 mono samples at 16 kHz, as many as there are."""
        return [cue for update in self.listen().feed(samples) for cue in self._take(update)]

    def listen(self) -> "Listener":
        """Load the recogniser, which the first audio would otherwise have to wait for."""
        if self._listener is None:
            from earmark.live.listener import Listener

            self._listener = Listener(self.settings)
            self._marks.listen(self._listener.marks_by, self._listener.contours)
        return self._listener

    def pause(self) -> list[Cue]:
        """Settle everything, because the input has gone quiet. More may follow."""
        return self._flush("silence")

    def close(self) -> list[Cue]:
        """Settle everything, because the input has ended."""
        cues = self._take(self._listener.close()) if self._listener else []
        return cues + self._flush("end")

    def _take(self, update: "Update") -> list[Cue]:
        if update.language:
            self._marks.settle_language(update.language)
        return self._cut(self._marks.feed(update.words, update.guessed)) + (self.pause() if update.silent else [])

    def _flush(self, then: Then) -> list[Cue]:
        return self._cut(self._marks.flush(then)) + self._cues.flush()

    def _cut(self, words: Sequence[Word]) -> list[Cue]:
        if not words:
            return []
        if not self._started:  # only now is the language sure to be known
            self._cues, self._started = CueStream(self.language, self.settings.subtitles), True
        if self._on_words:
            self._on_words(words)
        return self._cues.feed(words)
