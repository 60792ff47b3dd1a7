"""A loaded Whisper model: from up to 30 s of sound to timed words."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from earmark.audio.decoding import Samples
from earmark.audio.vad import SpeechDetector, speech_spans
from earmark.errors import InputError
from earmark.recognition.script import in_script, without_lone_quotes
from earmark.recognition.whisper.engine import Decoded, Engine, loop_at_end
from earmark.recognition.whisper.features import FULL, HOP
from earmark.recognition.whisper.vocabulary import Vocabulary
from earmark.recognition.word_times import timed_words
from earmark.transcript import Transcript, Word

_NO_SPEECH, _UNSURE = 0.6, -1.0  # Whisper's own limits: a probability, and a mean log probability


class Recognizer:
    """Safe to share between threads."""

    def __init__(self, name: str, vocabulary: Vocabulary, engine: Engine) -> None:
        self.name, self.vocabulary, self.engine = name, vocabulary, engine
        self._draft: list[int] = []

    def detect(self, encoded: Sequence[Any]) -> str:
        """The language that some windows are most likely in."""
        if not self.vocabulary.multilingual:
            return "en"
        totals: defaultdict[str, float] = defaultdict(float)
        for window in encoded:
            for code, probability in self.engine.languages(window).items():
                totals[code] += probability
        return max(totals, key=totals.__getitem__)

    def words(self, decoded: Decoded, samples: Samples, speech: Samples, language: str) -> list[Word]:
        """Timed from the start of the samples; none where the model only guessed, and a loop said just once."""
        count = len(decoded.tokens) - loop_at_end(decoded.tokens)
        if not count or (decoded.no_speech > _NO_SPEECH and np.log(decoded.probabilities[:count]).mean() < _UNSURE):
            return []
        decoded = decoded._replace(attention=decoded.attention[: count + 1])
        words = timed_words(decoded, self.vocabulary.pieces(decoded.tokens[:count]), samples, speech)
        return in_script(without_lone_quotes(words), language)

    def hear(self, samples: Samples, *, language: str | None = None, prompt: str | None = None) -> Transcript:
        """One quick pass over at most 30 s. Cheapest when the samples are those of the last call and some more."""
        if len(samples) > FULL * HOP:
            raise InputError("one pass hears at most 30 s: use recognize for more")
        speech = SpeechDetector().feed(samples)
        if not speech_spans(speech):
            return Transcript(language=language)
        encoded = self.engine.encode(samples, quick=True)
        language = language or self.detect([encoded])
        [decoded] = self.engine.decode([encoded], self.vocabulary.prompt(language, prompt or ""), self._draft)
        self._draft = decoded.tokens
        return Transcript(tuple(self.words(decoded, samples, speech, language)), language=language).with_sentences()
