"""A user's own speaker model: an ONNX file that turns Kaldi filter banks (batch, frames, bands) into (batch, size)."""

from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from earmark._base.runtime import open_session
from earmark.audio.decoding import RATE, Samples
from earmark.audio.spectra import Floats, mel_bank
from earmark.errors import ModelError
from earmark.speakers.embeddings import FRAME_SAMPLES
from earmark.speakers.linkage import Calibration

_STRIDE = 6  # frames that share one window's embedding
_CONTEXT = 6  # frames to each side of them
_WINDOW = (_STRIDE + 2 * _CONTEXT) * FRAME_SAMPLES  # 1.44 s


def filter_banks(samples: Samples, bands: int) -> Floats:
    """Kaldi's `fbank` as WeSpeaker calls it: 16-bit scale, 25 ms Hamming windows each 10 ms, no dither."""
    frames = sliding_window_view(samples * 32768, 400)[::160]
    frames = frames - frames.mean(axis=1, keepdims=True)
    frames -= 0.97 * np.concatenate([frames[:, :1], frames[:, :-1]], axis=1)
    power = np.abs(np.fft.rfft(frames * np.hamming(400), 512)) ** 2
    banks = np.maximum(power @ mel_bank(512, bands, 20, RATE / 2), np.finfo(np.float32).eps)
    return np.asarray(np.log(banks), np.float32)


class WeSpeaker:
    calibration = Calibration(noise=0.6, local=0.65, same=0.5, odd=0.35, drift=0, sharpness=20)

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise ModelError(f"the speaker model {path} is not a file")
        try:
            self._session = open_session(path.read_bytes())  # as bytes, so that it cannot name other files
            [entry] = self._session.get_inputs()
            self._input, self._bands = entry.name, entry.shape[-1] if isinstance(entry.shape[-1], int) else 80
            [self._width] = self._embed(np.zeros(RATE, np.float32)).shape
        except Exception as error:  # ONNX Runtime's errors share no other base
            raise ModelError(
                f"{path} is not a WeSpeaker-style ONNX model, from filter banks (batch, frames, bands) to (batch, size)"
            ) from error

    def _embed(self, samples: Samples) -> Floats:
        banks = filter_banks(samples, self._bands)
        vector = self._session.run(None, {self._input: (banks - banks.mean(axis=0))[None]})[-1][0]
        return np.asarray(np.nan_to_num(vector / (np.linalg.norm(vector) + 1e-9)), np.float32)

    def embed(self, samples: Samples) -> Floats:
        vectors = np.zeros((len(samples) // FRAME_SAMPLES, self._width), np.float32)
        for first in range(0, len(vectors), _STRIDE):
            start = max(0, min((first - _CONTEXT) * FRAME_SAMPLES, len(samples) - _WINDOW))
            vectors[first : first + _STRIDE] = self._embed(samples[start : start + _WINDOW])
        return vectors
