"""From a model's name to a folder of its files. The only module that downloads anything."""

import errno
import logging
import shutil
import time
from collections.abc import Callable, Sequence
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from typing import TypeVar

from earmark.errors import ModelError, OptionError

T = TypeVar("T")

_SETTINGS = ["config.json", "generation_config.json"]
# Of each kind, the first form that a model has is fetched.
_TOKENIZERS = [["tokenizer.json"], ["vocab.json", "added_tokens.json"], ["vocabulary.*"]]
_WEIGHTS = [["model.safetensors"], ["model-*-of-*.safetensors"], ["model.bin", "vocabulary.*"]]
_PATIENCE = 5.0  # seconds for the hub's first answer
_BUSY = (429, 502, 503, 504)
_WAITS = (1.0, 3.0, 9.0, 27.0)  # seconds before each further try, unless the hub names its own
_LONGEST_WAIT = 60.0

log = logging.getLogger(__name__)


class DownloadError(ModelError):
    """A model is not on this machine and cannot be fetched now."""


def is_converted(folder: Path) -> bool:
    """Whether it holds a model in CTranslate2's format, as faster-whisper's do."""
    return (folder / "model.bin").is_file()


def weight_files(folder: Path) -> list[Path]:
    single = folder / "model.safetensors"
    return [single] if single.is_file() else sorted(folder.glob("model-*-of-*.safetensors"))


def folder_of(source: str | Path) -> Path:
    """The model's files, from the disk if they are there."""
    folder = source if isinstance(source, Path) else cached(source) or _download(source)
    if lacking := _lacking(folder):
        raise ModelError(f"{source} is not a whole model: it lacks {' and '.join(lacking)}")
    return folder


def cached(name: str) -> Path | None:
    """The folder of a model that was downloaded whole."""
    from huggingface_hub import try_to_load_from_cache

    try:
        found = try_to_load_from_cache(name, "config.json")
    except ValueError as error:
        raise OptionError(f"'{name}' is not a folder or a valid hub name") from error
    return Path(found).parent if isinstance(found, str) and not _lacking(Path(found).parent) else None


def download_folder(name: str) -> Path:
    """Where the hub's client keeps all that it has of a model."""
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE, "--".join(["models", *name.split("/")]))


def in_words(size: int) -> str:
    """A number of bytes."""
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"


def _lacking(folder: Path) -> list[str]:
    files = weight_files(folder)
    has_all_shards = files and (files[0].stem == "model" or files[0].stem.endswith(f"-of-{len(files):05}"))
    present = {
        "config.json": (folder / "config.json").is_file(),
        "tokenizer.json": _first_form(_TOKENIZERS, [path.name for path in folder.iterdir()]),
        "model.safetensors": has_all_shards or is_converted(folder),
    }
    return [name for name, found in present.items() if not found]


def _first_form(forms: Sequence[Sequence[str]], names: Sequence[str]) -> list[str]:
    """The files of the first form whose patterns all match."""
    for patterns in forms:
        matches = [[name for name in names if fnmatch(name, pattern)] for pattern in patterns]
        if all(matches):
            return [name for found in matches for name in found]
    return []


def _download(name: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        sizes = _sizes(name)
        _check_room(name, sum(sizes.values()))
        log.warning("downloading %s (%s), once", name, in_words(sum(sizes.values())))
        paths = [_patiently(partial(hf_hub_download, name, file)) for file in sizes]
    except ModelError:
        raise
    except Exception as error:  # the client's releases use three HTTP libraries, with no error in common
        cure = f"run `earmark models pull {name}` when that is mended, or give a model's folder with --model"
        raise DownloadError(f"the model {name} is not on this machine, and {_cause(error)}: {cure}") from error
    return Path(paths[0]).parent


def _sizes(name: str) -> dict[str, int]:
    """The files to fetch, with their bytes."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url, model_info

    def size(file: str) -> int:
        return _patiently(lambda: get_hf_file_metadata(hf_hub_url(name, file), timeout=_PATIENCE)).size or 0

    size("config.json")  # fails at once without a network, where the download itself would retry for minutes
    names = [file.rfilename for file in _patiently(lambda: model_info(name, timeout=_PATIENCE)).siblings or ()]
    weights = _first_form(_WEIGHTS, names)
    if not weights:
        raise ModelError(f"{name} has no weights that earmark reads, which are safetensors or CTranslate2's model.bin")
    settings = [file for file in _SETTINGS if file in names]
    return {file: size(file) for file in [*settings, *_first_form(_TOKENIZERS, names), *weights]}


def _check_room(name: str, size: int) -> None:
    folder = download_folder(name)
    free = shutil.disk_usage(next(path for path in folder.absolute().parents if path.exists())).free
    fetched = sum(path.stat().st_size for path in folder.glob("blobs/*"))
    if free < size - fetched:
        lack = f"{name} takes {in_words(size)}, and {folder.parent} has {in_words(free)} free"
        raise DownloadError(f"{lack}: make room, or set HF_HUB_CACHE")


def _patiently(request: Callable[[], T]) -> T:
    """Asked again while the hub says that it is busy."""
    for wait in _WAITS:
        try:
            return request()
        except Exception as error:
            status, headers = _answer(error)
            if status not in _BUSY:
                raise
            asked = headers.get("retry-after", "")
            seconds = min(float(asked), _LONGEST_WAIT) if asked.isdecimal() else wait
            log.warning("the hub is busy (HTTP %d): trying again in %.0f s", status, seconds)
            time.sleep(seconds)
    return request()


def _chain(error: BaseException | None) -> list[BaseException]:
    """An error and its causes. The hub's client wraps the true one in others."""
    errors = []
    while error is not None and error not in errors:
        errors.append(error)
        error = error.__cause__ or error.__context__
    return errors


def _answer(error: BaseException) -> tuple[int | None, dict[str, str]]:
    """The HTTP status and headers behind an error, if the hub answered."""
    for cause in _chain(error):
        if (response := getattr(cause, "response", None)) is not None:
            return response.status_code, {name.lower(): value for name, value in response.headers.items()}
    return None, {}


def _cause(error: Exception) -> str:
    status, _ = _answer(error)
    if status in (401, 403):
        return f"the hub refuses it (HTTP {status}; check the name, or set HF_TOKEN for a private or gated model)"
    if status == 404:
        return "the hub does not have it (HTTP 404; check the name)"
    if status:
        return f"the hub is busy or out of order (HTTP {status})"
    for cause in reversed(_chain(error)):
        kind = type(cause).__name__
        if kind == "OfflineModeIsEnabled":
            return "HF_HUB_OFFLINE is set"
        if kind == "SSLCertVerificationError":
            return "the hub's certificate is not trusted (behind a proxy, set SSL_CERT_FILE)"
        if isinstance(cause, OSError) and cause.errno in (errno.ENOSPC, errno.EACCES, errno.EROFS, errno.EDQUOT):
            return f"it cannot be saved ({cause.strerror}; HF_HUB_CACHE names the folder)"
    first = _chain(error)[-1]
    return f"the hub cannot be reached ({getattr(first, 'strerror', None) or type(first).__name__})"
