import gc
import io

import numpy as np
import pytest

from earmark.audio.decoding import RATE
from earmark.audio.memory import recording_from_bytes, recording_from_samples
from earmark.errors import InputError

TONE = 0.5 * np.sin(np.arange(RATE) / 10)


@pytest.mark.parametrize("wrap", [bytes, bytearray, io.BytesIO])
def test_bytes_and_open_files(recorded, wrap):
    assert recording_from_bytes(wrap(recorded(TONE).path.read_bytes())).samples() == pytest.approx(TONE, abs=1e-4)


@pytest.mark.parametrize(
    "samples",
    [
        TONE,
        TONE.tolist(),
        (TONE * 2**15).astype(np.int16),
        (TONE * 2**15).astype(">i2"),
        (TONE * 2**31).astype(np.int32),
        np.rint(TONE * 128 + 128).astype(np.uint8),
        np.stack([TONE, TONE]),
        np.stack([TONE, TONE], axis=1),
    ],
)
def test_samples_of_any_type_and_layout(samples):
    assert recording_from_samples(samples, RATE).samples() == pytest.approx(TONE, abs=5e-3)


def test_samples_beyond_full_scale_are_turned_down_and_keep_their_time():
    assert recording_from_samples(TONE * 3000, RATE).samples() == pytest.approx(2 * TONE, abs=1e-3)
    assert recording_from_samples(TONE, 8000.0).duration == 2


def test_the_temporary_file_lives_as_long_as_any_part_of_the_recording():
    channel = recording_from_samples(np.stack([0 * TONE, TONE]), RATE).channel(1)
    gc.collect()
    assert channel.samples() == pytest.approx(TONE, abs=1e-4)
    folder = channel.path.parent
    del channel
    assert not folder.exists()


@pytest.mark.parametrize(
    ("samples", "rate", "cause"),
    [
        (TONE, 16, "rate"),
        (TONE, "16000", "rate"),
        ([], RATE, "no samples"),
        (["a"], RATE, "numbers"),
        ([[1], [1, 2]], RATE, "array"),
        (np.zeros((80, 3000)), RATE, "shape"),
        ([0, np.nan], RATE, "NaN"),
    ],
)
def test_bad_samples(samples, rate, cause):
    with pytest.raises(InputError, match=cause):
        recording_from_samples(samples, rate)


@pytest.mark.parametrize(("data", "cause"), [(b"", "empty"), (b"hello" * 99, "not audio"), (io.StringIO("a"), "rb")])
def test_bad_bytes(data, cause):
    with pytest.raises(InputError, match=cause):
        recording_from_bytes(data)
