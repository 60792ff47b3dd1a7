"""whisper.cpp's JSON: segments (`-oj`), with tokens (`-ojf`), or a token a segment (`-ml 1`), in milliseconds."""

import re
from collections.abc import Iterable, Sequence
from math import inf

from earmark.formats.assembly import Utterance, assemble, from_tokens, said, token
from earmark.formats.documents import Document, one_document
from earmark.transcript import Transcript
from earmark.words.tags import TURN
from earmark.words.tokens import Token

# Its tokens are runs of bytes, so its files are not valid UTF-8, and would mislead a detector.
OPENING = re.compile(rb'\s*\{(?:\s*"systeminfo"|.*?"transcription"\s*:\s*\[)', re.S)
_SPECIAL = re.compile(r"\[_\w+\]|<\|\w+\|>| ?\[SPEAKER_TURN\]")
_LONGEST = 100  # characters, to which no word comes near
_SLACK = 0.1  # seconds by which a token may start before its segment
_CONTINUATION = re.compile("[\udc80-\udcbf]")  # the later bytes of a character, as surrogateescape keeps them


def claims(document: Document) -> bool:
    return isinstance(document.get("transcription"), list)


def read(documents: Sequence[Document], recording: str | None) -> Transcript:
    document = one_document(documents, recording)
    entries = document["transcription"]
    segments = [_token(entry) for entry in entries]
    for i, entry in enumerate(entries[:-1], 1):
        if entry.get("speaker_turn_next") or "[SPEAKER_TURN]" in entry["text"]:
            segments[i] = segments[i]._replace(text=f" {TURN} {segments[i].text.lstrip()}")
    lengths = [len(segment.text.split()) if segment.text.isascii() else len(segment.text) / 6 for segment in segments]
    if len(segments) > 2 and sum(length <= 1 for length in lengths) > 0.8 * len(segments):
        utterances = from_tokens(_whole_characters(segments))
    else:
        utterances = [_utterance(segment, entry) for segment, entry in zip(segments, entries, strict=True)]
    translated = (document.get("params") or {}).get("translate")
    return assemble(utterances, "en" if translated else (document.get("result") or {}).get("language"))


def _utterance(segment: Token, entry: Document) -> Utterance:
    tokens = _whole_characters(map(_token, entry.get("tokens") or ()))
    return said(_mended(segment.text), segment.start, segment.end, segment.speaker, _within(tokens, segment))


def _within(tokens: list[Token], segment: Token) -> list[Token]:
    """With `--vad`, a segment has its time in the recording, but its tokens have theirs in the speech alone."""
    first = next((each.start for each in tokens if each.text.strip()), None)
    if first is None or segment.start is None or first > segment.start - _SLACK:
        return tokens
    shift = segment.start - first

    def moved(time: float | None) -> float | None:
        return None if time is None else round(min(time + shift, segment.end or inf), 3)

    return [each._replace(start=moved(each.start), end=moved(each.end)) for each in tokens]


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
        if not each.text.isascii() and whole and _CONTINUATION.match(each.text) and len(whole[-1].text) < _LONGEST:
            whole[-1] = whole[-1]._replace(text=whole[-1].text + each.text, end=each.end)
        else:
            whole.append(each)
    return [each if each.text.isascii() else each._replace(text=_mended(each.text)) for each in whole]


def _mended(text: str) -> str:
    return text.encode(errors="surrogateescape").decode(errors="replace")
