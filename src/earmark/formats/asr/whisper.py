"""Whisper's JSON and its dialects: faster-whisper, WhisperX, whisper-timestamped, the OpenAI API, Hugging Face."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

from earmark.formats.assembly import Utterance, assemble, from_tokens, label, said, token
from earmark.formats.clock import optional_time, read_time
from earmark.formats.documents import Document, field, one_document
from earmark.transcript import Transcript
from earmark.words.hallucinations import heard_in_silence
from earmark.words.repair import Token

_LISTS = ("segments", "chunks", "words", "word_segments")
_TEXTS = ("text", "word", "content")


def claims(document: Document) -> bool:
    return any(isinstance(document.get(key), list) for key in _LISTS) or isinstance(field(document, *_TEXTS[:2]), str)


def read(documents: Sequence[Document], recording: str | None) -> Transcript:
    if any("segments" in each or "chunks" in each or "word_segments" in each for each in documents):
        document = one_document(documents, recording)
    elif len(documents) == 1 and "word" not in documents[0] and "start" not in documents[0]:
        document = documents[0]
    else:  # a bare list of segments or of words
        document = {"words" if "word" in documents[0] else "segments": documents}
    return assemble(_utterances(document), field(document, "language", "language_code"))


def _utterances(document: Document) -> list[Utterance]:
    turns = document.get("speakers")  # insanely-fast-whisper repeats its chunks here, with speakers
    diarized = isinstance(turns, list) and turns and isinstance(turns[0], dict) and "timestamp" in turns[0]
    segments: Any = turns if diarized else document.get("segments") or document.get("chunks") or []
    words = document.get("words") or document.get("word_segments") or []
    if "chunks" in document and len(segments) > 1 and all(len(each["text"].split()) < 2 for each in segments):
        segments, words = [], segments
    if not segments:
        return from_tokens([word_token(word) for word in words], document.get("text") or "")
    if words and not any(segment.get("words") for segment in segments):
        segments = _with_words(segments, words)
    return [read_segment(segment) for segment in segments]


def _with_words(segments: Sequence[Document], words: Sequence[Document]) -> list[Document]:
    """The OpenAI API lists words beside the segments: each goes to the segment that holds its middle."""
    starts = [read_time(segment["start"]) for segment in segments]
    shares: list[list[Document]] = [[] for _ in segments]
    place = 0
    for word in words:
        start, end = _times(word)
        if start is not None and end is not None:
            place = max(place, bisect_right(starts, (float(start) + float(end)) / 2) - 1)
        shares[place].append(word)
    return [{**segment, "words": share} for segment, share in zip(segments, shares, strict=True)]


def _times(item: Document) -> tuple[Any, Any]:
    if "end" in item:
        return item.get("start"), item["end"]
    if isinstance(item.get("timestamp"), list):
        return item["timestamp"][0], item["timestamp"][1]
    start, end = field(item, "start", "start_time", "startTime"), field(item, "end_time", "endTime")
    if start is not None and item.get("duration") is not None:
        end = read_time(start) + read_time(item["duration"])
    return start, end


def word_token(word: Any) -> Token:
    if isinstance(word, str):
        return Token(word)
    if isinstance(word, list):  # a row, or faster-whisper's named tuple dumped as it is
        return token(*word[:4]) if isinstance(word[0], str) else token(word[2], word[0], word[1], None, word[3])
    text = word["word"] if "word" in word else word["text"]
    if text == "[*]" or word.get("type") == "spacing":  # whisper-timestamped's sign of a hesitation; ElevenLabs
        return Token("")
    confidence = word.get("probability", word.get("score", word.get("confidence", word.get("conf"))))
    start, end = (word.get("start"), word["end"]) if "end" in word else _times(word)
    speaker = word["speaker"] if "speaker" in word else word.get("speaker_id")
    return token(text, start, end, speaker, confidence)


def read_segment(segment: Document) -> Utterance:
    if not any(key in segment for key in (*_TEXTS, "words")):
        raise KeyError("text")
    start, end = map(optional_time, _times(segment))
    text = token(field(segment, *_TEXTS), None, None).text
    words = segment.get("words") or []
    if not isinstance(words, list):
        raise TypeError("a segment's words are not a list")
    utterance = said(text, start, end, segment.get("speaker"), [word_token(word) for word in words])
    if (no_speech := segment.get("no_speech_prob")) is not None:
        log_probability = segment.get("avg_logprob")
        seconds = end - start if start is not None and end is not None else 0
        if heard_in_silence(
            float(no_speech), log_probability and float(log_probability), len(utterance.words), seconds
        ):
            utterance.words[:] = [word._replace(suspect=True) for word in utterance.words]
    return utterance._replace(question=label(segment.get("question")))
