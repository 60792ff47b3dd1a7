"""Converted models in the user's cache: made once, whole or not at all, and made again when damaged."""

import hashlib
import json
import logging
import shutil
import zlib
from pathlib import Path
from typing import Literal

from earmark._base.files import cache_folder
from earmark.errors import EarmarkError, ModelError
from earmark.recognition.whisper.sources import folder_of, is_converted

FORMAT = 3  # part of the folder's name, so that releases with different formats can share one cache
Layout = Literal["onnx", "ctranslate2"]

log = logging.getLogger(__name__)


def name_of(source: str | Path) -> str:
    """A file name that stands for the model; a folder gets a new one when its files change."""
    if isinstance(source, str):
        return source.replace("/", "--")
    files = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in source.glob("*.*") if path.is_file()]
    return "folder-" + hashlib.sha256(repr((source, sorted(files))).encode()).hexdigest()[:16]


def prepared(source: str | Path, layout: Layout) -> Path:
    """A folder that an engine can load: the model's own if it is converted already, else one in the cache."""
    target = cache_folder() / "whisper" / f"{name_of(source)}.{layout}-{FORMAT}"
    if _is_sound(target):
        return target
    folder = folder_of(source)
    if is_converted(folder):
        return folder
    from filelock import FileLock

    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{target}.lock"):
            if not _is_sound(target):  # another process may have made it during the wait
                _convert(source, folder, layout, target)
    except OSError as error:
        cause = error.strerror or error
        raise ModelError(f"cannot convert {source} into {target.parent} ({cause}): set EARMARK_CACHE") from error
    return target


def _convert(source: str | Path, folder: Path, layout: Layout, target: Path) -> None:
    from safetensors import SafetensorError
    from tokenizers import Tokenizer

    if target.exists():
        log.warning("the converted copy of %s is damaged: converting it again", source)
        shutil.rmtree(target)
    part = Path(f"{target}.part")
    shutil.rmtree(part, ignore_errors=True)  # left by a process that was killed
    part.mkdir()
    try:
        shutil.copyfile(folder / "tokenizer.json", part / "tokenizer.json")
        Tokenizer.from_buffer((part / "tokenizer.json").read_bytes())
        _write(folder, layout, part)
        (part / "checksums.json").write_text(json.dumps(_checksums(part)))
        part.rename(target)
    except EarmarkError:
        raise
    except (SafetensorError, KeyError, ValueError) as error:
        cure = f"run `hf download --force-download {source}`" if isinstance(source, str) else "copy it again"
        raise ModelError(f"the model {source} is damaged ({error}): {cure}") from error
    finally:
        shutil.rmtree(part, ignore_errors=True)


def _write(folder: Path, layout: Layout, part: Path) -> None:
    from earmark._base.onnx_graph import Graph
    from earmark.recognition.whisper.checkpoint import Checkpoint
    from earmark.recognition.whisper.ctranslate_model import write_model
    from earmark.recognition.whisper.onnx_decoder import write_decoder
    from earmark.recognition.whisper.onnx_encoder import write_encoder

    model = Checkpoint(folder)
    (part / "config.json").write_text(json.dumps({"suppress_ids": model.suppressed}))
    if layout == "ctranslate2":
        write_model(model, part)
    else:
        write_encoder(Graph(part / "encoder.onnx"), model)
        write_decoder(Graph(part / "decoder.onnx"), model)


def _checksums(folder: Path) -> dict[str, int]:
    sums = {}
    for path in folder.glob("[!.]*"):
        if path.name != "checksums.json":
            sums[path.name] = 0
            with path.open("rb") as file:
                while block := file.read(1 << 18):
                    sums[path.name] = zlib.crc32(block, sums[path.name])
    return sums


def _is_sound(folder: Path) -> bool:
    try:
        return bool(json.loads((folder / "checksums.json").read_bytes()) == _checksums(folder))
    except (OSError, ValueError):
        return False
