"""AssemblyAI: a transcript, its sentences or paragraphs, its bare words, and streams. Times are milliseconds."""

from collections.abc import Sequence

from earmark.errors import InputError
from earmark.formats.assembly import Utterance, assemble, from_tokens, said, token
from earmark.formats.clock import optional_time
from earmark.formats.documents import Document, field, one_document
from earmark.transcript import Transcript
from earmark.words.tokens import Token

_PARTS = ("utterances", "sentences", "paragraphs")


def claims(document: Document) -> bool:
    if any(key in document for key in ("audio_url", "acoustic_model", "end_of_turn", "audio_start")):
        return True
    # Without its header, only whole milliseconds tell it from Whisper's layout: no word lasts ten seconds.
    word = document
    for keys in (_PARTS, ("words",)):
        if isinstance(entries := field(word, *keys), list) and entries and isinstance(entries[0], dict):
            word = entries[0]
    start, end = word.get("start"), word.get("end")
    return "text" in word and "confidence" in word and type(start) is int and type(end) is int and end - start >= 10


def read(documents: Sequence[Document], recording: str | None) -> Transcript:
    if any("end_of_turn" in each or "audio_start" in each for each in documents):
        return assemble([said(field(m, "transcript", "text") or "", tokens=_tokens(m)) for m in _finals(documents)])
    if "start" in documents[0]:
        documents = [{"utterances" if "words" in documents[0] else "words": documents}]
    document = one_document(documents, recording)
    if document.get("status", "completed") != "completed":
        raise InputError(f"holds no transcript: AssemblyAI says {document.get('error') or document['status']!r:.120}")
    if parts := field(document, *_PARTS):
        utterances = [utterance for part in parts for utterance in _utterances(part)]
    else:
        utterances = _utterances(document)
    return assemble(utterances, document.get("language_code"))


def _finals(messages: Sequence[Document]) -> list[Document]:
    """A finished turn may come twice, the second time with marks."""
    finals = [each for each in messages if each.get("end_of_turn") or each.get("message_type") == "FinalTranscript"]
    return list({each.get("turn_order", i): each for i, each in enumerate(finals)}.values())


def _tokens(part: Document) -> list[Token]:
    words = part.get("words") or ()
    return [token(w["text"], w["start"], w["end"], w.get("speaker"), w.get("confidence"), 1000) for w in words]


def _utterances(part: Document) -> list[Utterance]:
    if part.get("words") or not part.get("text"):
        return from_tokens(_tokens(part), "", part.get("speaker"))
    start, end = (optional_time(part.get(key), 1000) for key in ("start", "end"))
    return [said(part["text"], start, end, part.get("speaker"))]
