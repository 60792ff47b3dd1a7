"""ElevenLabs' Scribe, with one channel or several. Spaces and sounds are listed among the words."""

from collections.abc import Sequence
from math import exp

from earmark.formats.assembly import Utterance, assemble, from_tokens, token
from earmark.formats.documents import Document, field, one_document
from earmark.transcript import Transcript
from earmark.words.tokens import Token


def claims(document: Document) -> bool:
    channels = document.get("transcripts")
    first = channels[0] if isinstance(channels, list) and channels and isinstance(channels[0], dict) else document
    words = first.get("words")
    kinds = [word.get("type") for word in words[:9] if isinstance(word, dict)] if isinstance(words, list) else []
    return "spacing" in kinds or "audio_event" in kinds or ("word" in kinds and "language_probability" in first)


def read(documents: Sequence[Document], recording: str | None) -> Transcript:
    document = one_document(documents, recording)
    channels = document.get("transcripts") or [document]
    utterances = [utterance for channel in channels for utterance in _utterances(channel, len(channels) > 1)]
    return assemble(utterances, channels[0].get("language_code"))


def _utterances(channel: Document, several: bool) -> list[Utterance]:
    tokens = [_token(word) for word in channel["words"] if word.get("type") != "spacing"]
    return from_tokens(tokens, speaker=channel.get("channel_index") if several else None)


def _token(word: Document) -> Token:
    text = field(word, "text", "word")
    if word.get("type") == "audio_event":
        text = f"[{text.strip('()[]（） ')}]"
    probability = None if word.get("logprob") is None else exp(word["logprob"])
    return token(text, word.get("start"), word.get("end"), word.get("speaker_id"), probability)
