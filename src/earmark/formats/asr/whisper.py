"""Whisper's JSON and its dialects: faster-whisper, WhisperX, whisper-timestamped, WhisperKit, OpenAI, Hugging Face."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from earmark.errors import InputError
from earmark.formats.assembly import Utterance, assemble, from_tokens, label, said, token
from earmark.formats.clock import optional_time, read_time
from earmark.formats.documents import Document, field, one_document, timing_key
from earmark.formats.units import units_per_second
from earmark.languages import spoken_language
from earmark.transcript import Transcript
from earmark.words.hallucinations import heard_in_silence
from earmark.words.tokens import Token

SPECIAL_TOKEN = re.compile(r"<\|[\w.]{1,40}\|>")
_SEGMENT_LISTS = ("segments", "chunks", "utterances", "sentences")
_WORD_LISTS = ("words", "word_segments")
_TEXTS = ("text", "word", "content")
_WINDOW = 30  # seconds
_WHISPERX_DEFAULT = "en"  # what it writes for every file, unless it was told the language


def claims(document: Document) -> bool:
    lists = (document.get(key) for key in ("segments", "chunks", *_WORD_LISTS))
    return any(isinstance(each, list) for each in lists) or isinstance(field(document, "text", "word"), str)


def read(documents: Sequence[Document], recording: str | None) -> Transcript:
    if len(documents) > 1 and all("timings" in each for each in documents):  # WhisperKit gives a result for each chunk
        document = {**documents[0], "segments": [segment for each in documents for segment in each["segments"]]}
    elif any("segments" in each or "chunks" in each or "word_segments" in each for each in documents):
        document = one_document(documents, recording)
    elif len(documents) == 1 and "word" not in documents[0] and _times(documents[0])[0] is None:
        document = documents[0]
    else:  # a bare list of segments or of words
        document = {"words" if "word" in documents[0] else "segments": documents}
    transcript = assemble(_utterances(document), field(document, "language", "language_code"))
    if transcript.words and not transcript.timed:
        _refuse_times(document)
    if transcript.language == _WHISPERX_DEFAULT and "text" not in document and transcript.words:
        return replace(transcript, language=spoken_language(transcript.words))
    return transcript


def _refuse_times(unread: Any) -> None:
    if key := timing_key(unread):
        raise InputError(f"has times under {key!r:.40}, in a layout that earmark does not know; save it as SRT or CTM")


def _utterances(document: Document) -> list[Utterance]:
    turns = document.get("speakers")  # insanely-fast-whisper repeats its chunks here, with speakers
    diarized = isinstance(turns, list) and turns and isinstance(turns[0], dict) and "timestamp" in turns[0]
    segments = turns if diarized else _first_list(document, _SEGMENT_LISTS)
    words = _first_list(document, _WORD_LISTS)
    if segments and "chunks" in document:
        segments = _on_one_clock(segments)
        if len(segments) > 1 and all(len(each["text"].split()) < 2 for each in segments):
            segments, words = [], segments
    per_second = _units(segments or words, by_word=not segments)
    if not segments:
        return from_tokens([word_token(word, per_second) for word in words], _text(document.get("text")))
    if words and not any(segment.get("words") for segment in segments):
        segments = _with_words(segments, words)
    if all(_times(word)[0] is None for word in segments[0].get("words") or () if isinstance(word, dict)):
        _refuse_times([value for value in segments[0].values() if isinstance(value, list) and _holds_objects(value)])
    return [read_segment(segment, per_second) for segment in segments]


def _first_list(document: Document, keys: Sequence[str]) -> Any:
    return next((document[key] for key in keys if document.get(key)), [])


def _holds_objects(values: list[Any]) -> bool:
    return bool(values) and isinstance(values[0], dict) and field(values[0], *_TEXTS, "token") is not None


def _units(entries: Sequence[Any], *, by_word: bool) -> int:
    """The layout has seconds, but scripts and services that borrow it often write whole milliseconds."""
    sample = [entry for entry in entries[:50] if isinstance(entry, dict)]
    times = [(*_times(entry), None) for entry in sample]
    if len(sample) < 2 or not all(type(start) is int for start, _, _ in times):
        return 1
    return units_per_second(times, [_text(field(entry, *_TEXTS)) for entry in sample], by_word=by_word) or 1


def _on_one_clock(chunks: Sequence[Document]) -> list[Document]:
    """Some releases of Hugging Face's pipeline start the clock again in each window, where the last one ended."""
    times = []
    for chunk in chunks:
        start, end = map(optional_time, _times(chunk))
        if start is None or start > _WINDOW or "timestamp" not in chunk:
            return list(chunks)
        times.append((start, end))
    shifted, origin, clock = [], 0.0, 0.0
    for chunk, (start, end) in zip(chunks, times, strict=True):
        if start < clock - _WINDOW / 3:
            origin += clock
        clock = end or start
        shifted.append({**chunk, "timestamp": [None if time is None else origin + time for time in (start, end)]})
    return shifted


def _with_words(segments: Sequence[Document], words: Sequence[Document]) -> list[Document]:
    """The OpenAI API lists words beside the segments: each goes to the segment that holds its middle."""
    starts = [read_time(_times(segment)[0]) for segment in segments]
    shares: list[list[Document]] = [[] for _ in segments]
    place = 0
    for word in words:
        start, end = _times(word)
        if start is not None and end is not None:
            place = max(place, bisect_right(starts, (float(start) + float(end)) / 2) - 1)
        shares[place].append(word)
    return [{**segment, "words": share} for segment, share in zip(segments, shares, strict=True)]


def _times(item: Document) -> tuple[Any, Any]:
    if "end" in item and "start" in item:
        return item["start"], item["end"]
    if isinstance(item.get("timestamp"), list) and not isinstance(item["timestamp"][0], list):
        return item["timestamp"][0], item["timestamp"][1]
    start, end = field(item, "start", "start_time", "startTime"), field(item, "end", "end_time", "endTime")
    if start is None and end is not None:
        _refuse_times({key: value for key, value in item.items() if not key.startswith("end")})
    if start is not None and end is None and item.get("duration") is not None:
        end = read_time(start) + read_time(item["duration"])
    return start, end


def _text(value: Any) -> str:
    """WhisperKit and SenseVoice leave the model's special tokens in it."""
    text = value if isinstance(value, str) else label(value) or ""
    return SPECIAL_TOKEN.sub("", text) if "<|" in text else text


def word_token(word: Any, per_second: int = 1) -> Token:
    if type(word) is not dict:
        return _row_token(word)
    text = word["word"] if "word" in word else word["text"]
    if text == "[*]":  # whisper-timestamped's sign of a hesitation
        return Token("")
    confidence = word.get("probability", word.get("score", word.get("confidence", word.get("conf"))))
    start, end = (word["start"], word["end"]) if "start" in word and "end" in word else _times(word)
    speaker = word["speaker"] if "speaker" in word else word.get("speaker_id")
    return token(text, start, end, speaker, confidence, per_second)


def _row_token(word: Any) -> Token:
    """A bare word, `[word, start, end, speaker]`, or faster-whisper's named tuple dumped as it is."""
    if isinstance(word, str):
        return Token(word)
    return token(*word[:4]) if isinstance(word[0], str) else token(word[2], word[0], word[1], None, word[3])


def read_segment(segment: Document, per_second: int = 1) -> Utterance:
    if not any(key in segment for key in (*_TEXTS, "words")):
        raise KeyError("text")
    start, end = (optional_time(time, per_second) for time in _times(segment))
    words = segment.get("words") or []
    if not isinstance(words, list):
        raise TypeError("a segment's words are not a list")
    speaker = field(segment, "speaker", "speaker_id")
    if isinstance(speaker, dict):  # ElevenLabs' exports
        speaker = field(speaker, "name", "id")
    tokens = [word_token(word, per_second) for word in words]
    utterance = said(_text(field(segment, *_TEXTS)), start, end, speaker, tokens)
    if _is_silence(segment, utterance):
        utterance.words[:] = [word._replace(suspect=True) for word in utterance.words]
    return utterance._replace(question=label(segment["question"])) if "question" in segment else utterance


def _is_silence(segment: Document, utterance: Utterance) -> bool:
    no_speech = field(segment, "no_speech_prob", "noSpeechProb")
    if no_speech is None:
        return False
    log_probability = field(segment, "avg_logprob", "avgLogprob")
    seconds = 0 if utterance.start is None or utterance.end is None else utterance.end - utterance.start
    return heard_in_silence(float(no_speech), log_probability and float(log_probability), len(utterance.words), seconds)
