"""sherpa-onnx: a text, with its tokens and their starts in two lists. Some models give durations too."""

import json
import re
from collections.abc import Sequence
from typing import Any

from earmark.formats.asr.whisper import SPECIAL_TOKEN
from earmark.formats.assembly import Utterance, assemble, from_tokens, said, token
from earmark.formats.clock import read_time
from earmark.formats.documents import Document, one_document
from earmark.transcript import Transcript
from earmark.words.tokens import Token, join_pieces

OPENING = re.compile(rb'\s*\{"lang": "[^"]*", "emotion"')  # it too may part a character's bytes between tokens
_PARTIAL_CHARACTER = re.compile("<0x[0-9A-F]{2}>|[\udc80-\udcff]")
_GOES_ON = "@@"  # Paraformer's sign that a word is not complete


def claims(document: Document) -> bool:
    tokens = document.get("tokens")
    return "timestamps" in document and isinstance(tokens, list) and all(isinstance(each, str) for each in tokens)


def read(documents: Sequence[Document], recording: str | None) -> Transcript:
    """A stream repeats each numbered segment as it grows. Several results without numbers are several recordings."""
    if "segment" in documents[0]:
        results = list({each["segment"]: each for each in documents}.values())
    else:
        results = [one_document(documents, recording)]
    language = str(results[0].get("lang") or "").strip("<|>")
    return assemble([utterance for result in results for utterance in _utterances(result)], language)


def _utterances(result: Document) -> list[Utterance]:
    text = SPECIAL_TOKEN.sub("", result["text"])
    starts = _numbers(result["timestamps"])
    if not starts and result.get("segment_texts"):
        rows = zip(result["segment_texts"], result["segment_timestamps"], result["segment_durations"], strict=True)
        return [said(words, read_time(start), read_time(start + length)) for words, start, length in rows]
    if not starts:
        return [said(text)] if text.strip() else []
    origin = result.get("start_time") or 0  # of a stream's segment
    lengths = result.get("durations") or [None] * len(starts)
    tokens = []
    for piece, start, length in zip(result["tokens"], starts, lengths, strict=True):
        written = _PARTIAL_CHARACTER.sub("", SPECIAL_TOKEN.sub("", piece)).replace("▁", " ")
        tokens.append(token(written, origin + start, origin + start + length if length else None))
    return from_tokens(_words(tokens), text)


def _numbers(value: Any) -> Any:
    """Early releases wrote the list as text."""
    return json.loads(value) if isinstance(value, str) else value


def _words(tokens: list[Token]) -> Sequence[Token]:
    if any(each.text.startswith(" ") for each in tokens):
        return join_pieces(tokens)
    pieces = []
    for each in tokens:
        text = each.text.removesuffix(_GOES_ON)
        pieces.append(each._replace(text=text if text != each.text else f"{text} "))
    return join_pieces(pieces)
