"""IBM Watson: a response, an asynchronous job, or the messages of a stream. Speakers are listed apart, by time."""

from collections.abc import Sequence
from typing import Any

from earmark.formats.assembly import Utterance, assemble, from_tokens, said, token
from earmark.formats.documents import Document
from earmark.transcript import Transcript

_HESITATION = "%HESITATION"


def claims(document: Document) -> bool:
    results = document.get("results")
    first = results[0] if isinstance(results, list) and results and isinstance(results[0], dict) else {}
    return "result_index" in document or "result_index" in first or ("final" in first and "alternatives" in first)


def read(documents: Sequence[Document], recording: str | None) -> Transcript:
    responses = [response for document in documents for response in _responses(document)]
    speakers = {label["from"]: label["speaker"] for each in responses for label in each.get("speaker_labels") or ()}
    finals = [result for each in responses for result in each.get("results") or () if result.get("final", True)]
    return assemble([utterance for result in finals for utterance in _utterances(result["alternatives"][0], speakers)])


def _responses(document: Document) -> list[Document]:
    """A job holds responses where a response holds results."""
    results: list[Document] = document.get("results") or []
    return results if results and "alternatives" not in results[0] else [document]


def _utterances(best: Document, speakers: dict[float, Any]) -> list[Utterance]:
    rows = best.get("timestamps")
    if not rows:
        return [said(best["transcript"].replace(_HESITATION, ""))]
    confidences = [confidence for _, confidence in best.get("word_confidence") or ()] or [None] * len(rows)
    tokens = [
        token(word, start, end, speakers.get(start), confidence)
        for (word, start, end), confidence in zip(rows, confidences, strict=True)
        if word != _HESITATION
    ]
    return from_tokens(tokens, best["transcript"].replace(_HESITATION, ""))
