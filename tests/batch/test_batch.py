import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from factories import COMMAND, earmark_command

from earmark.batch import run_batch
from earmark.batch.planner import plan
from earmark.errors import OutputError
from earmark.tasks import Task

LONG = "".join(f"The valve on line {number} was checked before the shift ended. " for number in range(1500))


@pytest.fixture
def archive(tmp_path):
    folder = tmp_path / "archive"
    (folder / "1999").mkdir(parents=True)
    for name in ("a.txt", "a.text", "1999/a.txt", ".hidden"):
        (folder / name).write_text(f"This is {name} here.")
    (folder / "cover.jpg").write_bytes(b"\xff\xd8\xff\xe0\0\0")
    return folder


def tasks_for(inputs, out, **options):
    return plan(Task("convert", out, None, "json", options), inputs, out)


def texts_in(folder):
    return {str(path.relative_to(folder)): json.loads(path.read_text())["text"] for path in folder.rglob("*.json")}


def wait_for(condition):
    for _ in range(3000):
        if found := condition():
            return found
        time.sleep(0.02)
    pytest.fail("it never happened")


def test_inputs_with_one_stem_keep_apart(archive, tmp_path):
    (tmp_path / "A.txt").write_text("Another.")
    run_batch(tasks_for([archive, tmp_path / "A.txt", archive / "a.txt"], tmp_path / "out"))
    assert sorted(texts_in(tmp_path / "out").values()) == [
        "Another.",
        *(f"This is {n} here." for n in ("1999/a.txt", "a.text", "a.txt")),
    ]
    assert "1999/a.json" in texts_in(tmp_path / "out")


def test_a_second_run_does_only_what_changed(archive):
    out = archive / "out"
    assert run_batch(tasks_for([archive], out)) == (3, 0, [])
    assert run_batch(tasks_for([archive], out)) == (0, 3, [])
    (archive / "a.txt").write_text("Now it is longer than it was.")
    (out / "1999" / "a.json").unlink()
    assert run_batch(tasks_for([archive], out)) == (2, 1, [])
    assert run_batch(tasks_for([archive], out, language="pt")) == (3, 0, [])


def test_results_cannot_go_among_their_inputs(archive):
    with pytest.raises(OutputError, match="both"):
        tasks_for([archive], archive)


def test_one_bad_file_does_not_stop_the_rest(archive, tmp_path):
    (archive / "0.json").write_text('{"segments": [{"te')
    done = earmark_command("convert", archive, "-d", tmp_path / "out", "--jobs", 2)
    assert done.returncode == 1 and len(texts_in(tmp_path / "out")) == 3
    failure, total = done.stderr.splitlines()
    assert "0.json" in failure and "3 done" in total and "1 failed" in total


def long_job(tmp_path, *options):
    """A command that is under way on eight files."""
    (tmp_path / "in").mkdir(exist_ok=True)
    for number in range(8):
        (tmp_path / "in" / f"{number}.txt").write_text(LONG)
    process = subprocess.Popen(
        [*COMMAND, "punctuate", "in", "-d", "out", "-f", "json", *options], cwd=tmp_path, stderr=subprocess.PIPE
    )
    wait_for(lambda: list(tmp_path.glob("out/?.json")))
    return process


def all_there(tmp_path):
    return texts_in(tmp_path / "out") == {f"{number}.json": LONG.strip() for number in range(8)}


def test_a_killed_worker_loses_nothing(tmp_path):
    process = long_job(tmp_path, "--jobs", "2")
    next(child for child in psutil.Process(process.pid).children() if "spawn_main" in " ".join(child.cmdline())).kill()
    assert process.communicate()[1].count(b"\n") == 1 and process.returncode == 0
    assert all_there(tmp_path)


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_an_interrupted_batch_leaves_whole_files_and_goes_on(tmp_path, jobs):
    process = long_job(tmp_path, "--jobs", jobs)
    process.send_signal(signal.SIGTERM)
    assert process.communicate()[1] == b"earmark: interrupted\n"
    assert set(texts_in(tmp_path / "out").values()) == {LONG.strip()}
    assert earmark_command("punctuate", "in", "-d", "out", "-f", "json", cwd=tmp_path).returncode == 0
    assert all_there(tmp_path)


def test_a_cluster_with_a_worker_killed_midway(tmp_path):
    distributed = pytest.importorskip("distributed")
    dask = [sys.executable, "-m", "dask"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    file = tmp_path / "scheduler.json"
    nodes = [subprocess.Popen([*dask, "scheduler", *local, "--port", "0", "--scheduler-file", file], **quiet)]
    try:
        wait_for(lambda: file.exists() and file.stat().st_size)
        address = json.loads(file.read_text())["address"]
        nodes += [
            subprocess.Popen([*dask, "worker", address, *local, "--nthreads", "1", "--no-nanny"], **quiet) for _ in "12"
        ]
        with distributed.Client(address) as client:
            client.wait_for_workers(2, timeout=60)
        process = long_job(tmp_path, "--cluster", address)
        os.kill(nodes[1].pid, signal.SIGKILL)
        assert b"8 done" in process.communicate()[1] and process.returncode == 0
        assert all_there(tmp_path)
    finally:
        for node in nodes:
            node.kill()
            node.wait()


def test_no_recording_in_a_folder_is_passed_over_for_its_name(tmp_path):
    wanted = ["a.asf", "b.wv", "c.stl", "d.csv", "e.rm", "f.TS"]
    (tmp_path / "in").mkdir()
    for name in [*wanted, "g.PNG", "h.docx", "i.html"]:
        (tmp_path / "in" / name).touch()
    assert [task.source.name for task in tasks_for([tmp_path / "in"], tmp_path / "out")] == wanted
