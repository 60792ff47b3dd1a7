"""whisper.cpp's JSON: segments (`-oj`), with tokens (`-ojf`), or a token a segment (`-ml 1`), in milliseconds."""

import re
from collections.abc import Iterable, Sequence

from earmark.formats.assembly import assemble, from_tokens, said, token
from earmark.formats.documents import Document, one_document
from earmark.transcript import Transcript
from earmark.words.repair import Token

_SPECIAL = re.compile(r"\[_\w+\]|<\|\w+\|>| ?\[SPEAKER_TURN\]")
_CONTINUATION = re.compile("[\udc80-\udcbf]")  # the later bytes of a character, as surrogateescape keeps them


def claims(document: Document) -> bool:
    return isinstance(document.get("transcription"), list)


def read(documents: Sequence[Document], recording: str | None) -> Transcript:
    document = one_document(documents, recording)
    entries = document["transcription"]
    segments = [_token(entry) for entry in entries]
    lengths = [len(segment.text.split()) if segment.text.isascii() else len(segment.text) / 6 for segment in segments]
    if len(segments) > 2 and sum(length <= 1 for length in lengths) > 0.8 * len(segments):
        utterances = from_tokens(_whole_characters(segments))
    else:
        utterances = [
            said(_mended(text), start, end, speaker, _whole_characters(map(_token, entry.get("tokens") or ())))
            for entry, (text, start, end, speaker, _) in zip(entries, segments, strict=True)
        ]
    translated = (document.get("params") or {}).get("translate")
    return assemble(utterances, "en" if translated else (document.get("result") or {}).get("language"))


def _token(entry: Document) -> Token:
    text = entry["text"]
    if "[" in text or "<" in text:
        text = _SPECIAL.sub("", text)
    times = entry.get("offsets") or entry.get("timestamps") or {}
    speaker = None if entry.get("speaker") == "?" else entry.get("speaker")
    return token(text, times.get("from"), times.get("to"), speaker, entry.get("p"), 1000)


def _whole_characters(tokens: Iterable[Token]) -> list[Token]:
    """Tokens are runs of bytes, and one may end in the middle of a character."""
    whole: list[Token] = []
    for each in tokens:
        if not each.text.isascii() and whole and _CONTINUATION.match(each.text):
            whole[-1] = whole[-1]._replace(text=whole[-1].text + each.text, end=each.end)
        else:
            whole.append(each)
    return [each if each.text.isascii() else each._replace(text=_mended(each.text)) for each in whole]


def _mended(text: str) -> str:
    return text.encode(errors="surrogateescape").decode(errors="replace")
