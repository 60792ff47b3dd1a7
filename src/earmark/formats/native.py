"""earmark's own JSON: Whisper's layout with a version, and all that is needed to read the same transcript back."""

import json
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any

from earmark.errors import InputError
from earmark.formats.asr.whisper import read_segment
from earmark.formats.assembly import Utterance, assemble, label
from earmark.formats.captions.stored import Settings, layout_object, read_layout, read_settings, sheet_object
from earmark.formats.clock import LATEST, read_time
from earmark.formats.documents import Document, one_document
from earmark.languages.tokens import split_signs
from earmark.transcript import Heard, Picture, Segment, Span, Transcript, Word, join_words

VERSION = 1


def write(transcript: Transcript) -> str:
    """One segment a line."""
    encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=float).encode  # takes numpy's floats
    head = {
        "earmark": VERSION,
        "language": transcript.language,
        "audio": transcript.lasting_audio and str(transcript.lasting_audio),
        "jingles": [jingle._asdict() for jingle in transcript.jingles] or None,
        "track": transcript.track,
        "doubts": [doubt._asdict() for doubt in transcript.doubts] or None,
        "marks_by": transcript.marks_by,
        "picture": transcript.picture and transcript.picture._asdict(),
        "subtitles": sheet_object(transcript.words),
        "text": transcript.text,
    }
    opening = encode({key: value for key, value in head.items() if value is not None})[:-1]
    rows = [f"\n{encode(segment_object(transcript.words, each, i))}" for i, each in enumerate(transcript.segments)]
    return f'{opening}, "segments": [{",".join(rows)}\n]}}\n'


def segment_object(words: Sequence[Word], segment: Segment, id: int) -> Document:
    """`words[segment.first : segment.stop]` in Whisper's layout. Keys without a value are left out."""
    own = words[segment.first : segment.stop]
    entries = {
        "id": id,
        "start": segment.start,
        "end": segment.end,
        "speaker": own[0].speaker if own else None,
        "question": segment.question,
        "language": own[0].language if own else None,
        "text": join_words(own),
        "words": [_word_object(word) for word in own],
    }
    return {key: value for key, value in entries.items() if value is not None}


def _word_object(word: Word) -> Document:
    written = word.written
    entry: Document = {"word": " " + written if word.space else written}
    if word.start is not None:
        entry["start"], entry["end"] = word.start, word.end
    if word.speaker is not None:
        entry["speaker"] = word.speaker
    if word.confidence is not None:
        entry["probability"] = word.confidence
    if word.boundary is not None:
        entry["boundary"] = word.boundary
    if word.estimated:
        entry["estimated"] = True
    if word.suspect:
        entry["suspect"] = True
    if word.phones:
        entry["phones"] = [phone._asdict() for phone in word.phones]
    if word.shown is not None:
        entry["shown"] = word.shown
    if word.absorbed:
        entry["absorbed"] = True
    if word.tag is not None:
        entry["tag"] = word.tag
    if word.language is not None:
        entry["language"] = word.language
    if word.layout is not None:
        entry["layout"] = layout_object(word.layout)
    if word.heard is not None:
        entry["heard"] = {name: value for name, value in word.heard._asdict().items() if value}
    if split_signs(written) != (word.lead, word.text, word.mark):
        entry["parts"] = [word.lead, word.text, word.mark]
    return entry


def claims(document: Document) -> bool:
    return "earmark" in document


def read(documents: Sequence[Document], recording: str | None) -> Transcript:
    document = one_document(documents, recording)
    if float(document["earmark"]) > VERSION:
        raise InputError(f"is in format {document['earmark']}, and this earmark reads up to {VERSION}; upgrade earmark")
    if "sentences" in document and "segments" not in document:
        raise InputError("is a summary, not a transcript; give the transcript that it was made from")
    segments = document["segments"]
    settings = read_settings(document.get("subtitles"))
    utterances = [_utterance(segment, settings) for segment in segments]
    texts = [segment.get("text") or "" for segment in segments]
    stale = [i for i, text in enumerate(texts) if text and text != join_words(utterances[i].words)]
    # The text stands three times, so where a segment and its words differ, the whole text tells which was edited.
    if stale and "".join("".join(texts).split()) == "".join(str(document.get("text")).split()):
        stale = [i for i in stale if not utterances[i].words]
    for i in stale:
        utterances[i] = read_segment(segments[i])
    words = tuple(word for utterance in utterances for word in utterance.words)
    if stale or not _sound(words, utterances):
        transcript = assemble(utterances)
    else:
        stops = accumulate(len(utterance.words) for utterance in utterances)
        parts = (Segment(stop - len(u.words), stop, *u[1:]) for u, stop in zip(utterances, stops, strict=True))
        transcript = Transcript(words, tuple(parts))
    return replace(
        transcript,
        language=label(document.get("language")),
        audio=Path(document["audio"]) if document.get("audio") else None,
        doubts=_spans(document.get("doubts") or ()),
        track=_track(document.get("track")),
        picture=_picture(document["picture"]) if document.get("picture") else None,
        marks_by=label(document.get("marks_by")),
        jingles=_spans(document.get("jingles") or ()),
    )


def _sound(words: Sequence[Word], utterances: Sequence[Utterance]) -> bool:
    """Whether the times are as earmark leaves them: on every word, or nowhere."""
    if all(word.start is not None and word.end is not None and word.start <= word.end for word in words):
        return True
    return all(w.start is None and w.end is None for w in words) and all(u.start is None for u in utterances)


def _utterance(segment: Document, settings: Settings) -> Utterance:
    words = [_word(entry, settings) for entry in segment.get("words") or () if entry["word"].strip()]
    return Utterance(words, _time(segment.get("start")), _time(segment.get("end")), label(segment.get("question")))


def _word(entry: Document, settings: Settings) -> Word:
    get = entry.get
    written = entry["word"].strip()
    lead, text, mark = split_signs(written)
    if "parts" in entry and "".join(entry["parts"]) == written:
        lead, text, mark = entry["parts"]
    if not text:
        lead, text, mark = "", written, ""
    confidence, boundary = get("probability"), get("boundary")
    return Word(
        text,
        mark,
        _time(get("start")),
        _time(get("end")),
        label(get("speaker")),
        None if confidence is None else float(confidence),
        lead,
        entry["word"][0] == " ",
        bool(get("estimated")),
        None if boundary is None else float(boundary),
        bool(get("suspect")),
        _spans(entry["phones"]) if "phones" in entry else (),
        _heard(entry["heard"]) if "heard" in entry else None,
        str(entry["shown"]) if get("shown") is not None else None,
        label(get("tag")),
        label(get("language")),
        bool(get("absorbed")),
        read_layout(entry["layout"], settings) if "layout" in entry else None,
    )


def _picture(entry: Document) -> Picture:
    frame_rate = float(entry["frame_rate"])
    if not 1 <= frame_rate <= 1000:
        raise ValueError(f"{frame_rate} is no frame rate")
    return Picture(frame_rate, tuple(sorted(map(read_time, entry.get("cuts", ())))))


def _track(value: Any) -> int | str | None:
    return value if value in (None, "all") else int(value)


def _heard(entry: Document) -> Heard:
    probabilities = tuple(float(value) for value in entry.get("probabilities", ()))
    return Heard(str(entry.get("mark", "")), probabilities, bool(entry.get("edge")))


def _time(value: Any) -> Any:
    """Not rounded, so that what was written comes back."""
    return value if value is None or (type(value) is float and 0 <= value < LATEST) else read_time(value)


def _spans(entries: Sequence[Document]) -> tuple[Span, ...]:
    return tuple(Span(float(_time(e["start"])), float(_time(e["end"])), str(e.get("label", ""))) for e in entries)
