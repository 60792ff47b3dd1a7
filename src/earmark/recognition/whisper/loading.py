"""Converting a Whisper model for the engine that suits it and the machine, and opening it there."""

import json
import logging
import shutil
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from earmark._base.hub import is_converted
from earmark._base.store import Conversion, name_of, opening, prepared
from earmark.audio.decoding import RATE
from earmark.recognition.whisper.onnx_engine import OnnxEngine
from earmark.recognition.whisper.recognizer import Whisper
from earmark.recognition.whisper.tokenizer import read_tokenizer
from earmark.recognition.whisper.vocabulary import Vocabulary

if TYPE_CHECKING:
    from earmark.recognition.whisper.checkpoint import WhisperCheckpoint

log = logging.getLogger(__name__)


def _checkpoint(folder: Path, target: Path) -> "WhisperCheckpoint":
    """The model, with the settings that both engines read written to `target`."""
    from earmark.recognition.whisper.checkpoint import WhisperCheckpoint

    model = WhisperCheckpoint(folder)
    (target / "config.json").write_text(json.dumps({"suppress_ids": model.suppressed}))
    read_tokenizer(folder).save(str(target / "tokenizer.json"), pretty=False)
    return model


def _write_onnx(folder: Path, target: Path) -> None:
    from earmark._base.onnx_graph import Graph
    from earmark.recognition.whisper.onnx_decoder import write_decoder
    from earmark.recognition.whisper.onnx_encoder import write_encoder

    model = _checkpoint(folder, target)
    write_encoder(Graph(target / "encoder.onnx"), model)
    write_decoder(Graph(target / "decoder.onnx"), model)


def _write_ctranslate(folder: Path, target: Path) -> None:
    from earmark.recognition.whisper.ctranslate_model import write_model

    write_model(_checkpoint(folder, target), target)


ONNX = Conversion("whisper", "onnx-3", _write_onnx)
CTRANSLATE = Conversion("whisper", "ctranslate2-3", _write_ctranslate)


def whisper_conversion() -> Conversion:
    return CTRANSLATE if _has_gpu() else ONNX


def load_whisper(source: str | Path) -> Whisper:
    name = name_of(source)
    if _has_gpu():
        folder = prepared(source, CTRANSLATE)
        try:
            recognizer = _open(name, folder, "cuda")
            recognizer.engine.encode(np.zeros(RATE, np.float32))  # CUDA's libraries load on first use
        except RuntimeError as error:
            log.warning("the GPU cannot be used, so the CPU is: %s", error)
        else:
            return recognizer
    return _open(name, prepared(source, ONNX), "cpu")


def _has_gpu() -> bool:
    if not shutil.which("nvidia-smi"):  # comes with the driver; spares other machines the import
        return False
    import ctranslate2

    return bool(ctranslate2.get_cuda_device_count())


def _open(name: str, folder: Path, device: str) -> Whisper:
    with opening(folder):
        vocabulary = Vocabulary(folder)
        if not is_converted(folder):
            return Whisper(name, vocabulary, OnnxEngine(folder, vocabulary))
        from earmark.recognition.whisper.ctranslate_engine import CTranslateEngine

        return Whisper(name, vocabulary, CTranslateEngine(folder, vocabulary, device))
