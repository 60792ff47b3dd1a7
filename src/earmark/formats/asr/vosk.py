"""Vosk's results, one after another or in a list. Partial results are guesses, and are passed over."""

from collections.abc import Sequence
from typing import Any

from earmark.errors import InputError
from earmark.formats.asr.whisper import read_segment, word_token
from earmark.formats.assembly import Utterance, assemble, said
from earmark.formats.documents import Document
from earmark.formats.faults import reading
from earmark.transcript import Transcript, Word


def claims(document: Document) -> bool:
    best = _best(document)
    return "partial" in document or (isinstance(best.get("result"), list) and ("text" in best or len(best) == 1))


def read(documents: Sequence[Document], recording: str | None) -> Transcript:
    return assemble([utterance for utterance in map(_utterance, documents) if utterance.words])


def stream_words(document: Any) -> list[Word]:
    """The final words in one object of a live stream: Vosk's result, or a word or segment in Whisper's layout."""
    if not isinstance(document, dict) or not any(
        key in document for key in ("partial", "result", "alternatives", "text", "word", "words")
    ):
        raise InputError('each object in a stream of words needs "word", "text", "words", "result" or "partial"')
    try:
        with reading("JSON"):
            words = list(assemble([_utterance(document)]).words)
            "".join([word.written + (word.speaker or "") for word in words]).encode()
            return words
    except InputError as error:
        raise InputError(f"a line of the stream {error}") from error


def _best(document: Document) -> Document:
    choices = document.get("alternatives")
    return choices[0] if isinstance(choices, list) and choices and isinstance(choices[0], dict) else document


def _utterance(document: Document) -> Utterance:
    best = _best(document)
    if "partial" in best:
        return Utterance([])
    if best.get("result") or "word" in best:
        tokens = [word_token(word) for word in best.get("result") or [best]]
        return said("", speaker=best.get("speaker"), tokens=tokens)
    return read_segment({"text": "", **best})
