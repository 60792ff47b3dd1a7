"""Speechmatics: format 1, format 2, and the messages of a real-time session."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import chain

from earmark.formats.assembly import assemble, from_tokens, token
from earmark.formats.clock import read_time
from earmark.formats.documents import Document, one_document
from earmark.transcript import Transcript
from earmark.words.tokens import Token


def claims(document: Document) -> bool:
    results = document.get("results")
    if isinstance(results, list) and results and isinstance(results[0], dict):
        return "start_time" in results[0] and "alternatives" in results[0]
    return ("job" in document and ("words" in document or results == [])) or document.get("message") == "AddTranscript"


def read(documents: Sequence[Document], recording: str | None) -> Transcript:
    if any("message" in document for document in documents):
        results = [item for each in documents if each.get("message") == "AddTranscript" for item in each["results"]]
    elif "words" in (document := one_document(documents, recording)):
        return assemble(from_tokens(_first_format(document)), document["job"].get("lang"))
    else:
        results = document["results"]
    channels: dict[str | None, list[Token]] = {}
    language = None
    for item in results:
        if item.get("alternatives"):  # a "speaker_change" has none
            best = item["alternatives"][0]
            language = language or best.get("language")
            speaker = None if best.get("speaker") == "UU" else best.get("speaker")
            heard = token(best["content"], item["start_time"], item["end_time"], speaker, best.get("confidence"))
            channels.setdefault(item.get("channel"), []).append(heard)
    return assemble(chain.from_iterable(from_tokens(tokens, "", name) for name, tokens in channels.items()), language)


def _first_format(document: Document) -> list[Token]:
    turns = sorted((read_time(turn["time"]), turn["name"]) for turn in document.get("speakers") or ())
    starts = [start for start, _ in turns]
    tokens = []
    for word in document["words"]:
        start = read_time(word["time"])
        speaker = turns[max(bisect_right(starts, start) - 1, 0)][1] if turns else None
        tokens.append(token(word["name"], start, start + float(word["duration"]), speaker, word.get("confidence")))
    return tokens
