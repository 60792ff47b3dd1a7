"""Which maximum entropy models ship: one folder a language."""

from functools import cache
from pathlib import Path

from earmark._base.files import SHIPPED_MODELS

_PREFIX = "maxent-"


@cache
def shipped_folders() -> dict[str, Path]:
    """By language code."""
    return {folder.name.removeprefix(_PREFIX): folder for folder in sorted(SHIPPED_MODELS.glob(f"{_PREFIX}*"))}
