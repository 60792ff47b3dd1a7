"""Whisper in CTranslate2: on a GPU, and for models that come converted, as faster-whisper's do."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np

from earmark._base.runtime import thread_count
from earmark.audio.decoding import Samples
from earmark.recognition.mel import HOP
from earmark.recognition.whisper.engine import MAX_TEXT, Decoded
from earmark.recognition.whisper.features import FULL, log_mel
from earmark.recognition.whisper.vocabulary import MAX_TOKENS, Vocabulary


class CTranslateEngine:
    batch = 8

    def __init__(self, folder: Path, vocabulary: Vocabulary, device: str = "cpu") -> None:
        self._vocabulary = vocabulary
        self._model = ctranslate2.models.Whisper(str(folder), device, compute_type="int8", intra_threads=thread_count())
        self.bands: int = self._model.n_mels

    def encode(self, samples: Samples, quick: bool = False) -> tuple[Samples, int]:
        """The states, always of a full window, and how many steps hold sound."""
        features = ctranslate2.StorageView.from_array(log_mel(samples, self.bands)[None])
        states = self._model.encode(features, to_cpu=True).to(ctranslate2.DataType.float32)
        return np.array(states), max(2, min(FULL, len(samples) // HOP))

    def languages(self, encoded: tuple[Samples, int]) -> dict[str, float]:
        [found] = self._model.detect_language(ctranslate2.StorageView.from_array(encoded[0]))
        return {token[2:-2]: probability for token, probability in found}

    def decode(
        self, encoded: Sequence[tuple[Samples, int]], prompt: list[int], draft: Sequence[int] = ()
    ) -> list[Decoded]:
        states = ctranslate2.StorageView.from_array(np.concatenate([window for window, _ in encoded]))
        results = self._model.generate(
            states,
            [prompt] * len(encoded),
            beam_size=1,
            max_length=2 * min(MAX_TEXT, MAX_TOKENS - len(prompt)),  # it writes at most half of this
            return_no_speech_prob=True,
        )
        texts = [[token for token in result.sequences_ids[0] if token < self._vocabulary.end] for result in results]
        opening = prompt[prompt.index(self._vocabulary.start) : -1]
        aligned = self._model.align(states, opening, texts, [steps for _, steps in encoded])
        return [
            Decoded(
                text, np.array(path.text_token_probs, np.float32), _attention(path, len(text)), result.no_speech_prob
            )
            for text, path, result in zip(texts, aligned, results, strict=True)
        ]


def _attention(path: Any, count: int) -> Samples:
    """CTranslate2 gives only the best path through the attention, which stands in for it."""
    attention = np.zeros((count + 1, FULL // 2), np.float32)
    for token, frame in path.alignments:
        attention[token, frame] = 1
    return attention
