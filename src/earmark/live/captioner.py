"""The live chain: audio to words, words to punctuated words, those to their shown forms, and those to cues."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from earmark.punctuation.decisions import Then
from earmark.punctuation.stream import PunctuationStream
from earmark.settings import LIVE, Settings
from earmark.subtitles.live import CueStream
from earmark.transcript import Cue, Word
from earmark.wording import Glossary, WordingStream

if TYPE_CHECKING:
    from earmark.audio.decoding import Samples
    from earmark.live.listener import Listener, Update


class LiveCaptioner:
    """Feed it either words or audio. Each call returns the cues that it settled; they never change.

    `on_words` is called with each word as soon as its mark and `shown` are settled, which is before its cue is.
    """

    def __init__(self, *, on_words: Callable[[Sequence[Word]], object] | None = None, **options: Any) -> None:
        self.settings = Settings.of(options, LIVE)
        self._on_words = on_words
        wording = self.settings.wording
        self._clean = wording.wording != "verbatim"
        self._glossary = Glossary.read(wording.glossary) if wording.glossary else None
        self._marks = PunctuationStream(self.settings)
        self._cues = CueStream(self.settings.language, self.settings.subtitles)
        self._listener: Listener | None = None
        self._wording: WordingStream | None = None  # until the language is sure to be known
        self._first_language: str | None = None

    @property
    def language(self) -> str | None:
        return self._marks.language

    @property
    def pending(self) -> tuple[Word, ...]:
        """Settled words that are in no cue yet."""
        return self._cues.pending

    def feed_words(self, words: Sequence[Word]) -> list[Cue]:
        """A recogniser's final words, with or without times."""
        return self._feed([word for word in words if not word.suspect])

    def feed_audio(self, samples: "Samples") -> list[Cue]:
        """The next float32 mono samples at 16 kHz, as many as there are."""
        return [cue for update in self.listen().feed(samples) for cue in self._take(update)]

    def listen(self) -> "Listener":
        """Load the recogniser, which the first audio would otherwise have to wait for."""
        if self._listener is None:
            from earmark.live.listener import Listener

            self._listener = Listener(self.settings, self._glossary.hotwords if self._glossary else None)
        return self._listener

    def pause(self) -> list[Cue]:
        """Settle everything, because the input has gone quiet. More may follow."""
        return self._flush("silence")

    def close(self) -> list[Cue]:
        """Settle everything, because the input has ended."""
        cues = self._take(self._listener.close()) if self._listener else []
        return cues + self._flush("end")

    def _take(self, update: "Update") -> list[Cue]:
        listener = self.listen()
        self._marks.listen(listener.pacing.recognizer.family, listener.language.code, listener.buffer.contours)
        cues = self._feed(update.words, update.guessed)
        return cues + self.pause() if update.silent else cues

    def _feed(self, words: Sequence[Word], guessed: Sequence[Word] = ()) -> list[Cue]:
        marked = self._marks.feed(words, guessed)
        return self._cut(self._worded(marked, [*self._marks.waiting, *guessed]))

    def _flush(self, then: Then) -> list[Cue]:
        words = self._worded(self._marks.flush(then), ())
        if self._wording:
            words += self._wording.flush()
        return self._cut(words) + self._cues.flush()

    def _worded(self, words: Sequence[Word], upcoming: Sequence[Word]) -> list[Word]:
        if self._wording is None:
            if not words:
                return []
            self._first_language = self.language
            self._wording = WordingStream(self.language or "und", clean=self._clean, glossary=self._glossary)
            self._cues = CueStream(self.language, self.settings.subtitles)
        return self._wording.push(self._with_language(words), self._with_language(upcoming))

    def _with_language(self, words: Sequence[Word]) -> Sequence[Word]:
        """Once the language has changed, words name theirs: English wording would hide the Portuguese "um"."""
        if self.language == self._first_language:
            return words
        return [word._replace(language=word.language or self.language) for word in words]

    def _cut(self, words: Sequence[Word]) -> list[Cue]:
        if words and self._on_words:
            self._on_words(words)
        return self._cues.feed(words) if words else []
