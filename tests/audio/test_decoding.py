import io
import os
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import av
import numpy as np
import psutil
import pytest

from earmark.audio import decoding, store
from earmark.audio.decoding import RATE, Recording, open_recording, recording_of, stream_blocks
from earmark.errors import InputError
from earmark.transcript import Transcript


def tone(seconds, hertz=440, rate=RATE):
    return 0.5 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate).astype(np.float32)


def pitch(samples):
    return np.abs(np.fft.rfft(samples)).argmax() * RATE / len(samples)


def encode(path, codec, starts=(0,), rate=48000, video=False):
    """One second of tone at each of the starts."""
    with av.open(str(path), "w") as container:
        picture = container.add_stream("mpeg4", rate=5, width=16, height=16) if video else None
        sound = container.add_stream(codec, rate=rate, layout="mono") if codec else None
        if picture:
            for _ in range(15):
                container.mux(picture.encode(av.VideoFrame.from_ndarray(np.zeros((16, 16, 3), np.uint8))))
            container.mux(picture.encode())
        for start in starts if sound else ():
            frame = av.AudioFrame.from_ndarray(tone(1, rate=rate)[None], "fltp", "mono")
            frame.sample_rate, frame.time_base, frame.pts = rate, Fraction(1, rate), start * rate
            container.mux(sound.encode(frame))
        if sound:
            container.mux(sound.encode())
    return path


@pytest.mark.parametrize(
    ("name", "codec"), [("a.mp3", "mp3"), ("a.m4a", "aac"), ("a.flac", "flac"), ("a.opus", "libopus"), ("a.ts", "mp2")]
)
def test_formats_are_told_by_content_whatever_the_name(tmp_path, name, codec):
    recording = open_recording(encode(tmp_path / name, codec).rename(tmp_path / "http:ação %d.txt"))
    assert recording.duration == pytest.approx(1, abs=0.05)
    assert pitch(recording.samples()) == pytest.approx(440, abs=2)


def test_late_sound_and_holes_keep_the_times_of_the_picture(tmp_path):
    recording = open_recording(encode(tmp_path / "a.mkv", "pcm_s16le", starts=(1, 4), video=True))
    assert [bool(block.std() > 0.1) for block in recording.blocks(1)] == [False, True, False, False, True]


def test_channels_are_mixed_or_read_alone(recorded):
    recording = recorded(np.stack([tone(1, 300, 44100), tone(1, 900, 44100) / 2], axis=1), rate=44100)
    assert recording.channels == 2
    assert [pitch(recording.channel(index).samples()) for index in (0, 1)] == [300, 900]
    both = (recording.channel(0).samples() + recording.channel(1).samples()) / 2
    assert recording.samples() == pytest.approx(both, abs=1e-3)
    with pytest.raises(InputError, match="no channel 3"):
        recording.channel(2)


def test_a_change_of_rate_in_the_middle(tmp_path):
    parts = [encode(tmp_path / f"{rate}.aac", "aac", rate=rate).read_bytes() for rate in (48000, 22050)]
    (tmp_path / "joined.aac").write_bytes(b"".join(parts))
    recording = open_recording(tmp_path / "joined.aac")
    assert recording.duration == pytest.approx(2, abs=0.15)
    assert pitch(recording.samples(1.3, 1.8)) == pytest.approx(440, abs=3)


def test_a_long_recording_is_read_back_from_the_disk(recorded, monkeypatch):
    monkeypatch.setattr(store, "_IN_MEMORY", 1000)
    recording = recorded(tone(2.5))
    assert np.concatenate(list(recording.blocks(0.7))) == pytest.approx(tone(2.5), abs=1e-4)
    assert [len(recording.samples(*span)) for span in ((-1, 1), (2, 9), (9, 10), (2, 1))] == [RATE, RATE / 2, 0, 0]


def test_a_transcript_brings_its_open_recording(recorded):
    recording = recorded(tone(1))
    assert recording_of(Transcript().with_recording(recording)) is recording
    assert recorded(tone(2)).duration == 2


@pytest.fixture
def decoded(monkeypatch):
    """The names of the files that are decoded, in order."""
    names, decode = [], Recording._decode
    monkeypatch.setattr(Recording, "_decode", lambda self: names.append(self.path.name) or decode(self))
    return names


def test_a_recording_is_decoded_and_analysed_once_and_only_when_read(recorded, decoded):
    recording = recorded(tone(1))
    assert decoded == []
    assert recording.analysis(Recording.samples) is recording.analysis(Recording.samples)
    assert recording.duration == 1
    assert decoded == ["sound.wav"]


@pytest.mark.parametrize("in_memory", [1000, 1 << 20])
def test_many_recordings_hold_neither_samples_nor_files(recorded, monkeypatch, in_memory):
    monkeypatch.setattr(store, "_IN_MEMORY", in_memory)
    path, files = recorded(tone(10)).path, len(psutil.Process().open_files())
    tracemalloc.start()
    recordings = [open_recording(path) for _ in range(60)]
    for recording in recordings:
        recording.analysis(Recording.samples)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 6 * (6 * 10 * RATE)  # each has 2 bytes a sample, and 4 in its analysis
    assert len(psutil.Process().open_files()) <= files + 4
    assert recordings[0].samples() == pytest.approx(tone(10), abs=1e-4)


def test_a_recording_that_another_thread_is_reading_stays_decoded(recorded, decoded):
    busy = recorded(tone(1), "busy.wav")
    with ThreadPoolExecutor(1) as other:
        other.submit(busy.samples).result()
        idle = [recorded(tone(0.1), f"{n}.wav") for n in range(8)]
        assert all(recording.duration for recording in idle)
        other.submit(busy.samples).result()
    assert decoded.count("busy.wav") == 1


def test_past_the_longest_is_refused(recorded, monkeypatch):
    monkeypatch.setattr(decoding, "MAX_HOURS", 0.001)
    with pytest.raises(InputError, match="longer than"):
        recorded(tone(21)).samples()


@pytest.mark.parametrize(("content", "message"), [(None, "No such file"), (b"", "empty"), (b"hello" * 99, "not audio")])
def test_bad_files(tmp_path, content, message):
    if content is not None:
        (tmp_path / "a.wav").write_bytes(content)
    with pytest.raises(InputError, match=message):
        open_recording(tmp_path / "a.wav")


def test_a_silent_film(tmp_path):
    with pytest.raises(InputError, match="no sound track"):
        open_recording(encode(tmp_path / "a.mp4", None, video=True))


def test_damage_loses_only_its_own_stretch(tmp_path, caplog):
    path = encode(tmp_path / "a.flac", "flac", starts=range(4))
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    assert 2 < open_recording(path).duration < 3.2
    assert "damaged or cut short" in caplog.text


LISTS = {
    "a.ffconcat": "ffconcat version 1.0\nfile other.ts\n",
    "a.m3u8": "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.ts\n#EXT-X-ENDLIST\n",
    "b.m3u8": "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{site}/other.ts\n#EXT-X-ENDLIST\n",
}


@pytest.mark.parametrize("name", LISTS)
def test_a_list_in_a_file_is_never_followed(tmp_path, site, name, monkeypatch):
    monkeypatch.chdir(tmp_path)
    encode(tmp_path / "other.ts", "mp2")
    path = tmp_path / name
    path.write_text(LISTS[name].format(site=site[0]))
    for read in (open_recording, stream_blocks, lambda path: stream_blocks(io.BytesIO(path.read_bytes()))):
        with pytest.raises(InputError, match="playlists are not followed"):
            list(read(path))
    assert not site[1]


def test_an_address_is_a_playlist_only_if_named_as_one_and_never_leads_to_a_file(tmp_path, site):
    other = encode(tmp_path / "other.ts", "mp2")
    (tmp_path / "a.mp3").write_text(LISTS["a.ffconcat"])
    (tmp_path / "a.m3u8").write_text(LISTS["a.m3u8"])
    (tmp_path / "local.m3u8").write_text(LISTS["a.m3u8"].replace("other.ts", other.as_uri()))
    for address in (f"{site[0]}/a.mp3", f"{site[0]}/local.m3u8", other.as_uri()):
        with pytest.raises(InputError):
            list(stream_blocks(address))
    assert "/other.ts" not in site[1]
    for name in ("a.m3u8", "other.ts"):
        assert sum(map(len, stream_blocks(f"{site[0]}/{name}"))) == pytest.approx(RATE, rel=0.05)


def test_a_pipe_gives_sound_before_it_closes(recorded):
    data = recorded(tone(8)).path.read_bytes()
    reading, writing = os.pipe()
    started, waited = threading.Event(), []

    def write():
        with os.fdopen(writing, "wb", buffering=0) as source:
            source.write(data[: 3 * RATE * 2])
            waited.append(started.wait(10))
            source.write(data[3 * RATE * 2 :])

    threading.Thread(target=write, daemon=True).start()
    with os.fdopen(reading, "rb") as pipe:
        blocks = [started.set() or block for block in stream_blocks(pipe)]
    assert waited == [True]
    assert np.abs(np.concatenate(blocks) - tone(8)).max() < 1e-4
