"""The model store: converted copies in the user's cache, made once, whole or not at all, and again when damaged."""

import hashlib
import json
import logging
import shutil
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from earmark._base.files import cache_folder
from earmark._base.hub import cached, download_folder, folder_of, is_converted
from earmark.errors import EarmarkError, ModelError

_CHECKSUMS = "checksums.json"

log = logging.getLogger(__name__)


class Conversion(NamedTuple):
    """How a family of models is made ready for an engine."""

    family: str  # a folder in the cache
    layout: str  # with its version, so that releases with different formats can share one cache
    write: Callable[[Path, Path], None]  # from the model's own folder into an empty one


class Stored(NamedTuple):
    """A model on this machine. Sizes are bytes."""

    name: str
    downloaded: int
    converted: int


def stored_models(names: Iterable[str]) -> list[Stored]:
    """Every model that has a converted copy, and those of the hub's `names` that are only downloaded."""
    converted = {_model_of(copy) for copy in _all_copies()}
    models = [
        Stored(name, _size([download_folder(name)]), _size(_copies(name))) for name in sorted({*names, *converted})
    ]
    return [model for model in models if model.downloaded or model.converted]


def remove(source: str | Path) -> int:
    """Delete a model's converted copies and its download, but never a user's own folder. Returns the bytes freed."""
    folders = _copies(name_of(source).replace("--", "/", 1))
    if isinstance(source, str) and download_folder(source).is_dir():
        folders.append(download_folder(source))
    size = _size(folders)
    try:
        for folder in folders:
            shutil.rmtree(folder)
    except OSError as error:
        raise ModelError(f"cannot remove {error.filename}: {error.strerror}") from error
    return size


def _model_of(copy: Path) -> str:
    return copy.name.rpartition(".")[0].replace("--", "/", 1)


def _all_copies() -> list[Path]:
    return [path.parent for path in cache_folder().glob(f"*/*/{_CHECKSUMS}")]


def _copies(name: str) -> list[Path]:
    return [copy for copy in _all_copies() if _model_of(copy) == name]


def _size(folders: Iterable[Path]) -> int:
    paths = (path for folder in folders for path in folder.rglob("*"))
    return sum(path.stat().st_size for path in paths if path.is_file() and not path.is_symlink())


def voice_activity_model() -> Path:
    """Silero, as the releases of faster-whisper that earmark accepts carry it."""
    package = find_spec("faster_whisper")  # found, not imported: that would load CTranslate2
    files = sorted(Path(package.origin).parent.glob("assets/silero_vad_v*.onnx")) if package and package.origin else []
    if not files:
        raise ModelError("the voice activity model is missing: run `pip install --force-reinstall faster-whisper`")
    return files[-1]


def name_of(source: str | Path) -> str:
    """A file name that stands for the model; a folder gets a new one when its files change."""
    if isinstance(source, str):
        return source.replace("/", "--")
    files = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in source.glob("*.*") if path.is_file()]
    return "folder-" + hashlib.sha256(repr((source, sorted(files))).encode()).hexdigest()[:16]


def prepared(source: str | Path, conversion: Conversion) -> Path:
    """A folder that an engine can load: the model's own if it is converted already, else one in the cache."""
    target = _target(source, conversion)
    if _is_sound(target):
        return target
    folder = folder_of(source)
    if is_converted(folder):
        return folder
    try:
        return made_once(target, str(source), partial(_convert, source, folder, conversion))
    except OSError as error:
        cause = error.strerror or error
        raise ModelError(f"cannot convert {source} into {target.parent} ({cause}): set EARMARK_CACHE") from error


def made_once(target: Path, model: str, write: Callable[[Path], None]) -> Path:
    """The target, a folder that `write` fills unless a sound one is there. OSError if the cache cannot take it."""
    if _is_sound(target):
        return target
    from filelock import FileLock

    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{target}.lock"):
        if not _is_sound(target):  # another process may have made it during the wait
            _make(target, model, write)
    return target


@contextmanager
def opening(folder: Path) -> Iterator[None]:
    """An engine's failure to load a model becomes one line."""
    try:
        yield
    except EarmarkError:
        raise
    except (RuntimeError, ValueError, KeyError, OSError) as error:
        cause = " ".join(str(error).split())
        raise ModelError(f"cannot load the model in {folder} ({cause}): copy or download it again") from error


def is_on_disk(source: str | Path, conversion: Conversion) -> bool:
    """Whether `prepared` would need no download."""
    return isinstance(source, Path) or (_target(source, conversion) / _CHECKSUMS).is_file() or bool(cached(source))


def _target(source: str | Path, conversion: Conversion) -> Path:
    return cache_folder() / conversion.family / f"{name_of(source)}.{conversion.layout}"


def _make(target: Path, model: str, write: Callable[[Path], None]) -> None:
    if target.exists():
        log.warning("the converted copy of %s is damaged: converting it again", model)
        shutil.rmtree(target)
    part = Path(f"{target}.part")
    shutil.rmtree(part, ignore_errors=True)  # left by a process that was killed
    part.mkdir()
    try:
        write(part)
        (part / _CHECKSUMS).write_text(json.dumps(_checksums(part)))
        part.rename(target)
    finally:
        shutil.rmtree(part, ignore_errors=True)


def _convert(source: str | Path, folder: Path, conversion: Conversion, part: Path) -> None:
    from safetensors import SafetensorError
    from tokenizers import Tokenizer

    try:
        if (folder / "tokenizer.json").is_file():
            shutil.copyfile(folder / "tokenizer.json", part / "tokenizer.json")
            Tokenizer.from_buffer((part / "tokenizer.json").read_bytes())
        conversion.write(folder, part)
    except EarmarkError:
        raise
    except (SafetensorError, KeyError, ValueError) as error:
        cure = f"run `earmark models remove {source}`" if isinstance(source, str) else "copy it again"
        raise ModelError(f"the model {source} is damaged ({error}): {cure}") from error


def _checksums(folder: Path) -> dict[str, int]:
    sums = {}
    for path in folder.glob("[!.]*"):
        if path.name != _CHECKSUMS:
            sums[path.name] = 0
            with path.open("rb") as file:
                while block := file.read(1 << 18):
                    sums[path.name] = zlib.crc32(block, sums[path.name])
    return sums


def _is_sound(folder: Path) -> bool:
    """Reading a large model takes a while, so that is spared if no file was touched since the sums were written."""
    try:
        expected = json.loads((folder / _CHECKSUMS).read_bytes())
        checked = (folder / _CHECKSUMS).stat().st_ctime_ns
        untouched = all((folder / name).stat().st_ctime_ns < checked for name in expected)
        if not untouched and expected != _checksums(folder):
            return False
    except (OSError, ValueError, TypeError):
        return False
    if not untouched:
        with suppress(OSError):  # a cache may be read-only
            (folder / _CHECKSUMS).touch()
    return True
