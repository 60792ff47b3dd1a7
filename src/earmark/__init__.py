"""Punctuated transcripts, broadcast subtitles and playable summaries from speech."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from earmark.errors import EarmarkError
from earmark.transcript import Transcript, Word

if TYPE_CHECKING:
    from earmark.api import from_text, load, punctuate, run, subtitle, summarize, transcribe

__all__ = [
    "EarmarkError",
    "Transcript",
    "Word",
    "from_text",
    "load",
    "punctuate",
    "run",
    "subtitle",
    "summarize",
    "transcribe",
]

# Both libraries report usage by default, and read these switches when they are first imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"


def __getattr__(name: str) -> object:
    """The pipeline is imported on first use, so that `earmark --help` need not wait for it."""
    if name in __all__:
        return getattr(import_module("earmark.api"), name)
    raise AttributeError(f"module 'earmark' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
