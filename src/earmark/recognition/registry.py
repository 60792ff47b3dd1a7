"""From a model's name to its recogniser, loaded once a process."""

import re
from functools import cache
from pathlib import Path
from threading import Lock

from earmark._base.store import name_of
from earmark.errors import OptionError
from earmark.recognition.parakeet.loading import PARAKEET, load_parakeet
from earmark.recognition.recognizer import Recognizer
from earmark.recognition.whisper.loading import load_whisper
from earmark.settings.recognition import DEFAULT_MODEL

SIZES = "tiny tiny.en base base.en small small.en medium medium.en large-v2 large-v3 large-v3-turbo".split()
_OTHER_NAMES = {"large": "large-v3", "turbo": "large-v3-turbo"}
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")

_loading = Lock()


def source_of(model: str | Path) -> str | Path:
    """A hub name or a folder. A size is a size even beside a folder of that name, which `./small` reaches."""
    name = _OTHER_NAMES.get(str(model).lower(), str(model).lower())
    if isinstance(model, str) and name == "parakeet":
        return PARAKEET
    if isinstance(model, str) and name in SIZES:
        return f"openai/whisper-{name}"
    if str(model) and (folder := Path(model).expanduser()).is_dir():
        return folder.resolve()
    if isinstance(model, str) and _HUB_NAME.fullmatch(model) and not Path(model).exists():
        return model
    raise OptionError(f"the model '{model}' is not a folder, a hub name (owner/name) or a size ({', '.join(SIZES)})")


def load_recognizer(model: str | Path | Recognizer = DEFAULT_MODEL) -> Recognizer:
    """A size, a hub name or a folder. It is downloaded and converted once, and loaded once a process."""
    if not isinstance(model, str | Path):
        return model
    source = source_of(model)
    with _loading:
        return _load(source, name_of(source))


@cache
def _load(source: str | Path, _version: str) -> Recognizer:
    return load_parakeet(source) if _is_parakeet(source) else load_whisper(source)


def _is_parakeet(source: str | Path) -> bool:
    if isinstance(source, str):
        return "parakeet" in source.lower()
    config = source / "config.json"
    return config.is_file() and b'"parakeet' in config.read_bytes()
