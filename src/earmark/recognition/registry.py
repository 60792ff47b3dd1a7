"""From a model's name to its recogniser, loaded once a process."""

import re
from functools import cache
from pathlib import Path
from threading import Lock

from earmark._base.store import Conversion, is_on_disk, name_of, prepared
from earmark.errors import OptionError
from earmark.recognition.parakeet.loading import ONNX as PARAKEET_ONNX
from earmark.recognition.parakeet.loading import PARAKEET, load_parakeet
from earmark.recognition.recognizer import Recognizer
from earmark.recognition.whisper.loading import load_whisper, whisper_conversion
from earmark.settings.recognition import AUTO

_SIZES = "tiny tiny.en base base.en small small.en medium medium.en large-v2 large large-v3 large-v3-turbo".split()
NAMES = {size: f"openai/whisper-{size}" for size in _SIZES} | {
    "large": "openai/whisper-large-v3",
    "turbo": "openai/whisper-large-v3-turbo",
    "parakeet": PARAKEET,
}
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")

_loading: dict[str | Path, Lock] = {}


def source_of(model: str | Path) -> str | Path:
    """A hub name or a folder. A name is a name even beside a folder of that name, which `./small` reaches."""
    if isinstance(model, str) and model.lower() in NAMES:
        return NAMES[model.lower()]
    if str(model) and (folder := Path(model).expanduser()).is_dir():
        return folder.resolve()
    if isinstance(model, str) and _HUB_NAME.fullmatch(model) and not Path(model).exists():
        return model
    names = ", ".join([AUTO, *sorted(NAMES)])
    raise OptionError(f"the model '{model}' is not a folder, a hub name (owner/name) or one of {names}")


def is_at_hand(model: str | Path) -> bool:
    """Whether it can be loaded without a download."""
    source = source_of(model)
    return is_on_disk(source, _conversion(source))


def fetch(model: str | Path) -> None:
    """Download and convert it, so that it can be loaded without a network."""
    source = source_of(model)
    prepared(source, _conversion(source))


def load_model(model: str | Path) -> Recognizer:
    """A name or a folder. It is downloaded and converted once, and loaded once a process."""
    source = source_of(model)
    with _loading.setdefault(source, Lock()):
        return _load(source, name_of(source))


@cache
def _load(source: str | Path, _version: str) -> Recognizer:
    return load_parakeet(source) if _is_parakeet(source) else load_whisper(source)


def _conversion(source: str | Path) -> Conversion:
    return PARAKEET_ONNX if _is_parakeet(source) else whisper_conversion()


def _is_parakeet(source: str | Path) -> bool:
    if isinstance(source, str):
        return "parakeet" in source.lower()
    config = source / "config.json"
    return config.is_file() and b'"parakeet' in config.read_bytes()
