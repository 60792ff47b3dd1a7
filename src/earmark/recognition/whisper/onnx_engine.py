"""Whisper on the CPU: greedy decoding of several windows at once, which share each reading of the weights."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from earmark._base.runtime import Session, open_session
from earmark.audio.decoding import Samples
from earmark.recognition.mel import HOP
from earmark.recognition.whisper.engine import MAX_TEXT, Decoded, loop_at_end
from earmark.recognition.whisper.features import FULL, log_mel
from earmark.recognition.whisper.vocabulary import MAX_TOKENS, Vocabulary

Arrays = dict[str, Any]
_BATCH_BYTES = 256 << 20  # of keys and values
_MAX_BATCH, _MAX_LARGE_BATCH = 12, 4  # a large encoder takes nearly all the time, and leaves little memory
_AFTER_SOUND, _LAST_FRAMES = 50, 75  # frames of silence that a quick window keeps


class OnnxEngine:
    def __init__(self, folder: Path, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._encoder = Session(folder / "encoder.onnx")
        self._decoder = open_session(str(folder / "decoder.onnx"))
        self._memory = self._encoder.outputs
        self._past = {item.name: item.shape for item in self._decoder.get_inputs() if item.name.startswith("past")}
        self.bands: int = self._encoder.inputs["features"][1]
        window = sum(heads * width * FULL // 2 for _, heads, _, width in self._past.values())
        most = _MAX_LARGE_BATCH if self._encoder.is_large else _MAX_BATCH
        self.batch: int = min(most, max(2, _BATCH_BYTES // window))

    def encode(self, samples: Samples, quick: bool = False) -> Arrays:
        positions = np.arange(FULL // 2, dtype=np.int64)
        if quick:  # Whisper loops unless it sees the window's last frames, but needs none of the silence before them
            positions = np.delete(positions, slice(len(samples) // (2 * HOP) + _AFTER_SOUND, -_LAST_FRAMES))
        features = log_mel(samples, self.bands, 2 * len(positions)).T.copy()
        outputs = self._encoder.run({"features": features, "positions": positions})
        return dict(zip(self._memory, outputs, strict=True))

    def languages(self, encoded: Arrays) -> dict[str, float]:
        probabilities, _ = self._step(self._state([encoded]), [[self._vocabulary.start]])
        return {code: float(probabilities[0, 0, token]) for code, token in self._vocabulary.languages.items()}

    def decode(self, encoded: Sequence[Arrays], prompt: list[int], draft: Sequence[int] = ()) -> list[Decoded]:
        vocabulary, state, count = self._vocabulary, self._state(encoded), len(encoded)
        limit = min(MAX_TEXT, MAX_TOKENS - len(prompt))
        fed = [*prompt, *draft[: limit - 1]]
        start = prompt.index(vocabulary.start)
        probabilities, attention = self._step(state, [fed] * count, start)
        no_speech = probabilities[:, 0, vocabulary.no_speech].tolist()
        probabilities, attention = probabilities[:, len(prompt) - start - 1 :], attention[:, len(prompt) - 1 :]
        probabilities[:, 0, vocabulary.end] = 0  # whether there is speech at all is judged apart
        tokens, confidences = self._choose(probabilities)
        drafted = fed[len(prompt) :]
        agreed = next((index for index, token in enumerate(drafted) if token != tokens[0][index]), len(drafted))
        state |= {name: state[name][:, :, : len(prompt) + agreed] for name in self._past}
        texts = [row[: agreed + 1] for row in tokens]
        scores = [row[: agreed + 1] for row in confidences]
        alignments = [list(rows[: agreed + 1]) for rows in attention]
        active = list(range(count))
        while active := self._retire(state, active, texts, limit):
            probabilities, attention = self._step(state, [texts[window][-1:] for window in active])
            tokens, confidences = self._choose(probabilities)
            for row, window in enumerate(active):
                texts[window] += tokens[row]
                scores[window] += confidences[row]
                alignments[window].append(attention[row, 0])
        return [
            Decoded(text[:-1], np.array(score[:-1], np.float32), np.stack(rows), silent)
            for text, score, rows, silent in zip(texts, scores, alignments, no_speech, strict=True)
        ]

    def _state(self, encoded: Sequence[Arrays]) -> Arrays:
        """The decoder's inputs that last from step to step, with one row for each window."""
        state = {name: np.concatenate([window[name] for window in encoded]) for name in self._memory}
        return state | {name: np.zeros((len(encoded), s[1], 0, s[3]), np.float32) for name, s in self._past.items()}

    def _step(self, state: Arrays, tokens: list[list[int]], first_scored: int = 0) -> tuple[Samples, Samples]:
        """Read more tokens: the probabilities of the next ones, from `first_scored` on, and the attention."""
        inputs = {
            "tokens": np.array(tokens, np.int64),
            "positions": np.arange(len(tokens[0]), dtype=np.int64) + state["past_keys0"].shape[2],
            "first_scored": np.array([first_scored], np.int64),
        }
        probabilities, attention, *present = self._decoder.run(None, state | inputs)
        state.update(zip(self._past, present, strict=True))
        return probabilities, attention

    def _choose(self, probabilities: Samples) -> tuple[list[list[int]], list[list[float]]]:
        allowed = probabilities[..., : self._vocabulary.end + 1]
        allowed[..., self._vocabulary.suppressed] = 0
        tokens = allowed.argmax(axis=-1)
        return tokens.tolist(), np.take_along_axis(allowed, tokens[..., None], -1)[..., 0].tolist()

    def _retire(self, state: Arrays, active: list[int], texts: list[list[int]], limit: int) -> list[int]:
        """Drop the windows that are done. The last row takes the place of each, so that little is copied."""
        for row in reversed(range(len(active))):
            text = texts[active[row]]
            if text[-1] == self._vocabulary.end or len(text) >= limit or loop_at_end(text[:-1]):
                last = active.pop()
                for name, array in state.items():
                    array[row] = array[-1]
                    state[name] = array[:-1]
                if row < len(active):
                    active[row] = last
        return active
