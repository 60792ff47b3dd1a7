from dataclasses import replace

import pytest
from factories import EXAMPLES
from formats.reading_aids import read
from subtitles.examples import srt

import earmark
from earmark.audio.decoding import open_recording
from earmark.settings.subtitles import SubtitleSettings
from earmark.subtitles import make_subtitles
from earmark.transcript import join_words


@pytest.fixture(scope="module")
def bulletin():
    cues = make_subtitles(earmark.load(EXAMPLES / "bulletin.json"), SubtitleSettings()).cues
    rows = [(cue.start, cue.end, "\n".join(map(join_words, cue.lines))) for cue in cues]
    return rows, open_recording(EXAMPLES / "bulletin.opus")


def fixed(content, recording):
    return make_subtitles(replace(read(content), language="en").with_recording(recording), SubtitleSettings(fix=True))


@pytest.mark.parametrize(("scale", "offset"), [(1, 2.5), (1, -0.8), (25 / 23.976, 0), (0.99, 30)])
def test_a_file_is_put_back_in_time_and_then_stays(bulletin, scale, offset, caplog):
    rows, recording = bulletin
    once = fixed(srt(*((start * scale + offset, end * scale + offset, text) for start, end, text in rows)), recording)
    assert [cue.start for cue in once.cues] == pytest.approx([start for start, _, _ in rows], abs=0.2)
    assert "every cue is moved" in caplog.text
    assert fixed(once.render(), recording).render() == once.render()


def test_another_programmes_cues_are_not_moved(bulletin, caplog):
    content = srt(*((4.3 * at + at % 3, 4.3 * at + at % 3 + 1.5, f"Line {at}.") for at in range(25)))
    assert fixed(content, bulletin[1]).render() == content
    assert "do not clearly match" in caplog.text
