"""A loaded Parakeet model: from up to 30 s of sound to timed words."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from earmark._base.meanwhile import each_at_once
from earmark.audio.decoding import Samples
from earmark.recognition.parakeet.engine import FRAME, Decoded, Engine, Front
from earmark.recognition.parakeet.features import log_mel, normalised
from earmark.recognition.parakeet.hotwords import Booster, terms_of
from earmark.recognition.parakeet.onsets import PLACES, at_onsets, onset_scores
from earmark.recognition.parakeet.pace import FASTEST, hurried, letter_rate, may_hurry, pace_for, was_too_fast
from earmark.recognition.recognizer import Clip, Hints, Hypothesis, Limits, Recognizer, Retry, model_code
from earmark.recognition.script import with_whole_days, without_stubs
from earmark.recognition.word_times import Piece, timed_words
from earmark.transcript import Word

LANGUAGES = frozenset("bg cs da de el en es et fi fr hr hu it lt lv mt nl pl pt ro ru sk sl sv uk".split())
BEST_KNOWN = "en"  # most of what it learnt from, and what it slips into
_MARKS = ",.?"
_CONTROL = re.compile(r"<.+>")
_SHORTEST = 0.05  # seconds: features cannot be normalised over less
_LAG = 0.04  # seconds by which tokens come before their sound
_TRIAL = 2  # clips whose rate of speech sets the pace for the others


class _Encoded(NamedTuple):
    clip: Clip
    pace: float
    frames: Samples
    onsets: Samples | None


class _Hearing(NamedTuple):
    words: list[Word]
    pace: float
    rate: float  # letters a second, as spoken


def _is_best_known(language: str | None) -> bool:
    return bool(language and model_code(language) == BEST_KNOWN)


class Parakeet(Recognizer):
    family = "parakeet"
    languages = LANGUAGES
    longest = 20.0
    # Alone, a dropped phrase is often heard. If not, its neighbours tell its language.
    retries = (Retry(Limits(0.3, 0.6), 6.0), Retry(Limits(0.8, 0.55), 12.0, context=2.0))
    batch = 24

    def __init__(self, name: str, folder: Path, front: Front, *, has_probe: bool) -> None:
        """The onset probe fits only the weights that it was made for."""
        self.name, self._has_probe = name, has_probe
        self._tokenizer = Tokenizer.from_buffer((folder / "tokenizer.json").read_bytes())
        vocabulary = self._tokenizer.get_vocab()
        pieces = sorted(vocabulary, key=vocabulary.__getitem__)
        self._texts = ["" if _CONTROL.fullmatch(piece) else piece.replace("▁", " ") for piece in pieces]
        self.engine = Engine(folder, front, [vocabulary[mark] for mark in _MARKS])
        self._booster = lru_cache(8)(self._make_booster)

    def shortest(self, language: str | None) -> float:
        """It drops speech where the voice changes, but seldom in English, and long windows are cheaper."""
        return 12.0 if _is_best_known(language) else 2.0

    def transcribe(
        self, clips: Sequence[Clip], language: str | None, hints: Hints, *, quick: bool = False
    ) -> list[Hypothesis]:
        """The model can be told no language, and names none.

        The faster pace and the onset probe are for English: other languages take more tokens, and were not probed.
        """
        is_english = _is_best_known(language)
        hear = partial(self._hear, booster=self._booster(hints), probed=is_english and self._has_probe)
        fastest = FASTEST if is_english and not quick else 1.0
        trial = [index for index, clip in enumerate(clips) if may_hurry(clip.duration)][:_TRIAL]
        heard = hear({index: clips[index] for index in trial}, fastest) if fastest > 1 else {}
        pace = min([fastest, *(pace_for(hearing.rate) for hearing in heard.values())])
        heard |= hear({index: clip for index, clip in enumerate(clips) if index not in heard}, pace)
        rushed = [index for index, hearing in heard.items() if was_too_fast(hearing.rate, hearing.pace)]
        heard |= hear({index: clips[index]._replace(is_wanted=None) for index in rushed}, 1.0)
        found = [heard[index].words for index in range(len(clips))]
        return [Hypothesis(with_whole_days(without_stubs(words)) if is_english else words, language) for words in found]

    def _hear(
        self, clips: Mapping[int, Clip], pace: float, booster: Booster | None, probed: bool
    ) -> dict[int, _Hearing]:
        encode = partial(self._encode, pace=pace, probed=probed)
        encoded = each_at_once(encode, list(clips.values()), cost=attrgetter("duration"))
        frames = [window.frames for window in encoded]
        heard = list(map(self._words, self.engine.decode(frames), encoded))
        if booster:
            boosted = map(self._words, self.engine.decode(frames, booster), encoded)
            heard = list(map(booster.merged, heard, boosted))
        return {
            index: _Hearing(words, window.pace, letter_rate(words, window.clip.duration))
            for index, words, window in zip(clips, heard, encoded, strict=True)
        }

    def _encode(self, clip: Clip, pace: float, probed: bool) -> _Encoded:
        pace = pace if may_hurry(clip.duration) else 1.0
        if clip.duration < _SHORTEST:
            return _Encoded(clip, pace, clip.samples[:0], None)
        front = self.engine.front
        states = front(normalised(hurried(log_mel(clip.samples, front.bands), pace)))
        if clip.is_wanted and not clip.is_wanted((np.arange(len(states)) + 0.5) * FRAME * pace, states):
            return _Encoded(clip, pace, clip.samples[:0], None)
        return _Encoded(clip, pace, self.engine.finish(states), onset_scores(states) if probed else None)

    def _make_booster(self, hints: Hints) -> Booster | None:
        terms = terms_of(hints)
        return Booster(terms, self._tokenizer, self._texts) if terms else None

    def _words(self, decoded: Decoded, window: _Encoded) -> list[Word]:
        emissions, step = decoded.emissions, FRAME * window.pace
        marks_after = [*(emission.marks for emission in emissions), decoded.marks][1:]
        pieces = []
        for emission, marks in zip(emissions, marks_after, strict=True):
            start = emission.frame * step + _LAG
            end = start + max(1, emission.duration) * step
            pieces.append(Piece(self._texts[emission.token], start, end, emission.probability, marks))
        refine = None if window.onsets is None else partial(at_onsets, scores=window.onsets, step=step / PLACES)
        return timed_words(pieces, window.clip, min, refine)  # one token is a word's guess, and the rest follow surely
