"""Where earmark keeps things, and writing a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from earmark.errors import EarmarkError, OutputError

SHIPPED_MODELS = Path(__file__).parents[1] / "models"


def cache_folder() -> Path:
    """Converted models and interrupted runs. Anything in it can be made again."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("EARMARK_CACHE") or user_cache_path("earmark"))


def files_in(path: Path) -> list[Path]:
    """The file itself, or a folder's files at any depth, in order. What is hidden is passed over."""
    if not path.is_dir():
        return [path]
    found = []
    for parent, folders, names in os.walk(path):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(filter(Path.is_file, found))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary name, with the same suffix, that becomes `path` when the block ends without an error."""
    target = path.resolve()  # through a link, not over it
    temporary = target.with_name(f".{os.urandom(6).hex()}.part{path.suffix}")
    try:
        if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
            yield path
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        yield temporary
        if target.exists():
            temporary.chmod(target.stat().st_mode)
        temporary.replace(target)
    except OSError as error:
        if isinstance(error, EarmarkError):
            raise
        raise OutputError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(content)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())
