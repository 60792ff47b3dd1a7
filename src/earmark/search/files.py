"""Finding an archive's transcripts, and which of them are outputs of one recording."""

import os
import re
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from pathlib import Path

from earmark.errors import InputError

Listing = list[tuple[str, int, int]]  # each file's path, size and time of change

MEDIA = frozenset(
    "aac aif aiff amr asf avi flac m4a m4v mkv mov mp2 mp3 mp4 mpg mxf ogg opus wav webm wma wmv wv".split()
)
_PASSED_OVER = MEDIA.union("doc docx gif htm html index jpeg jpg pdf png rttm sqlite svg xlsx zip".split())
_DERIVED = re.compile(r"\.(?:summary|chapters)\.\w+$")
_ENDINGS = re.compile(r"(?:\.[a-z]{2}(?:-\w+)?|\.(?:" + "|".join(MEDIA) + r"))?\.\w+$")  # talk.en.srt, talk.mp3.txt
_BEST_FIRST = (".json", ".ctm", ".textgrid", ".vtt", ".srt", ".ttml", ".ass", ".tsv", ".csv")  # by their times


def list_folder(folder: Path) -> Listing:
    """At any depth, with paths relative to the folder. Hidden files and linked folders are passed over."""
    return sorted(_walk(str(folder), ""))


def _walk(folder: str, prefix: str) -> Iterator[tuple[str, int, int]]:
    try:
        entries = list(os.scandir(folder))
    except OSError as error:
        if prefix and isinstance(error, PermissionError | FileNotFoundError):
            return
        raise InputError(f"cannot read {folder}: {error.strerror}") from error
    for entry in entries:
        name = entry.name
        if name[0] == ".":
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _walk(entry.path, f"{prefix}{name}/")
        elif name.rpartition(".")[2].lower() not in _PASSED_OVER and entry.is_file():
            try:
                status = entry.stat()
            except FileNotFoundError:
                continue
            yield prefix + name, status.st_size, status.st_mtime_ns


def list_files(paths: Sequence[Path]) -> Listing:
    return sorted({(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in paths})


def digest_of(listing: Listing) -> str:
    """Changes when any file comes, changes or goes."""
    return blake2b(ascii(listing).encode()).hexdigest()


def families(listing: Listing) -> dict[str, Listing]:
    """The files that differ only in their endings, by `family_of`, each with the best timed first."""
    found: dict[str, Listing] = {}
    for file in listing:
        if not _DERIVED.search(file[0]):
            found.setdefault(family_of(file[0]), []).append(file)
    return {family: sorted(files, key=lambda file: preference(file[0])) for family, files in found.items()}


def family_of(path: str) -> str:
    return _ENDINGS.sub("", path.lower())


def preference(path: str) -> int:
    """Lower is better."""
    suffix = "." + path.rpartition(".")[2].lower()
    return _BEST_FIRST.index(suffix) if suffix in _BEST_FIRST else len(_BEST_FIRST)


def recording_beside(transcript: Path) -> Path | None:
    """The recording of the same name in the same folder."""
    family = family_of(transcript.name)
    media = (path for path in sorted(transcript.parent.iterdir()) if path.suffix.lower()[1:] in MEDIA)
    return next((path for path in media if family in (path.stem.lower(), family_of(path.name))), None)
