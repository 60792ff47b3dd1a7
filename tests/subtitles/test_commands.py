"""Subtitles as the commands give them."""

import pytest
from factories import EXAMPLES, earmark_command
from subtitles.examples import FINISHED, srt
from video.films import write_film

import earmark
from earmark.formats import read_cues
from earmark.transcript import join_words


@pytest.mark.parametrize("command", ["convert", "punctuate"])
def test_a_finished_file_comes_back_unchanged(command):
    assert earmark_command(command, "-", "-f", "srt", stdin=FINISHED).stdout == FINISHED


def test_a_finished_files_wording_is_its_authors(tmp_path):
    content = srt((1, 4, "Um, I, I paid twenty-five dollars."), (5, 7, "- Was it yours?\n- Uh, no."))
    (tmp_path / "a.srt").write_text(content)
    assert earmark.subtitle(tmp_path / "a.srt").render() == content


def test_check_and_fix_against_a_video(tmp_path):
    film = write_film(tmp_path / "film.mp4", [50], 150, sound=True)
    (tmp_path / "a.srt").write_text(srt((2.2, 4, "Stop there.")))
    checked = earmark_command("subtitle", "--check", tmp_path / "a.srt", "--audio", film)
    assert checked.returncode == 1 and "starts 5 frames after the shot change at 00:00:02.000" in checked.stdout
    mended = earmark_command("subtitle", "--fix", tmp_path / "a.srt", "--audio", film)
    assert mended.stdout == srt((2, 4, "Stop there.")) and "starts 0.200 s earlier" in mended.stderr


@pytest.mark.parametrize(("format", "width"), [("stl", 37), ("scc", 32)])
def test_cues_are_cut_for_the_formats_rows(tmp_path, format, width):
    path = tmp_path / f"a.{format}"
    done = earmark_command("subtitle", EXAMPLES / "bulletin.json", "-o", path, "--offset", "-0.2")
    assert done.returncode == 0 and "folded again" not in done.stderr and "open subtitles" not in done.stderr
    assert width - 4 < max(len(join_words(line)) for cue in read_cues(path) for line in cue.lines) <= width
