"""Loading a model once a process, into the engine that suits it and the machine."""

import logging
import shutil
from functools import cache
from pathlib import Path
from threading import Lock

import numpy as np

from earmark.audio.decoding import RATE
from earmark.errors import ModelError
from earmark.recognition.whisper.cache import name_of, prepared
from earmark.recognition.whisper.onnx_engine import OnnxEngine
from earmark.recognition.whisper.recognizer import Recognizer
from earmark.recognition.whisper.sources import is_converted, source_of
from earmark.recognition.whisper.vocabulary import Vocabulary
from earmark.settings.recognition import DEFAULT_MODEL

_loading = Lock()
log = logging.getLogger(__name__)


def load_recognizer(model: str | Path = DEFAULT_MODEL) -> Recognizer:
    """A size, a hub name or a folder. It is downloaded and converted once, and loaded once a process."""
    source = source_of(model)
    with _loading:
        return _load(source, name_of(source))


@cache
def _load(source: str | Path, name: str) -> Recognizer:
    if _has_gpu():
        folder = prepared(source, "ctranslate2")
        try:
            recognizer = _open(name, folder, "cuda")
            recognizer.engine.encode(np.zeros(RATE, np.float32))  # CUDA's libraries load on first use
        except RuntimeError as error:
            log.warning("the GPU cannot be used, so the CPU is: %s", error)
        else:
            return recognizer
    return _open(name, prepared(source, "onnx"), "cpu")


def _has_gpu() -> bool:
    if not shutil.which("nvidia-smi"):  # comes with the driver; spares other machines the import
        return False
    import ctranslate2

    return bool(ctranslate2.get_cuda_device_count())


def _open(name: str, folder: Path, device: str) -> Recognizer:
    try:
        vocabulary = Vocabulary(folder)
        if not is_converted(folder):
            return Recognizer(name, vocabulary, OnnxEngine(folder, vocabulary))
        from earmark.recognition.whisper.ctranslate_engine import CTranslateEngine

        return Recognizer(name, vocabulary, CTranslateEngine(folder, vocabulary, device))
    except (RuntimeError, ValueError, KeyError, OSError) as error:
        cause = " ".join(str(error).split())
        raise ModelError(f"cannot load {folder} as a Whisper model ({cause}): copy or download it again") from error
