"""Converting Parakeet once, and opening it."""

from functools import cache
from pathlib import Path
from threading import Lock

from earmark._base.store import Conversion, name_of, opening, prepared
from earmark.recognition.parakeet.engine import Front
from earmark.recognition.parakeet.recognizer import Parakeet

PARAKEET = "nvidia/parakeet-tdt-0.6b-v3"
_loading = Lock()


def _write(folder: Path, target: Path) -> None:
    from earmark.recognition.parakeet.graphs import write_model

    write_model(folder, target)


ONNX = Conversion("parakeet", "onnx-2", _write)


def load_front(source: str | Path = PARAKEET) -> Front:
    """The encoder's first layers alone. They are loaded once, and the recogniser shares them."""
    with _loading:
        return _front(prepared(source, ONNX))


@cache
def _front(folder: Path) -> Front:
    with opening(folder):
        return Front(folder)


def load_parakeet(source: str | Path = PARAKEET) -> Parakeet:
    folder = prepared(source, ONNX)
    with opening(folder):
        return Parakeet(name_of(source), folder, load_front(source), has_probe=source == PARAKEET)
