"""From a file to its text, within the limit on size."""

import logging
import re
from pathlib import Path

from earmark.errors import InputError
from earmark.formats.faults import naming

log = logging.getLogger(__name__)
LARGEST = 512 << 20  # bytes
HEAD = 8192  # how much of a file tells its format
_SOUND_LETTER = re.compile("[^\x00-\x7f\ufffd]")  # beyond ASCII
_UNSEEN = re.compile(r"\x1b\[[\d;]*m|\x00")  # colour codes from a terminal, and NULs that pad a field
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
                check_size(stated)
        with path.open("rb") as file:
            return file.read(size or (-1 if path.is_file() else LARGEST + 1))  # a pipe may never end
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from error


def check_size(size: int) -> None:
    if size > LARGEST:
        raise InputError(f"is over {LARGEST >> 20} MB, the limit for a transcript; split it")


def decode(data: bytes, name: str | None = None) -> str:
    """The text, in the encoding that chardet finds. Given a `name`, one that had to be guessed gets a notice."""
    import chardet

    check_size(len(data))
    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(data, encoding_era=era, max_bytes=len(data) + 1, prefer_superset=True)
    encoding = found["encoding"]
    if encoding is None:
        raise InputError(f"is binary ({found['mime_type']}), not a transcript; save it as text, subtitles or JSON")
    if not encoding.lower().startswith("utf"):
        _check_guess(data, encoding, name)
    return cleaned(data.decode(encoding, "replace"))


def _check_guess(data: bytes, encoding: str, name: str | None) -> None:
    """One bad byte makes chardet rule UTF-8 out. A file is refused if its guess would spoil as much as it mends."""
    try:
        data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        place = f"line {line}" if b"\n" in data.rstrip() else f"byte {error.start + 1}"
        as_utf8 = data.decode(errors="replace")
        if len(_SOUND_LETTER.findall(as_utf8)) >= as_utf8.count("\ufffd"):
            raise InputError(f"has a damaged character at {place}; mend it, or save the file as UTF-8") from None
        if name:
            log.warning("%s is not UTF-8 at %s, so all of it is read as %s", name, place, encoding)


def cleaned(text: str) -> str:
    """The text, with line feeds for line ends, and without what terminals, chats and old editors put around it."""
    check_size(len(text))
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if "\x1b" in text or "\0" in text:
        text = _UNSEEN.sub("", text)
    # A byte order mark stands inside files that were joined, and DOS ends a file with Ctrl-Z.
    text = text.replace("\ufeff", "").removesuffix("\x1a")
    return fenced[1] if (fenced := _FENCE.fullmatch(text)) else text
