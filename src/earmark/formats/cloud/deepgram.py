"""Deepgram: a recording's response, with one channel or several, and the messages of a stream."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from earmark.formats.assembly import Utterance, assemble, from_tokens, said, token
from earmark.formats.documents import Document, one_document
from earmark.transcript import Transcript


def claims(document: Document) -> bool:
    results, channel = document.get("results"), document.get("channel")
    if isinstance(results, dict):
        return "channels" in results or "utterances" in results
    return isinstance(channel, dict) and "alternatives" in channel


def read(documents: Sequence[Document], recording: str | None) -> Transcript:
    if not any("results" in document for document in documents):
        finals = [each for each in documents if isinstance(each.get("channel"), dict) and each.get("is_final", True)]
        return assemble([u for each in finals for u in _utterances(each["channel"]["alternatives"][0], _side(each))])
    results = one_document(documents, recording)["results"]
    channels = results.get("channels") or []
    if not channels:
        return assemble([u for each in results.get("utterances") or () for u in _utterances(each, None)])
    heard = (_utterances(each["alternatives"][0], i if len(channels) > 1 else None) for i, each in enumerate(channels))
    return assemble(chain.from_iterable(heard), channels[0].get("detected_language"))


def _side(message: Document) -> Any:
    channel, count = (message.get("channel_index") or (0, 1))[:2]
    return channel if count > 1 else None


def _utterances(best: Document, channel: Any) -> list[Utterance]:
    def speaker(word: Document) -> Any:
        own = word.get("speaker")  # counted afresh in each channel
        if channel is None:
            return own
        return f"{channel}.{own}" if own else channel

    tokens = [
        token(
            word.get("punctuated_word") or word["word"],
            word["start"],
            word["end"],
            speaker(word),
            word.get("confidence"),
        )
        for word in best.get("words") or ()
    ]
    if tokens or not best.get("transcript"):
        return from_tokens(tokens)
    return [said(best["transcript"], speaker=channel)]
