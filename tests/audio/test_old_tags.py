import struct

from earmark.audio.decoding import open_recording


def test_a_title_that_is_not_utf8_does_not_matter(tmp_path):
    def chunk(name, data):
        return name + struct.pack("<I", len(data)) + data

    shape = chunk(b"fmt ", struct.pack("<HHIIHH", 1, 1, 16000, 32000, 2, 16))
    tags = chunk(b"LIST", b"INFO" + chunk(b"INAM", "Ação\0\0".encode("cp1252")))
    (tmp_path / "old.wav").write_bytes(chunk(b"RIFF", b"WAVE" + shape + tags + chunk(b"data", bytes(32000))))
    assert open_recording(tmp_path / "old.wav").duration == 1
