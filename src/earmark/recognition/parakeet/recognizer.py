"""A loaded Parakeet model: from up to 30 s of sound to timed words."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from tokenizers import Tokenizer

from earmark._base.meanwhile import each_at_once
from earmark.audio.decoding import Samples
from earmark.recognition.parakeet.engine import FRAME, Decoded, Engine, Front
from earmark.recognition.parakeet.features import log_mel, normalised
from earmark.recognition.parakeet.hotwords import Booster, terms_of
from earmark.recognition.recognizer import Clip, Hints, Hypothesis, Recognizer
from earmark.recognition.word_times import Piece, timed_words
from earmark.transcript import Word

LANGUAGES = frozenset("bg cs da de el en es et fi fr hr hu it lt lv mt nl pl pt ro ru sk sl sv uk".split())
_MARKS = ",.?"
_CONTROL = re.compile(r"<.+>")
_SHORTEST = 0.05  # seconds: features cannot be normalised over less


class Parakeet(Recognizer):
    family = "parakeet"
    languages = LANGUAGES
    longest = 20.0
    retries = (8.0, 3.0)
    batch = 16
    needs_one_voice = True

    def __init__(self, name: str, folder: Path, front: Front) -> None:
        self.name = name
        vocabulary = Tokenizer.from_buffer((folder / "tokenizer.json").read_bytes()).get_vocab()
        pieces = sorted(vocabulary, key=vocabulary.__getitem__)
        self._texts = ["" if _CONTROL.fullmatch(piece) else piece.replace("▁", " ") for piece in pieces]
        self.engine = Engine(folder, front, [vocabulary[mark] for mark in _MARKS])
        self._booster = lru_cache(8)(self._make_booster)

    def transcribe(
        self, clips: Sequence[Clip], language: str | None, hints: Hints, *, quick: bool = False
    ) -> list[Hypothesis]:
        """The model can be told no language, and names none."""
        decoded = self.engine.decode(each_at_once(self._encode, clips), self._booster(hints))
        return [Hypothesis(self._words(*pair), language) for pair in zip(decoded, clips, strict=True)]

    def _encode(self, clip: Clip) -> Samples:
        if clip.duration < _SHORTEST:
            return clip.samples[:0]
        return self.engine.encode(normalised(log_mel(clip.samples, self.engine.front.bands)))

    def _make_booster(self, hints: Hints) -> Booster | None:
        terms = terms_of(hints)
        return Booster(terms, self._texts) if terms else None

    def _words(self, decoded: Decoded, clip: Clip) -> list[Word]:
        emissions = decoded.emissions
        marks_after = [*(emission.marks for emission in emissions), decoded.marks][1:]
        pieces = []
        for emission, marks in zip(emissions, marks_after, strict=True):
            start = emission.frame * FRAME
            end = start + max(1, emission.duration) * FRAME
            pieces.append(Piece(self._texts[emission.token], start, end, emission.probability, marks))
        return timed_words(pieces, clip)
