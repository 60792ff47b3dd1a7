"""From a model's name to a folder of its files. The only module that downloads anything."""

import logging
from pathlib import Path

from earmark.errors import ModelError, OptionError

_SETTINGS = ["config.json", "generation_config.json", "tokenizer.json"]
_WEIGHTS = ["model.safetensors*", "model-*.safetensors", "model.bin", "vocabulary.*"]
_PATIENCE = 5.0  # seconds for the hub's first answer

log = logging.getLogger(__name__)


def is_converted(folder: Path) -> bool:
    """Whether it holds a model in CTranslate2's format, as faster-whisper's do."""
    return (folder / "model.bin").is_file()


def weight_files(folder: Path) -> list[Path]:
    single = folder / "model.safetensors"
    return [single] if single.is_file() else sorted(folder.glob("model-*-of-*.safetensors"))


def _lacking(folder: Path) -> list[str]:
    lacking = [name for name in ("config.json", "tokenizer.json") if not (folder / name).is_file()]
    files = weight_files(folder)
    whole = files and (files[0].stem == "model" or files[0].stem.endswith(f"-of-{len(files):05}"))
    return lacking if whole or is_converted(folder) else [*lacking, "model.safetensors"]


def folder_of(source: str | Path) -> Path:
    """The model's files, from the disk if they are there."""
    folder = source if isinstance(source, Path) else cached(source) or _download(source)
    if lacking := _lacking(folder):
        raise ModelError(f"{source} is not a whole model: it lacks {' and '.join(lacking)}")
    return folder


def cached(name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    try:
        found = try_to_load_from_cache(name, "config.json")
    except ValueError as error:
        raise OptionError(f"'{name}' is not a folder or a valid hub name") from error
    return Path(found).parent if isinstance(found, str) and not _lacking(Path(found).parent) else None


def _download(name: str) -> Path:
    from huggingface_hub import get_hf_file_metadata, hf_hub_url, snapshot_download
    from huggingface_hub.errors import HfHubHTTPError

    cure = f"run `hf download {name}` where there is a network, or give a model's folder with --model"
    try:  # One request that is never repeated: the download itself would retry for minutes.
        get_hf_file_metadata(hf_hub_url(name, "config.json"), timeout=_PATIENCE)
    except HfHubHTTPError as error:
        status = error.response.status_code
        raise ModelError(
            f"{name} is no folder, and the hub does not give it (HTTP {status}): check the name"
        ) from error
    except Exception as error:  # the client's releases use three HTTP libraries, with no error in common
        raise ModelError(f"the model {name} is not on this machine and the hub cannot be reached: {cure}") from error
    log.warning("downloading %s, once", name)
    try:
        return Path(snapshot_download(name, allow_patterns=_SETTINGS + _WEIGHTS))
    except Exception as error:
        raise ModelError(f"the download of {name} failed ({type(error).__name__}): try again, or {cure}") from error
