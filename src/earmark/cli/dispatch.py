"""From a command's arguments to tasks, and from their outcomes to output and an exit status."""

import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from glob import glob
from pathlib import Path
from typing import Any

from earmark.cli.terminal import say, shown_names
from earmark.errors import OptionError, counted
from earmark.settings import Settings
from earmark.transcript import COPY_SUFFIX

RUN_FOLDER = Path("earmark-out")
STANDARD = Path("-")


def dispatch(
    command: str,
    inputs: Sequence[Path],
    options: Mapping[str, Any],
    *,
    output_dir: Path | None,
    force: bool,
    jobs: int,
    cluster: str | None,
    output: Path | None = None,
    format: str | None = None,
) -> int:
    from earmark.batch import run_batch
    from earmark.batch.planner import plan
    from earmark.tasks import Task, output_format, render, write_files

    settings = Settings.of(options)  # a bad option is refused once, not for each input
    if output and output_dir:
        raise OptionError("give --output or --output-dir, not both")
    if output and output.is_dir():
        raise OptionError(f"{output} is a folder: name it with --output-dir")
    output = None if output == STANDARD else output
    folder = output_dir or (RUN_FOLDER if command == "run" else None)
    format = "" if command == "run" else output_format(command, format, output)
    with as_files(expanded(inputs)) as paths:
        tasks = plan(Task(command, Path(), output, format, options), paths, folder)
        if folder is None:
            if cluster or (len(tasks) > 1 and (output or format not in ("txt", "md"))):
                raise OptionError("several inputs, or a cluster, need a folder for the results: give --output-dir")
            for number, task in enumerate(tasks):
                if output:
                    write_files(task, {format: output})
                else:
                    sys.stdout.write("\n" * bool(number) + render(command, task.source, format, settings))
            return 0
        outcome = run_batch(tasks, jobs=jobs, cluster=cluster, force=force)
    for failure in outcome.failures:
        say(failure)
    if len(tasks) > 1:
        say(f"{outcome.done} done, {outcome.skipped} skipped, {len(outcome.failures)} failed; results in {folder}")
    elif outcome.skipped:
        say(f"{tasks[0].source} is done already, in {folder}; --force does it again")
    elif outcome.done and command == "run":
        say(f"results in {folder}; open {tasks[0].target}.html to read and listen")
    return int(bool(outcome.failures))


def check_subtitles(inputs: Sequence[Path], options: Mapping[str, Any]) -> int:
    from earmark.pipeline import check

    settings, faults = Settings.of(options), 0
    if settings.subtitles.fix:
        raise OptionError("give --check or --fix, not both: --fix lists what it cannot mend")
    inputs = expanded(inputs)
    with as_files(inputs) as paths:
        for given, path in zip(inputs, paths, strict=True):
            for fault in check(path, settings):
                print(f"{given}: {fault}")
                faults += 1
    say(counted(faults, "broken limit") if faults else "every cue is within the limits")
    return int(bool(faults))


def expanded(inputs: Sequence[Path]) -> list[Path]:
    """With the wildcards that Windows, or quotes, left alone. One that matches nothing stays, to be reported."""
    paths: list[Path] = []
    for path in inputs:
        matches = [] if path.exists() else sorted(glob(str(path), recursive=True))  # noqa: PTH207 - may be absolute
        paths += map(Path, matches or [str(path)])
    return paths


@contextmanager
def as_files(inputs: Sequence[Path]) -> Iterator[list[Path]]:
    """The inputs, with standard input and pipes saved as files, since an input is read more than once."""
    if not inputs:
        raise OptionError("name an input: a recording, a transcript, a folder, or - for standard input")
    paths = list(inputs)
    with ExitStack() as stack:
        for number, path in enumerate(inputs):
            if path == STANDARD or path.is_fifo():
                folder = stack.enter_context(tempfile.TemporaryDirectory(COPY_SUFFIX))
                paths[number] = Path(folder, "stdin" if path == STANDARD else path.name)
                shown_names[str(paths[number])] = "standard input" if path == STANDARD else str(path)
                with (
                    nullcontext(sys.stdin.buffer) if path == STANDARD else path.open("rb") as pipe,
                    paths[number].open("wb") as copy,
                ):
                    shutil.copyfileobj(pipe, copy)
        yield paths
