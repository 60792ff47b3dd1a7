"""Azure Speech: batch and fast transcription, and the SDK's results. Times are ticks of 100 ns, or milliseconds."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from earmark.formats.assembly import Utterance, assemble, said, token
from earmark.formats.clock import optional_time
from earmark.formats.documents import Document, field, one_document
from earmark.transcript import Transcript

_WHOLE = ("recognizedPhrases", "RecognizedPhrases", "combinedPhrases", "AudioFileResults")
_DURATION = re.compile(r"PT(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
_TICKS = 10_000_000


def claims(document: Document) -> bool:
    return any(key in document for key in (*_WHOLE, "NBest", "nBest", "DisplayText", "RecognitionStatus"))


def read(documents: Sequence[Document], recording: str | None) -> Transcript:
    # The preview of fast transcription has milliseconds under the keys that hold ticks elsewhere.
    unit = 1000 if "combinedPhrases" in documents[0] else _TICKS
    if any(key in documents[0] for key in _WHOLE):
        document = _lower(one_document(documents, recording))
        files = document.get("audiofileresults")
        documents = files[0]["SegmentResults"] if files else field(document, "recognizedphrases", "phrases") or []
    phrases = [_lower(phrase) for phrase in documents]
    several = len({field(phrase, "channel", "channelnumber") for phrase in phrases}) > 1
    utterances = [_utterance(phrase, several, unit) for phrase in phrases]
    language = next((phrase["locale"] for phrase in phrases if phrase.get("locale")), None)
    return assemble([utterance for utterance in utterances if utterance.words], language)


def _lower(document: Document) -> Document:
    """The service writes `nBest` and the SDK `NBest`."""
    return {key.lower(): value for key, value in document.items()}


def _utterance(phrase: Document, several_channels: bool, unit: int) -> Utterance:
    best = _lower(phrase["nbest"][0]) if phrase.get("nbest") else phrase
    text = best.get("display") or field(phrase, "displaytext", "text") or best.get("lexical") or ""
    speaker = field(phrase, "speaker", "speakerid")
    if speaker in (None, "Unknown", "Unidentified"):
        speaker = field(phrase, "channel", "channelnumber") if several_channels else None
    words = best.get("displaywords") or best.get("words") or []
    start, end = (None, None) if words else next(_times([phrase], unit))
    texts = _key(words, "displaytext", "word", "text")
    confidence = _key(words, "confidence")
    pairs = zip(words, _times(words, unit), strict=True)
    tokens = [token(word[texts], *times, speaker, word.get(confidence) or None) for word, times in pairs]
    return said(text, start, end, speaker, tokens)


def _key(items: Sequence[Document], *names: str) -> str:
    """How these items spell the first of the names that they have."""
    spellings = {key.lower(): key for item in items[:1] for key in item}
    return next((spellings[name] for name in names if name in spellings), names[0])


def _times(items: Sequence[Document], unit: int) -> Iterator[tuple[float | None, float | None]]:
    offset, duration = (_key(items, f"{n}inticks", f"{n}milliseconds", n) for n in ("offset", "duration"))
    per_second = 1000 if offset.lower().endswith("milliseconds") else unit
    for item in items:
        start, length = _seconds(item.get(offset), per_second), _seconds(item.get(duration), per_second)
        yield start, None if start is None or length is None else round((start + length) * 1000) / 1000


def _seconds(value: Any, per_second: int) -> float | None:
    if type(value) is str and (found := _DURATION.fullmatch(value)):
        value, per_second = ":".join(found.groups("0")), 1
    return optional_time(value, per_second)
