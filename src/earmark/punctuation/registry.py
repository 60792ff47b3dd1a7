"""Finding a punctuator by name or folder."""

import json
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from earmark._base.files import SHIPPED_MODELS
from earmark.errors import InputError, ModelError, OptionError
from earmark.languages import LANGUAGES
from earmark.punctuation.maxent.shipped import shipped_folders

if TYPE_CHECKING:
    from earmark.punctuation.model import Punctuator

SHIPPED = ("neural", "maxent")


def kind_of(name: str) -> str:
    """Which sort of model a name or folder stands for, without loading it."""
    if name in SHIPPED:
        return name
    description = Path(name, "model.json")
    if not description.is_file():
        raise OptionError(f"unknown punctuator {name!r}: use neural, maxent or a folder made by 'earmark train'")
    try:
        kind = json.loads(description.read_bytes())["kind"]
        return SHIPPED[SHIPPED.index(kind)]  # raises for any other kind
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelError(f"{description} is damaged or describes no punctuator") from error


@lru_cache(maxsize=4)
def load_punctuator(name: str) -> "Punctuator":
    """Each model is loaded once a process."""
    folder = None if name in SHIPPED else Path(name)
    if kind_of(name) == "maxent":
        from earmark.punctuation.maxent.punctuator import load_maxent

        return load_maxent(folder)
    from earmark.punctuation.neural.punctuator import load_neural

    return load_neural(folder)


@lru_cache(maxsize=4)
def languages_of(name: str) -> tuple[str, ...]:
    """The codes that a model knows. A shipped model is not loaded to find out."""
    if name == "neural":
        return tuple(json.loads((SHIPPED_MODELS / name / "model.json").read_bytes())["biases"])
    if name == "maxent":
        return tuple(shipped_folders())
    return tuple(load_punctuator(name).languages)


def unknown_language(language: str, name: str) -> InputError:
    known = ", ".join(f"{LANGUAGES[code].name} ({code})" if code in LANGUAGES else code for code in languages_of(name))
    return InputError(
        f"cannot punctuate language {language!r}: the model knows {known}; "
        "name the language with --language, or train a model with 'earmark train'"
    )
