"""Training the light speaker network.

There are few voices, so each is also heard with a shorter and a longer vocal tract, as new speakers. Pitch alone, the
room, noise and the microphone vary within a speaker. All of it is done to stored spectra, which costs little.
"""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from earmark.audio.decoding import RATE, Samples
from earmark.audio.spectra import SILENCE, Floats, levelled, mel_bank, moving_mean, power_spectra
from earmark.speakers.embeddings import BANDS, WINDOW
from earmark.training.speaker.voices import channels, curves, rooms, voiced_frames
from earmark.training.tdnn import Twin, fit

BINS = WINDOW // 2 + 1
WARPS = (0.85, 0.92, 1.0, 1.085, 1.175)
GROUP = 12  # crops that share a warp; a batch has one group for each
FRAMES = 96
SIZE = 128


def _stretching(factor: float) -> Floats:
    """The matrix that moves everything in a spectrum to `factor` times its frequency."""
    source = np.arange(BINS) / factor
    source = np.minimum(source, 2 * (BINS - 1) - source)
    return np.asarray(np.maximum(0, 1 - np.abs(np.arange(BINS)[:, None] - source)), np.float32)


def _smoothing() -> Floats:
    """The matrix that leaves a log spectrum's envelope: the part of its cepstrum under the shortest pitch period."""
    lags = np.minimum(np.arange(WINDOW), WINDOW - np.arange(WINDOW))
    return np.asarray(np.fft.rfft(np.fft.irfft(np.eye(BINS)) * np.clip((36 - lags) / 12, 0, 1)).real, np.float32)


class Crops:
    """Draws batches of altered speech."""

    def __init__(self, voices: Iterable[Samples], rng: np.random.Generator) -> None:
        self._rng = rng
        spectra, voiced, self._starts, offset = [], [], [], 0
        for samples in voices:
            power = power_spectra(samples, WINDOW)
            voiced.append(voiced_frames(power))
            spectra.append(torch.from_numpy(np.log(power / power.mean() + SILENCE)).half())
            busy = moving_mean(voiced[-1], FRAMES // 3)[FRAMES // 2 : -FRAMES // 2] > 0.4
            self._starts.append(offset + np.flatnonzero(busy))
            offset += len(power)
        self._spectra, self._voiced = torch.cat(spectra), torch.from_numpy(np.concatenate(voiced))
        weights = np.sqrt([len(starts) for starts in self._starts])
        self._shares = weights / weights.sum()
        self.classes = len(spectra) * len(WARPS)
        smooth = _smoothing()
        self._envelopes = torch.from_numpy(np.stack([smooth @ _stretching(warp) for warp in WARPS]))
        self._pitches = np.geomspace(0.7, 1.43, 61)
        harmonics = [(np.eye(BINS, dtype=np.float32) - smooth) @ _stretching(pitch) for pitch in self._pitches]
        self._harmonics = torch.from_numpy(np.stack(harmonics))
        self._noise = torch.from_numpy(rng.exponential(size=(4096, BINS)).astype(np.float32) @ mel_bank(WINDOW, BANDS))

    def draw(self) -> tuple[Tensor, Tensor, Tensor]:
        """Features (batch, FRAMES, BANDS), which frames hold speech, and the classes."""
        rng, count = self._rng, GROUP * len(WARPS)
        speakers = rng.choice(len(self._starts), count, p=self._shares)
        index = torch.tensor([rng.choice(self._starts[n]) for n in speakers])[:, None] + torch.arange(FRAMES)
        pitches = np.searchsorted(self._pitches[:-1], WARPS * np.exp(rng.normal(0, 0.06, len(WARPS))))
        warps = (self._envelopes + self._harmonics[pitches]).bfloat16()
        spectra = self._spectra[index].bfloat16().view(len(WARPS), -1, BINS)
        bands = ((spectra @ warps).exp() @ torch.from_numpy(mel_bank(WINDOW, BANDS)).bfloat16()).float()
        features = levelled(self._disturbed(bands.view(count, FRAMES, BANDS)).numpy())
        for crop, first, width in zip(features, rng.integers(0, BANDS, count), rng.integers(0, 9, count), strict=True):
            crop[:, first : first + width] = 0
        classes = speakers * len(WARPS) + np.arange(count) // GROUP
        return torch.from_numpy(features), self._voiced[index], torch.from_numpy(classes)

    def _disturbed(self, bands: Tensor) -> Tensor:
        rng, count = self._rng, len(bands)
        bands = torch.from_numpy(rooms(rng, count, FRAMES)) @ bands
        bands /= bands.mean((1, 2), keepdim=True)
        noise = self._noise[torch.from_numpy(rng.integers(0, 4096 - FRAMES, (count, 1)) + np.arange(FRAMES))]
        noise *= torch.from_numpy(curves(rng, count, BANDS, 5) * np.geomspace(1, 0.01, BANDS, dtype=np.float32))
        # Other crops of the batch, held still or mixed, stand in for chords and for a crowd.
        noise[::6] = bands.roll(1, 0)[::6, FRAMES // 2 :: FRAMES] + 1e-6
        noise[1::6] = (bands.roll(7, 0) + bands.roll(17, 0) + bands.roll(29, 0))[1::6]
        ratio = torch.from_numpy(10 ** -rng.uniform(0.7, 4.5, (count, 1, 1))).float()
        bands += noise * (ratio / noise.mean((1, 2), keepdim=True))
        bank = mel_bank(WINDOW, BANDS)
        return bands * torch.from_numpy(channels(rng, count, BINS) @ (bank / bank.sum(axis=0)))


def train(voices: Iterable[Samples], output: Path, steps: int = 2200) -> None:
    """Additive-margin softmax on the sum of a crop's rows, each weighted by the network's own guess of speech."""
    torch.manual_seed(0)
    crops = Crops((voice for voice in voices if len(voice) > 2.5 * RATE), np.random.default_rng(0))
    network = Twin(BANDS, 192, (1, 2, 3), 576, 1 + SIZE)
    norm = torch.nn.BatchNorm1d(SIZE, momentum=0.02, affine=False)
    centres = torch.nn.Parameter(0.1 * torch.randn(crops.classes, SIZE))

    def loss_at(done: float) -> Tensor:
        features, voiced, classes = crops.draw()
        rows = network(features)
        gate, voiced = rows[..., 0], voiced[:, 2 * network.reach : -2 * network.reach : 2]
        weights = gate.detach().sigmoid()[..., None] + 1e-4
        voices = norm((rows[..., 1:] * weights).sum(1) / weights.sum(1))
        cosines = functional.normalize(voices) @ functional.normalize(centres).T
        margins = 0.15 * done * functional.one_hot(classes, crops.classes)
        speakers = functional.cross_entropy(20 * (cosines - margins), classes)
        return speakers + functional.binary_cross_entropy_with_logits(gate, voiced)

    fit(network, [centres], loss_at, steps, 5e-3)
    with torch.no_grad():
        scale = norm.get_buffer("running_var").rsqrt()
        network.output.weight[1:] *= scale[:, None]
        network.output.bias[1:] = (network.output.bias[1:] - norm.get_buffer("running_mean")) * scale
    network.save(output)
