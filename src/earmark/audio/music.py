"""Music with nobody speaking over it, found without a sample."""

from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from earmark._base.arrays import sigmoid
from earmark._base.files import SHIPPED_MODELS
from earmark.audio.decoding import Samples
from earmark.audio.spectra import SILENCE, STEP, Floats, Stepper, levelled, mel_bank, moving_mean, power_spectra
from earmark.audio.tdnn import Network, load_network
from earmark.transcript import Span

SHIPPED = SHIPPED_MODELS / "music.safetensors"
LABEL = "music"
WINDOW = 1024
BINS = 256  # up to 4 kHz, where notes have their partials
BANDS = 48
_ZONES = (0, 16, 32, 64, 112, 176)  # first bins of the zones whose steadiness is measured
_LAGS = (0, 2, 5, 12)  # frames
FEATURES = BANDS + len(_ZONES) * len(_LAGS)
_FEATURE_REACH = 9  # steps

SHORTEST = 1.5  # seconds
_SPEECH = 0.2  # a probability; low, because music that is missed costs little and speech that is missed is lost
MARGIN = 0.12  # seconds left beside speech
_REST = 1.0  # seconds of neither music nor speech that a piece may hold


@cache
def _sharpening() -> Floats:
    near = np.maximum(0, 8 - np.abs(np.arange(BINS)[:, None] - np.arange(BINS)))
    return np.asarray(np.eye(BINS) - near / near.sum(axis=0), np.float32)


def partials(power: Floats) -> Floats:
    """Log spectra less their envelope, shape (frames, BINS): what is left depends on no loudspeaker or gain."""
    low = power[:, :BINS]
    return np.asarray(np.log(low + (1e-3 * low.mean(axis=1, keepdims=True) + SILENCE)) @ _sharpening(), np.float32)


def features(samples: Samples) -> Floats:
    """Band levels, and how strong and how steady the partials are: notes hold still and speech does not."""
    power = power_spectra(samples, WINDOW)
    peaks = np.pad(partials(power), ((max(_LAGS),) * 2, (0, 0)))
    zones = np.eye(len(_ZONES), dtype=np.float32)[np.searchsorted(_ZONES, np.arange(BINS), "right") - 1]
    zones /= zones.sum(axis=0)
    columns = [levelled(power @ mel_bank(WINDOW, BANDS))]
    for lag in _LAGS:
        first = max(_LAGS) - lag // 2
        products = (peaks[first:][: len(power)] * peaks[first + lag :][: len(power)]) @ zones
        columns.append(np.arcsinh(products))
    return np.concatenate(columns, axis=1)


def _probabilities(network: Network, samples: Samples) -> Floats:
    return sigmoid(network(features(samples)))


def probability_stream() -> Stepper:
    """Each row is the probability of speech and that of music."""
    network = load_network(SHIPPED)
    return Stepper(partial(_probabilities, network), network.reach + _FEATURE_REACH, 2)


def speech_in(samples: Samples) -> NDArray[np.bool_]:
    """For each step of a short sound, whether there is speech in it or right beside it."""
    probabilities = np.concatenate(list(probability_stream().over([samples])))
    return moving_mean(np.asarray(probabilities[:, 0] > _SPEECH, np.float32), round(MARGIN / STEP)) > 0


class MusicFinder:
    """Turns the rows of `probability_stream` into spans."""

    def __init__(self) -> None:
        self._steps = 0
        self._spoken = -np.inf  # when speech was last heard
        self._piece: Span | None = None
        self._sure = 0.0  # seconds of the piece that are clearly music

    @property
    def playing(self) -> Span | None:
        """The music that has not ended yet, so far."""
        piece = self._piece
        return piece if piece and piece.end - piece.start >= SHORTEST and self._sure >= SHORTEST / 2 else None

    def feed(self, probabilities: Floats) -> list[Span]:
        """The pieces that have ended."""
        found = []
        for speech, music in probabilities.tolist():
            now = self._steps * STEP
            self._steps += 1
            if speech > _SPEECH:
                self._spoken = now + STEP
                found += self.close(now - MARGIN) if self._piece else []
            elif music > 0.5 and now >= self._spoken + MARGIN:
                self._piece = Span(self._piece.start if self._piece else round(now, 2), round(now + STEP, 2), LABEL)
                self._sure += STEP * (music > 0.9 and speech < 0.05)
            elif self._piece and now > self._piece.end + _REST:
                found += self.close()
        return found

    def close(self, latest: float = np.inf) -> list[Span]:
        """End the piece that is playing."""
        piece, self._piece, self._sure = self.playing, None, 0.0
        return [piece._replace(end=round(min(piece.end, latest), 2))] if piece else []
