"""Soniox: a transcript, or the messages of a stream. Its tokens are pieces of words, timed in milliseconds."""

from collections import Counter
from collections.abc import Sequence

from earmark.formats.assembly import assemble, from_tokens, token
from earmark.formats.documents import Document, field, one_document
from earmark.transcript import Transcript
from earmark.words.tokens import Token, join_pieces

_SIGNALS = ("<end>", "<fin>")


def claims(document: Document) -> bool:
    entries = document.get("tokens")
    is_timed = isinstance(entries, list) and any(isinstance(each, dict) and "start_ms" in each for each in entries[:9])
    return is_timed or "final_audio_proc_ms" in document or "final_proc_time_ms" in document


def read(documents: Sequence[Document], recording: str | None) -> Transcript:
    if all("text" in each for each in documents):  # whole transcripts
        documents = [one_document(documents, recording)]
    entries = [entry for each in documents for entry in field(each, "tokens", "words") or () if _was_said(entry)]
    languages = Counter(entry["language"] for entry in entries if entry.get("language"))
    language = languages.most_common(1)[0][0] if languages else None
    return assemble(from_tokens(join_pieces([_token(entry) for entry in entries])), language)


def _was_said(entry: Document) -> bool:
    is_translation = entry.get("translation_status") == "translation"
    return bool(entry.get("is_final", True)) and not is_translation and entry["text"] not in _SIGNALS


def _token(entry: Document) -> Token:
    start, end = entry.get("start_ms"), entry.get("end_ms")
    if "duration_ms" in entry and end is None:  # the first API, whose protocol buffers leave out a zero
        start = start or 0
        end = start + entry["duration_ms"]
    return token(entry["text"], start, end, entry.get("speaker"), entry.get("confidence"), 1000)
