"""Podcasting 2.0's JSON transcript, whose segments are anything from single words to whole turns."""

from collections.abc import Sequence

from earmark.formats.assembly import assemble, from_tokens, said, token
from earmark.formats.documents import Document, one_document
from earmark.transcript import Transcript


def claims(document: Document) -> bool:
    segments = document.get("segments")
    return isinstance(segments, list) and any(isinstance(each, dict) and "body" in each for each in segments[:1])


def read(documents: Sequence[Document], recording: str | None) -> Transcript:
    segments = one_document(documents, recording)["segments"]
    tokens = [
        token(each["body"].strip(), each["startTime"], each.get("endTime"), each.get("speaker")) for each in segments
    ]
    if sum(" " in each.text or len(each.text) > 30 for each in tokens) < len(tokens) / 10:
        return assemble(from_tokens(tokens))
    utterances, speaker = [], None
    for each in tokens:
        speaker = each.speaker or speaker  # feeds name the speaker only where another begins
        utterances.append(said(each.text, each.start, each.end, speaker))
    return assemble(utterances)
