import numpy as np
import pytest
from factories import EXAMPLES

from earmark.audio.decoding import RATE, open_recording
from earmark.audio.pitch import SILENCE, contours_of, recording_contours
from earmark.audio.pitch_path import best_path


def voice(hertz, lowest=0):
    """The harmonics from `lowest` to 3,400 Hz, for a pitch given at each sample."""
    phase = 2 * np.pi * np.cumsum(hertz) / RATE
    harmonics = (np.sin(k * phase) / k * (k * hertz >= lowest) for k in range(1, int(3400 / hertz.max())))
    return (0.1 * sum(harmonics) + np.random.default_rng(0).normal(0, 0.002, len(hertz))).astype(np.float32)


@pytest.mark.parametrize("lowest", [0, 300])
@pytest.mark.parametrize("hertz", [65, 110, 220, 380, 560])
def test_a_steady_voice_with_or_without_its_fundamental(hertz, lowest):
    assert contours_of(voice(np.full(RATE // 2, hertz), lowest)).pitch[4:-4] == pytest.approx(hertz, rel=0.01)


def test_a_glide_is_followed_on_time():
    hertz = np.geomspace(100, 300, 2 * RATE)
    assert contours_of(voice(hertz)).pitch[4:-4] == pytest.approx(hertz[::160][4:-4], rel=0.01)


@pytest.mark.parametrize("level", [0, 0.001, 0.3])
def test_silence_and_noise_are_unvoiced(level):
    contours = contours_of(np.random.default_rng(0).normal(0, level, 3 * RATE).astype(np.float32))
    assert not contours.pitch.any()
    assert np.median(contours.energy) == pytest.approx(20 * np.log10(level) if level else SILENCE, abs=0.3)


def test_level_and_offset_do_not_change_the_pitch():
    samples = voice(np.geomspace(120, 180, RATE))
    loud, quiet = contours_of(samples), contours_of(samples / 30 + 0.2)
    assert quiet.pitch[4:-4] == pytest.approx(loud.pitch[4:-4], rel=0.001)
    assert loud.energy - quiet.energy == pytest.approx(29.5, abs=0.1)


@pytest.mark.parametrize(("samples", "frames"), [(0, 0), (1, 1), (160, 1), (161, 2), (9600, 60), (9601, 61)])
def test_any_length(samples, frames):
    contours = contours_of(np.zeros(samples, np.float32), start=7.0)
    assert (len(contours.pitch), len(contours.energy), contours.start) == (frames, frames, 7.0)


def test_the_path_passes_over_a_brief_stronger_octave():
    pitches = np.repeat([[100], [200]], 150, axis=1).astype(np.float32)
    strengths = np.repeat([[0.8], [0.6]], 150, axis=1).astype(np.float32)
    strengths[1, 58:62] = 0.95  # across the edge of two stretches
    unvoiced = np.where(np.arange(150) < 130, 0.4, 2).astype(np.float32)
    assert best_path(pitches, strengths, unvoiced).tolist() == [100] * 130 + [0] * 20


def test_a_recording_in_blocks_matches_the_whole():
    recording = open_recording(EXAMPLES / "bulletin.opus")
    blocks, whole = recording_contours(recording), contours_of(recording.samples())
    assert recording_contours(recording) is blocks
    assert np.isclose(blocks.pitch, whole.pitch, rtol=0.01).mean() > 0.98
    assert blocks.energy[whole.energy > -45] == pytest.approx(whole.energy[whole.energy > -45], abs=0.5)


@pytest.mark.parametrize("band", [(0, 8000), (300, 3400)])
def test_speech_agrees_with_praat(band):
    parselmouth = pytest.importorskip("parselmouth")
    samples = open_recording(EXAMPLES / "bulletin.opus").samples(4, 30)  # both voices
    track = parselmouth.Sound(samples.astype(float), RATE).to_pitch(0.01, 60, 600)
    hertz = np.fft.rfftfreq(len(samples), 1 / RATE)
    heard = np.fft.irfft(np.fft.rfft(samples) * ((hertz >= band[0]) & (hertz <= band[1]))).astype(np.float32)
    theirs = track.selected_array["frequency"]
    ours = contours_of(heard).pitch[round(track.x1 * 100) :][: len(theirs)]
    both = (ours > 0) & (theirs > 0)
    assert both.sum() > 0.8 * np.count_nonzero(theirs)
    assert np.mean(np.abs(ours[both] / theirs[both] - 1) > 0.2) < 0.05
