"""Nobody's file is overwritten."""

import os
import resource
import shutil
import subprocess
from pathlib import Path

import pytest
from factories import COMMAND, EXAMPLES, earmark_command

from earmark.batch import ledger, run_batch
from earmark.batch.planner import plan
from earmark.tasks import Task

TALK = "The footbridge will close in March for repairs. That is a shame. A free ferry will run while it is closed."


def run(*inputs, command="run", format="", folder="out", force=False, **options):
    if command == "run":
        options["method"] = "lead"
    tasks = plan(Task(command, Path(), None, format, options), [Path(each) for each in inputs], Path(folder))
    outcome = run_batch(tasks, force=force)
    assert not outcome.failures
    return outcome


def write(name, text=TALK):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def names(folder="out"):
    return sorted(path.name for path in Path(folder).iterdir() if path.name != ledger.FOLDER)


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    write("in/a.txt")


@pytest.mark.parametrize("event", ["deleted", "moved", "touched", "option", "release", "forced"])
def test_an_edit_survives(event, monkeypatch, tmp_path):
    run("in")
    before = names()
    write("out/a.txt", "My correction.")
    if event == "deleted":
        Path("out/a.vtt").unlink()
    elif event == "moved":
        monkeypatch.chdir((tmp_path / "project").rename(tmp_path / "elsewhere"))
    elif event == "touched":
        os.utime("in/a.txt", (1, 1))
    elif event == "release":
        monkeypatch.setattr("importlib.metadata.version", lambda _: "99")
    outcome = run("in", force=event == "forced", **{"sentences": 2} if event == "option" else {})
    assert outcome.skipped == (event == "moved")
    assert Path("out/a.txt").read_text() == "My correction."
    assert names() == before


def test_a_new_result_goes_beside_an_edit_and_is_itself_kept_once_edited(caplog):
    run("in")
    write("out/a.txt", "My correction.")
    for text in ("The ferry is late.", "The ferry is very late."):
        write("in/a.txt", text)
        run("in")
        assert Path("out/a.new.txt").read_text().strip() == text
        assert text in Path("out/a.srt").read_text()
    assert "out/a.new.txt" in caplog.text
    write("out/a.new.txt", "My second correction.")
    write("in/a.txt", "The ferry has sunk.")
    run("in")
    kept = [Path(f"out/a.{infix}txt").read_text().strip() for infix in ("", "new.", "new-2.")]
    assert kept == ["My correction.", "My second correction.", "The ferry has sunk."]


def test_two_inputs_of_one_name_in_two_runs(caplog):
    write("mon/meeting.txt", "It is Monday.")
    write("tue/meeting.txt", "It is Tuesday.")
    run("mon/meeting.txt")
    run("tue/meeting.txt")
    assert "meeting-2" in caplog.text
    assert "Monday" in Path("out/meeting.srt").read_text() and "Tuesday" in Path("out/meeting-2.srt").read_text()
    assert run("tue/meeting.txt").skipped == run("mon/meeting.txt").skipped == 1


def test_other_outputs_of_another_input_share_the_stem():
    write("b/a.txt", "Another talk.")
    run("in/a.txt", command="subtitle", format="srt")
    run("b/a.txt", command="convert", format="json")
    assert names() == ["a.json", "a.srt"]


@pytest.mark.parametrize("record", [None, "", "[]", '{"earmark": 2, "files": {}}'])
def test_files_that_no_record_vouches_for_are_kept(record):
    write("a.txt", "My notes.")
    write("a.srt", "My subtitles.")
    if record is not None:
        write(f"{ledger.FOLDER}/a.record", record)
    run("in/a.txt", folder=".")
    assert (Path("a.txt").read_text(), Path("a.srt").read_text()) == ("My notes.", "My subtitles.")
    assert "footbridge" in Path("a.new.srt").read_text() and "footbridge" in Path("a.vtt").read_text()


def test_a_lost_record_costs_no_copies():
    run("in")
    before = names()
    shutil.rmtree(Path("out", ledger.FOLDER))
    assert run("in").done == 1
    assert names() == before


def test_another_commands_file_is_not_taken_for_done():
    run("in")
    wide = Path("out/a.srt").read_text()
    run("in", command="subtitle", format="srt", max_line_width=12)
    assert Path("out/a.srt").read_text() != wide
    assert run("in").done == 1
    assert Path("out/a.srt").read_text() == wide


def test_no_stale_digest_is_left():
    write("in/b.ctm", "b 1 5.0 0.4 Good\nb 1 5.4 0.5 evening.\n")
    run("in/b.ctm", audio=EXAMPLES / "bulletin.opus", speakers="off")
    assert "b.digest.mp3" in names()
    run("in/b.ctm")
    assert "b.digest.mp3" not in names()


def test_wildcards_that_the_shell_left_alone():
    write("in/b.txt")
    assert earmark_command("convert", "in/*.txt", "-d", "out").returncode == 0
    assert names() == ["a.json", "b.json"]
    assert "in/*.ctm" in earmark_command("convert", "in/*.ctm", "-d", "out").stderr


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_failed_write_to_standard_output_is_a_failure(unbuffered):
    def convert(**streams):
        environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
        return subprocess.run([*COMMAND, "convert", EXAMPLES / "bulletin.json"], env=environment, **streams).returncode

    with Path("x.json").open("wb") as file:
        assert convert(stdout=file, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8192, 8192))) == 1
    reader, writer = os.pipe()
    os.close(reader)
    assert convert(stdout=writer) == 141
