"""What counts as a recording, and recordings that were cut short."""

import zipfile
from fractions import Fraction

import av
import numpy as np
import pytest
from audio.media_aids import write_media
from factories import EXAMPLES

from earmark.audio.decoding import RATE, open_recording, stream_blocks
from earmark.audio.media import is_recording
from earmark.audio.tracks import TrackInfo, stream_track
from earmark.errors import InputError

BARE = {"id3v2_version": "0", "write_xing": "0"}
KINDS = [
    ("a.wav", "pcm_s16le", {}),
    ("a.aiff", "pcm_s16be", {}),
    ("a.mp3", "mp3", {}),
    ("bare.mp3", "mp3", BARE),
    ("a.mp2", "mp2", {}),
    ("a.opus", "libopus", {}),
    ("a.flac", "flac", {}),
    ("a.mka", "flac", {}),
    ("a.m4a", "aac", {"movflags": "faststart"}),
]
OTHERS = [
    ("a.wv", "wavpack", {}),
    ("a.asf", "mp3", {}),
    ("a.aac", "aac", {}),
    ("a.ts", "mp2", {}),
    ("a.au", "pcm_s16be", {}),
]


@pytest.fixture
def sound(opening):
    return np.pad(opening[: 5 * RATE], (RATE, 0))


def cut(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2 + 7])
    return path


@pytest.mark.parametrize(("name", "codec", "options"), KINDS + OTHERS)
def test_a_whole_recording_is_one_by_any_name_and_gets_no_notice(tmp_path, sound, caplog, name, codec, options):
    path = write_media(tmp_path / name, sound, codec=codec, options=options).rename(tmp_path / "notes.txt")
    assert is_recording(path)
    assert open_recording(path).duration == pytest.approx(6, abs=0.15)
    assert not caplog.messages


@pytest.mark.parametrize(("name", "codec", "options"), KINDS)
def test_a_cut_recording_gets_one_notice(tmp_path, sound, caplog, name, codec, options):
    path = cut(write_media(tmp_path / name, sound, codec=codec, options=options))
    assert is_recording(path)
    assert 1 < open_recording(path).duration < 4.5
    assert caplog.messages == [f"{path} is damaged or cut short: the sound that could be decoded is used"]


def test_a_movie_without_its_index_is_called_damaged(tmp_path, sound):
    path = cut(write_media(tmp_path / "a.m4a", sound, codec="aac"))
    assert is_recording(path)
    with pytest.raises(InputError, match="damaged or cut short"):
        open_recording(path)


@pytest.mark.parametrize("size", [b"\0\0\0\0", b"\xff\xff\xff\xff", b"\x24\xf0\xff\x7f"])
def test_a_wav_that_was_written_to_a_pipe_is_whole(recorded, sound, caplog, size):
    path = recorded(sound).path
    data = path.read_bytes()
    path.write_bytes(data[:4] + size + data[8:40] + size + data[44:])
    assert open_recording(path).duration == 6
    assert not caplog.messages


@pytest.mark.parametrize("name", ["a.txt", "a.mp3", "a.aac", "a.srt"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252", "gb18030"])
def test_text_is_no_recording_by_any_name(tmp_path, name, encoding):
    for text in ("A ação começa já.", "A ação: " + (EXAMPLES / "bulletin.txt").read_text() * 20):
        (tmp_path / name).write_text(text, encoding)
        assert not is_recording(tmp_path / name)


def test_pictures_archives_and_noise_are_no_recordings(tmp_path):
    for codec, pixels in {"png": "rgb24", "mjpeg": "yuvj420p"}.items():
        encoder = av.CodecContext.create(codec, "w")
        encoder.width, encoder.height, encoder.pix_fmt, encoder.time_base = 16, 16, pixels, Fraction(1, 25)
        frame = av.VideoFrame.from_ndarray(np.zeros((16, 16, 3), np.uint8))
        (tmp_path / f"a.{codec}").write_bytes(b"".join(map(bytes, encoder.encode(frame) + encoder.encode())))
    with zipfile.ZipFile(tmp_path / "a.docx", "w") as archive:
        archive.writestr("word/document.xml", "hello")
    (tmp_path / "noise").write_bytes(np.random.default_rng(0).bytes(100_000))
    (tmp_path / "empty").touch()
    assert [path for path in [tmp_path, *tmp_path.iterdir()] if is_recording(path)] == []


def test_a_silent_film_is_a_recording_so_that_its_fault_is_named(tmp_path):
    assert is_recording(write_media(tmp_path / "a.mkv", picture=True))


def test_sound_that_has_no_decoder_is_refused_in_one_line(sound, tmp_path):
    path = tmp_path / "a.wav"
    write_media(path, sound)
    content = bytearray(path.read_bytes())
    content[20:22] = b"\x34\x12"  # a format tag that names no codec
    path.write_bytes(content)
    with pytest.raises(InputError, match="no sound track that can be read"):
        open_recording(path)
    with pytest.raises(InputError, match="no sound track that can be read"):
        next(stream_blocks(path))


def test_a_stream_passes_over_a_default_track_that_has_no_decoder():
    unknown, plain = TrackInfo(None, 0, 0, is_default=True), TrackInfo(None, 1, RATE, is_default=False)
    assert stream_track([unknown, plain, plain], None, "the stream") == 1


@pytest.mark.parametrize("ruined", [0, 1])
def test_a_track_that_cannot_be_decoded_leaves_the_other(sound, tmp_path, ruined):
    path = tmp_path / "a.mka"
    with av.open(path, "w") as output:
        streams = [output.add_stream("flac", rate=RATE, layout="mono") for _ in range(2)]
        for index, stream in enumerate(streams):
            frame = av.AudioFrame.from_ndarray((sound[None] * 32767).astype(np.int16), "s16", "mono")
            frame.sample_rate, frame.pts = RATE, 0
            for packet in stream.encode(frame) + stream.encode(None):
                if index == ruined:
                    packet.update(bytes(packet.size))
                output.mux(packet)
    recording = open_recording(path)
    assert recording.track == 2 - ruined
    assert np.allclose(recording.samples(), sound, atol=1e-3)
