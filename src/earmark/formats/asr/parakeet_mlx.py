"""parakeet-mlx: sentences of timed pieces of words."""

from collections.abc import Sequence

from earmark.formats.assembly import Utterance, assemble, said, token
from earmark.formats.clock import optional_time
from earmark.formats.documents import Document, one_document
from earmark.transcript import Transcript
from earmark.words.tokens import join_pieces


def claims(document: Document) -> bool:
    sentences = document.get("sentences")
    return isinstance(sentences, list) and any(isinstance(each, dict) and "tokens" in each for each in sentences[:1])


def read(documents: Sequence[Document], recording: str | None) -> Transcript:
    return assemble([_utterance(sentence) for sentence in one_document(documents, recording)["sentences"]])


def _utterance(sentence: Document) -> Utterance:
    pieces = [token(t["text"], t["start"], t["end"], None, t.get("confidence")) for t in sentence["tokens"]]
    start, end = optional_time(sentence["start"]), optional_time(sentence["end"])
    return said(sentence["text"], start, end, tokens=join_pieces(pieces))
