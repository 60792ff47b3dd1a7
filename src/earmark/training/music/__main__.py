"""Train the detector of speech and music: `python -m earmark.training.music DATA OUTPUT [STEPS]`.

It hears scenes in which recorded speech, synthetic music and noise come and go, the music at times the louder.
"""

import argparse
import logging
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from earmark.audio.decoding import RATE, Samples
from earmark.audio.music import BANDS, FEATURES, features
from earmark.audio.spectra import HOP, Floats, moving_mean, power_spectra
from earmark.training.music.synthesis import between, coloured, levelled_to, make_music, make_noise
from earmark.training.speaker.voices import curves, training_voices, voiced_frames
from earmark.training.tdnn import Twin, fit

FRAMES = 400
SECONDS = FRAMES * HOP / RATE
CROP = 200
_ROUND, _SPEECHES, _PIECES, _NOISES = 200, 70, 55, 20  # so many scenes are mixed from so many of each sound


def _speech(rng: Generator, voice: Samples) -> tuple[Samples, Floats]:
    """A stretch of the voice, faster or slower and perhaps in a room, and the frames in which it speaks."""
    length = int(rng.choice([320, 360, 384, 400, 400, 432, 450, 500])) * HOP
    piece = np.resize(voice[rng.integers(max(1, len(voice) - length)) :][:length], length)
    piece = levelled_to(np.fft.irfft(np.fft.rfft(piece, norm="ortho"), FRAMES * HOP, norm="ortho").astype(np.float32))
    spoken = voiced_frames(power_spectra(piece, 512))
    return coloured(rng, piece, 2.5, echo=between(rng, 0.15, 1.2) * (rng.random() < 0.4)), spoken


def _presence(rng: Generator, never: float, always: float) -> Floats:
    """For each frame 1 or 0: a source is absent, present, or comes and goes."""
    if (chance := rng.random()) < never + always:
        return np.full(FRAMES, chance >= never, np.float32)
    switches = np.searchsorted(np.sort(rng.integers(0, FRAMES, rng.integers(1, 4))), np.arange(FRAMES))
    return np.asarray((switches + rng.integers(2)) % 2, np.float32)


def _scene(rng: Generator, speech: Samples, spoken: Floats, music: Samples, noise: Samples) -> tuple[Floats, Floats]:
    """Features, and for each frame whether there is speech and whether music."""
    speaking, playing = _presence(rng, 0.3, 0.3), _presence(rng, 0.2, 0.5)
    if rng.random() < 0.2:
        playing = 1 - speaking
    loudness = 10 ** (rng.triangular(-25, 0, 7) / 20)
    gains = (speaking, playing * loudness, np.full(FRAMES, loudness * 10 ** (rng.uniform(-60, -10) / 20)))
    if not playing.any():
        gains[2][:] = 10 ** (rng.uniform(-50, 3) / 20)
    mix = np.zeros((FRAMES, HOP), np.float32)
    for sound, gain in zip((speech, music, noise), gains, strict=True):
        mix += sound.reshape(FRAMES, HOP) * moving_mean(gain, 1)[:, None]
    samples = levelled_to(mix.ravel(), rng.uniform(-45, -15))
    if rng.random() < 0.2:
        spectrum = np.fft.rfft(samples, norm="ortho")
        spectrum[: int(rng.uniform(0, 300) * SECONDS)] *= 0.05
        spectrum[int(rng.uniform(3400, 5500) * SECONDS) :] *= 1e-3
        samples = np.fft.irfft(spectrum, norm="ortho").astype(np.float32)
    labels = np.stack([moving_mean(spoken * speaking, 5) > 0.2, playing], axis=1)
    return features(samples), labels.astype(np.float32)


def make_scenes(voices: Iterable[Samples], count: int, rng: Generator) -> tuple[Tensor, Tensor]:
    """Each stretch of speech and each piece of music is heard in a few scenes."""
    sounds = list(voices)
    shares = np.sqrt([len(voice) for voice in sounds])
    inputs, labels = torch.empty((count, FRAMES, FEATURES), dtype=torch.float16), torch.empty((count, FRAMES, 2))
    for first in range(0, count, _ROUND):
        speeches = [_speech(rng, sounds[n]) for n in rng.choice(len(sounds), _SPEECHES, p=shares / shares.sum())]
        pieces = [make_music(rng, SECONDS, speech) for speech, _ in speeches[:_PIECES]]
        noises = [make_noise(rng, SECONDS) for _ in range(_NOISES)]
        for n in range(first, min(count, first + _ROUND)):
            scene = _scene(rng, *speeches[n % _SPEECHES], pieces[n % _PIECES], noises[rng.integers(_NOISES)])
            inputs[n], labels[n] = map(torch.from_numpy, scene)
    return inputs, labels


def train(inputs: Tensor, labels: Tensor, output: Path, steps: int) -> None:
    torch.manual_seed(0)
    rng, network = np.random.default_rng(0), Twin(FEATURES, 80, (1, 2, 4, 8), 80, 2)

    def loss_at(_done: float) -> Tensor:
        scenes, first = torch.randint(len(inputs), (32,)), int(rng.integers(FRAMES - CROP + 1))
        batch = inputs[scenes, first : first + CROP].float()
        batch[..., :BANDS] += torch.from_numpy(0.25 * np.log(curves(rng, len(scenes), BANDS, 2)))
        truth = labels[scenes, first + 2 * network.reach : first + CROP - 2 * network.reach : 2]
        return functional.binary_cross_entropy_with_logits(network(batch), truth)

    fit(network, [], loss_at, steps, 4e-3)
    network.save(output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("steps", type=int, nargs="?", default=1500)
    parser.add_argument("--scenes", type=int, default=4000)
    args = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    scenes = make_scenes(training_voices(args.data), args.scenes, np.random.default_rng(0))
    train(*scenes, args.output, args.steps)


if __name__ == "__main__":
    main()
