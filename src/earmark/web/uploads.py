"""Files from clients. Neither their names nor their content can lead to another file."""

import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from earmark import formats
from earmark._base.files import replacing
from earmark.errors import EarmarkError
from earmark.transcript import Transcript

_LONGEST_NAME = 200


def shown_name(filename: str | None) -> str:
    """The client's name for a file, without folders or control characters. It is only ever shown."""
    name = re.split(r"[/\\]", filename or "")[-1]
    return "".join(filter(str.isprintable, name)).strip()[-_LONGEST_NAME:] or "upload"


def keep(content: BinaryIO, name: str, stem: Path) -> Path:
    """Save an upload as `stem`, with its own suffix, which tells some formats apart."""
    suffix = Path(name).suffix.lower()
    path = stem.with_suffix(suffix if re.fullmatch(r"\.[a-z0-9]{1,10}", suffix) else "")
    with replacing(path) as temporary, temporary.open("wb") as file:
        shutil.copyfileobj(content, file, 1 << 20)
    return path


def source_of(path: Path) -> Transcript | Path:
    """What to give the pipeline. A transcript can name a recording by its path, which here must not be followed."""
    return path if formats.is_media(path) else replace(formats.load_transcript(path), audio=None)


def with_shown_names(message: str, names: Mapping[Path, str]) -> str:
    for path, name in names.items():
        message = message.replace(str(path), name)
    return message


@contextmanager
def naming(names: Mapping[Path, str]) -> Iterator[None]:
    """Errors speak of the client's files by its own names for them, not by the server's paths."""
    try:
        yield
    except EarmarkError as error:
        raise type(error)(with_shown_names(str(error), names)) from error
