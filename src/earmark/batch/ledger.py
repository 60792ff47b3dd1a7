"""What earmark wrote into a folder, from which input and how.

The record lies beside the outputs and names them by content, so it outlives a move of the folder and an emptied cache.
A file that it does not vouch for is somebody's work, and is never replaced.
"""

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import chain, count
from pathlib import Path

from earmark import formats
from earmark._base.files import write_text
from earmark.tasks import Task

FOLDER = ".earmark"
VERSION = 1


@dataclass(frozen=True)
class Origin:
    """An input, as it was when an output was made from it."""

    relative: str  # from the output's folder
    absolute: str
    stamp: str
    digest: str


@dataclass(frozen=True)
class Entry:
    """One output. It has no name if the task had nothing to write there, such as a digest without a recording."""

    name: str | None
    digest: str | None
    recipe: str
    origin: Origin


class Ledger:
    """The record of one stem's files, by their endings, as one task sees it."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.folder = task.outputs[0].parent
        self._path = self.folder / FOLDER / f"{task.stem}.record"
        self._entries = _read(self._path)

    @cached_property
    def recipe(self) -> str:
        """Changes with the release, the command, its options, and the size or time of any file that it reads."""
        from importlib.metadata import version  # slow, and a command that prints its result needs no ledger

        task = self.task
        paths = [file for path in task.inputs for file in (sorted(path.iterdir()) if path.is_dir() else [path])]
        stamps = [_stamp(path) for path in paths if path.exists()]
        parts = [version("earmark"), task.command, task.format, sorted(task.options.items()), stamps]
        return hashlib.sha256(json.dumps(parts, default=lambda path: path.name).encode()).hexdigest()

    @cached_property
    def origin(self) -> Origin:
        return Origin(*self._places, _stamp(self.task.source), self._source_digest)

    def is_done(self) -> bool:
        """An output that the user has since corrected counts as done."""
        entries = [self._entries.get(ending) for ending in self.task.endings]
        return all(entry and self._is_current(entry) for entry in entries)

    def is_taken(self) -> bool:
        """Whether another input's results lie where the task would write."""
        entries = [self._entries[ending] for ending in self.task.endings if ending in self._entries]
        present = [entry for entry in entries if entry.name and (self.folder / entry.name).exists()]
        return not all(map(self._is_ours, present))

    def publish(self, drafts: Mapping[str, Path]) -> list[tuple[Path, Path]]:
        """Give each ending's draft its name, and record it. Returns each file that was kept, with the new one."""
        kept = []
        for ending, draft in drafts.items():
            usual = self.folder / f"{self.task.stem}.{ending}"
            if draft.exists():
                digest = _digest(draft)
                place = self._place(ending, draft, digest)
                self._entries[ending] = Entry(place.name, digest, self.recipe, self.origin)
                if place != usual:
                    kept.append((usual, place))
            else:
                self._remove_stale(ending)
                self._entries[ending] = Entry(None, None, self.recipe, self.origin)
        files = {ending: asdict(entry) for ending, entry in self._entries.items()}
        write_text(self._path, json.dumps({"earmark": VERSION, "files": files}, indent=1) + "\n")
        return kept

    def _is_current(self, entry: Entry) -> bool:
        is_there = entry.name is None or (self.folder / entry.name).exists()
        return is_there and entry.recipe == self.recipe and self._is_ours(entry)

    def _place(self, ending: str, draft: Path, digest: str) -> Path:
        """Move the draft to the first name at which it destroys nothing."""
        earlier = self._entries.get(ending)
        if earlier and earlier.name and earlier.digest == digest and (self.folder / earlier.name).is_file():
            return self.folder / earlier.name  # nothing is new, whatever the user has made of it since
        for infix in chain(["", "new."], (f"new-{number}." for number in count(2))):
            path = self.folder / f"{self.task.stem}.{infix}{ending}"
            if not os.path.lexists(path):
                break
            if path.is_file() and (_digest(path) == digest or self._is_untouched(earlier, path)):
                draft.chmod(path.stat().st_mode)
                break
        return draft.replace(path)

    def _remove_stale(self, ending: str) -> None:
        earlier = self._entries.get(ending)
        if earlier and earlier.name and self._is_untouched(earlier, self.folder / earlier.name):
            (self.folder / earlier.name).unlink()

    def _is_untouched(self, entry: Entry | None, path: Path) -> bool:
        if entry is None or entry.name != path.name or not path.is_file():
            return False
        return self._is_ours(entry) and _digest(path) == entry.digest

    def _is_ours(self, entry: Entry) -> bool:
        """Whether it came from this task's input.

        A transcript that was edited is still the same input, but new sound under an old name is another recording.
        """
        source, origin = self.task.source, entry.origin
        if not source.is_file():
            return False
        relative, absolute = self._places
        same_place = relative == origin.relative or absolute == origin.absolute
        if same_place and (_stamp(source) == origin.stamp or not formats.is_media(source)):
            return True
        return self._source_digest == origin.digest

    @cached_property
    def _places(self) -> tuple[str, str]:
        source, folder = self.task.source.resolve(), self.folder.resolve()
        same_drive = source.drive == folder.drive
        return os.path.relpath(source, folder) if same_drive else str(source), str(source)

    @cached_property
    def _source_digest(self) -> str:
        return _digest(self.task.source)


def _read(path: Path) -> dict[str, Entry]:
    """A record that is missing, damaged or of a later release vouches for nothing."""
    try:
        record = json.loads(path.read_bytes())
        files = record["files"] if record["earmark"] <= VERSION else {}
        entries = {ending: Entry(**entry | {"origin": Origin(**entry["origin"])}) for ending, entry in files.items()}
        return {ending: e for ending, e in entries.items() if e.name is None or Path(e.name).name == e.name}
    except (OSError, ValueError, TypeError, LookupError, AttributeError, RecursionError):
        return {}


def _stamp(path: Path) -> str:
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns}"


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
