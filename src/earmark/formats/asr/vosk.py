"""Vosk's results, one after another or in a list. Partial results are guesses, and are passed over."""

from collections.abc import Sequence

from earmark.formats.asr.whisper import read_segment, word_token
from earmark.formats.assembly import Utterance, assemble, said
from earmark.formats.documents import Document
from earmark.transcript import Transcript


def claims(document: Document) -> bool:
    best = _best(document)
    has_words = isinstance(best.get("result"), list) and ("text" in best or len(best) == 1)
    return "partial" in document or has_words or (best is not document and "text" in best)


def read(documents: Sequence[Document], recording: str | None) -> Transcript:
    return assemble([utterance for utterance in map(_utterance, documents) if utterance.words])


def _best(document: Document) -> Document:
    choices = document.get("alternatives")
    return choices[0] if isinstance(choices, list) and choices and isinstance(choices[0], dict) else document


def _utterance(document: Document) -> Utterance:
    best = _best(document)
    if "partial" in best:
        return Utterance([])
    if best.get("result"):
        return said("", speaker=best.get("speaker"), tokens=[word_token(word) for word in best["result"]])
    return read_segment({"text": "", **best})
