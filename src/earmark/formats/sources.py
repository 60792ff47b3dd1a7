"""From a file to its text, within the limit on size."""

import re
from pathlib import Path

from earmark.errors import InputError
from earmark.formats.faults import naming

LARGEST = 512 << 20  # bytes
HEAD = 8192  # how much of a file tells its format
# These two write UTF-8, and whisper.cpp parts a character's bytes between tokens, which would mislead a detector.
_KNOWN_UTF8 = re.compile(rb'\s*\{(?:\s*"(?:earmark|systeminfo)"|.*?"transcription"\s*:\s*\[)', re.S)
# Colour codes in output that was saved from a terminal, and NULs that pad a field, plain or as JSON spells them.
_UNSEEN = re.compile(r"\x1b\[[\d;]*m|\x00|(?<!\\)\\u00(?:1[bB]\[[\d;]*m|00)")
_FENCE = re.compile(r"\s*```\w*\n(.*)\n```\s*", re.S)


def head(path: Path) -> bytes:
    """Nothing for a pipe, which a look would use up."""
    return b"" if path.exists() and not path.is_file() else read_bytes(path, HEAD)


def opening_lines(text: str) -> list[str]:
    """The first twenty lines that hold something, stripped."""
    lines = text[:HEAD].split("\n")
    whole = lines[:-1] if len(text) > HEAD and len(lines) > 1 else lines
    return [line for line in map(str.strip, whole) if line][:20]


def read_bytes(path: Path, size: int | None = None) -> bytes:
    try:
        stated = path.stat().st_size
        if size is None:
            with naming(str(path)):
                _check_size(stated)
        with path.open("rb") as file:
            return file.read(size or (-1 if path.is_file() else LARGEST + 1))  # a pipe may never end
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from error


def _check_size(size: int) -> None:
    if size > LARGEST:
        raise InputError(f"is over {LARGEST >> 20} MB, the limit for a transcript; split it")


def decode(data: bytes, errors: str = "surrogateescape") -> str:
    _check_size(len(data))
    return cleaned(data.decode("utf-8" if _KNOWN_UTF8.match(data[:HEAD]) else _encoding(data), errors))


def cleaned(text: str) -> str:
    """The text, with line feeds for line ends, and without what terminals, chats and old editors put around it."""
    _check_size(len(text))
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if any(sign in text for sign in ("\x1b", "\0")) or ("\\" in text and "\\u00" in text):
        text = _UNSEEN.sub("", text)
    # A byte order mark stands inside files that were joined, and DOS ends a file with Ctrl-Z.
    text = text.replace("\ufeff", "").removesuffix("\x1a")
    return fenced[1] if (fenced := _FENCE.fullmatch(text)) else text


def _encoding(data: bytes) -> str:
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(data, encoding_era=era, max_bytes=len(data) + 1, prefer_superset=True)
    if found["encoding"] is None:
        raise InputError(f"is binary ({found['mime_type']}), not a transcript; save it as text, subtitles or JSON")
    return found["encoding"]
