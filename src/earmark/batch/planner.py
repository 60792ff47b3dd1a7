"""From the paths that a user names to one task for each file, with outputs that clash with nothing."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from earmark._base.files import files_in
from earmark.batch.ledger import Ledger
from earmark.errors import InputError, OutputError
from earmark.tasks import Task

log = logging.getLogger(__name__)

# Pictures, fonts, pages, documents and archives. The system's table of types would count .asf and .wv among these.
_NOT_SPEECH = frozenset(
    """.avif .bmp .gif .heic .ico .jpeg .jpg .png .psd .svg .tif .tiff .webp .otf .ttf .woff .woff2 .htm .html
    .doc .docx .odp .ods .odt .pdf .ppt .pptx .rtf .xls .xlsx .7z .rar .zip""".split()
)


def plan(template: Task, inputs: Sequence[Path], folder: Path | None) -> list[Task]:
    """A task for each file. A folder's files keep their sub-folders under `folder`."""
    found = {path.resolve(): (path, place) for given in inputs for path, place in _files(given, folder)}
    tasks = [replace(template, source=path) for path, _ in found.values()]
    if folder is not None:
        stems = _stems([place for _, place in found.values()])
        taken = {stem.casefold() for stem in stems}
        tasks = [_placed(task, folder, stem, taken) for task, stem in zip(tasks, stems, strict=True)]
    protect_inputs(tasks)
    return tasks


def _files(given: Path, output: Path | None) -> Iterator[tuple[Path, Path]]:
    """Each file with its place under the output folder."""
    if not given.is_dir():
        yield given, Path(given.name)
        return
    written = output.resolve() if output else None
    if written == given.resolve():
        raise OutputError(f"{given} is both the input and the output folder: a second run would read the results")
    inside = written if written and written.is_relative_to(given.resolve()) else None
    paths = [
        path
        for path in files_in(given)
        if path.suffix.lower() not in _NOT_SPEECH and not (inside and path.resolve().is_relative_to(inside))
    ]
    if not paths:
        raise InputError(f"{given}: the folder holds no recording or transcript")
    yield from ((path, path.relative_to(given)) for path in paths)


def _stems(places: Sequence[Path]) -> list[str]:
    """talk.mp3 and talk.wav keep their suffixes; two called talk.mp3 are numbered. Case counts for nothing."""
    short = [str(place.parent / place.stem) for place in places]
    uses = Counter(stem.casefold() for stem in short)
    taken = {stem for stem, number in uses.items() if number == 1}
    stems = []
    for place, stem in zip(places, short, strict=True):
        if uses[stem.casefold()] > 1:
            names = (f"{place}-{number}" if number > 1 else str(place) for number in count(1))
            stem = next(name for name in names if name.casefold() not in taken)
            taken.add(stem.casefold())
        stems.append(stem)
    return stems


def _placed(task: Task, folder: Path, stem: str, taken: set[str]) -> Task:
    """Under its stem or, if an earlier run put another input's results there, under the next free number."""
    usual = task.into(folder, stem)
    if not task.source.is_file() or not Ledger(usual).is_taken():
        return usual
    numbered = (f"{stem}-{number}" for number in count(2))
    free = (name for name in numbered if name.casefold() not in taken)
    other = next(name for name in free if not Ledger(task.into(folder, name)).is_taken())
    taken.add(other.casefold())
    log.warning("%s.* came from another input, and is kept; %s goes to %s.*", usual.target, task.source, folder / other)
    return task.into(folder, other)


def protect_inputs(tasks: Sequence[Task]) -> None:
    def identity(path: Path) -> tuple[int, int]:
        return path.stat().st_dev, path.stat().st_ino

    inputs = {identity(path) for task in tasks for path in task.inputs if path.is_file()}
    for path in (path for task in tasks for path in task.outputs):
        if path.is_file() and identity(path) in inputs:
            raise OutputError(f"{path} is an input, and would be overwritten: choose another output")
