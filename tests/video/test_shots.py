from fractions import Fraction

import pytest
from factories import EXAMPLES
from video.films import write_film

from earmark.transcript import Picture
from earmark.video.shots import read_picture


@pytest.mark.parametrize(("name", "rate"), [("a.mp4", 25), ("a.mkv", Fraction(24000, 1001)), ("a.ts", 50)])
def test_cuts_are_found_to_the_frame_and_pans_and_flashes_are_not_cuts(tmp_path, name, rate):
    cuts = [20, 47, 53, 90, 121]
    picture = read_picture(write_film(tmp_path / name, cuts, 150, rate, flashes=(30, 70, 71, 94)))
    assert picture.frame_rate == pytest.approx(float(rate), abs=0.001)
    assert [round(cut * rate) for cut in picture.cuts] == cuts


def test_the_frame_rate_alone(tmp_path):
    assert read_picture(write_film(tmp_path / "a.mp4", [5], 20), find_cuts=False) == Picture(25)


def test_sound_has_no_picture():
    assert read_picture(EXAMPLES / "bulletin.opus") is None


def test_a_video_that_is_cut_short_gives_the_cuts_that_it_has(tmp_path):
    path = write_film(tmp_path / "a.mkv", [20, 140], 150)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert read_picture(path).cuts == (0.8,)
