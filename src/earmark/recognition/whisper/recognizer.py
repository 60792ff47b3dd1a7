"""A loaded Whisper model: from up to 30 s of sound to timed words."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from earmark.recognition.recognizer import Clip, Hints, Hypothesis, Limits, Recognizer, Retry
from earmark.recognition.script import in_script, without_lone_quotes
from earmark.recognition.whisper.attention import timed_pieces
from earmark.recognition.whisper.engine import Decoded, Engine, loop_at_end
from earmark.recognition.whisper.vocabulary import Vocabulary
from earmark.recognition.word_times import timed_words
from earmark.transcript import Word

_NO_SPEECH, _UNSURE = 0.6, -1.0  # Whisper's own limits: a probability, and a mean log probability
# It learnt from much speech that was wrongly labelled as these, and takes accents and noise for them.
_MISTAKEN, _RARE = frozenset("cy gl haw jw la mi nn sn".split()), 0.05
_FAULT = Limits(1.0, 0.25)  # wide, since the shortest window costs as much as the longest


class Whisper(Recognizer):
    family = "whisper"
    identifies = True
    longest = 27.5  # with its context, 29.5: a little silence at the end tells Whisper that the last sentence is whole
    retries = (Retry(_FAULT, 20.0), Retry(_FAULT, 10.0))  # greedy decoding sometimes stops early, skips or loops

    def __init__(self, name: str, vocabulary: Vocabulary, engine: Engine) -> None:
        self.name, self.vocabulary, self.engine = name, vocabulary, engine
        self.languages, self.batch = vocabulary.languages.keys(), engine.batch
        self._draft: list[int] = []

    def transcribe(
        self, clips: Sequence[Clip], language: str | None, hints: Hints, *, quick: bool = False
    ) -> list[Hypothesis]:
        """A quick pass is cheapest when its samples are those of the last one and some more."""
        encoded = [self.engine.encode(clip.samples, quick) for clip in clips]
        language = language or self._detect(encoded[0])
        prompt = self.vocabulary.prompt(language, self.vocabulary.hint(hints))
        texts = self.engine.decode(encoded, prompt, self._draft if quick else ())
        if quick:
            self._draft = texts[0].tokens
        return [Hypothesis(self._words(*pair, language), language) for pair in zip(texts, clips, strict=True)]

    def identify(self, clip: Clip) -> Mapping[str, float]:
        return self._languages(self.engine.encode(clip.samples, True))

    def _detect(self, encoded: Any) -> str:
        probabilities = self._languages(encoded)
        return max(probabilities, key=probabilities.__getitem__)

    def _languages(self, encoded: Any) -> Mapping[str, float]:
        if not self.vocabulary.multilingual:
            return dict.fromkeys(self.languages, 1.0)
        found = self.engine.languages(encoded)
        weights = {code: probability * (_RARE if code in _MISTAKEN else 1) for code, probability in found.items()}
        total = sum(weights.values())
        return {code: weight / total for code, weight in weights.items()}

    def _words(self, decoded: Decoded, clip: Clip, language: str) -> list[Word]:
        """None where the model only guessed, and a loop said just once."""
        count = len(decoded.tokens) - loop_at_end(decoded.tokens)
        if not count or (decoded.no_speech > _NO_SPEECH and np.log(decoded.probabilities[:count]).mean() < _UNSURE):
            return []
        decoded = decoded._replace(attention=decoded.attention[: count + 1])
        pieces = timed_pieces(decoded, self.vocabulary.pieces(decoded.tokens[:count]), clip.duration)
        words = in_script(without_lone_quotes(timed_words(pieces, clip)), language)
        return [word._replace(heard=word.heard and word.heard._replace(mark=word.mark)) for word in words]
