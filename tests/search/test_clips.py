import shutil
import wave

import pytest
from factories import EXAMPLES, earmark_command

from earmark import formats
from earmark.errors import InputError, OptionError
from earmark.search import search
from earmark.search.clips import save_span


@pytest.fixture
def transcript(tmp_path):
    shutil.copy(EXAMPLES / "bulletin.opus", tmp_path)
    return shutil.copy(EXAMPLES / "bulletin.json", tmp_path / "bulletin.json")


def seconds_of(path):
    with wave.open(str(path)) as sound:
        return sound.getnframes() / sound.getframerate()


def test_a_hit_is_cut_from_the_recording_beside_its_file(transcript, tmp_path):
    [hit] = search('"a free ferry"', transcript)
    hit.save_clip(tmp_path / "quote.wav")
    assert 0 < seconds_of(tmp_path / "quote.wav") - (hit.end - hit.start) < 0.6


def test_a_span_cuts_no_word_in_half_unless_there_is_no_transcript(transcript, tmp_path):
    first, _, last = formats.load_transcript(transcript).words[30:33]
    start, end = first.end - 0.01, last.start + 0.01
    save_span(transcript, start, end, tmp_path / "words.wav")
    save_span(tmp_path / "bulletin.opus", start, end, tmp_path / "exact.wav")
    assert seconds_of(tmp_path / "words.wav") > last.end - first.start
    assert seconds_of(tmp_path / "exact.wav") == pytest.approx(end - start, abs=0.001)


def test_what_is_missing_is_named(transcript, tmp_path):
    with pytest.raises(OptionError, match="must start before it ends"):
        save_span(transcript, 5, 3, tmp_path / "x.wav")
    (tmp_path / "bulletin.opus").unlink()
    with pytest.raises(InputError, match="no recording beside it"):
        save_span(transcript, 3, 5, tmp_path / "x.wav")


def test_the_commands_save_clips_and_keep_earlier_ones(transcript, tmp_path):
    assert earmark_command("clip", transcript, "0:33", "37.5", "-o", tmp_path / "bulletin-0.00.33.mp3").returncode == 0
    earlier = (tmp_path / "bulletin-0.00.33.mp3").read_bytes()
    assert earmark_command("search", "free ferry", transcript, "--clips", tmp_path).returncode == 0
    assert (tmp_path / "bulletin-0.00.33.mp3").read_bytes() == earlier
    assert (tmp_path / "bulletin-0.00.33-2.mp3").stat().st_size > 10_000
