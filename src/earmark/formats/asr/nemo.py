"""NeMo's manifests: a line for each clip of a recording, with the recogniser's words if it was asked for times."""

from collections.abc import Sequence

from earmark.formats.assembly import Utterance, assemble, choose_recording, from_tokens, said, token
from earmark.formats.clock import optional_time
from earmark.formats.documents import Document, field
from earmark.transcript import Transcript
from earmark.words.tokens import Token


def claims(document: Document) -> bool:
    return "audio_filepath" in document and ("text" in document or "pred_text" in document)


def read(documents: Sequence[Document], recording: str | None) -> Transcript:
    recordings: dict[str, list[Document]] = {}
    for clip in documents:
        recordings.setdefault(str(clip["audio_filepath"]), []).append(clip)
    clips = choose_recording(recordings, recording)
    language = field(clips[0], "lang", "target_lang")
    return assemble([utterance for clip in clips for utterance in _utterances(clip)], language)


def _utterances(clip: Document) -> list[Utterance]:
    """`pred_text` is what was recognised, and `text` beside it the reference. Times count from the clip's start."""
    text = field(clip, "pred_text", "text") or ""
    offset, duration = optional_time(clip.get("offset")), optional_time(clip.get("duration"))
    speaker = clip.get("speaker")
    for unit in ("word", "segment"):
        if entries := clip.get(unit):
            return from_tokens([_token(entry, unit, offset or 0) for entry in entries], text, speaker)
    if duration is None:
        return [said(text, offset, None, speaker)]
    return [said(text, offset or 0.0, round((offset or 0) + duration, 3), speaker)]


def _token(entry: Document, unit: str, offset: float) -> Token:
    """`start_offset` and `end_offset` count frames of a length that the file does not give."""
    return token(entry[unit], offset + float(entry["start"]), offset + float(entry["end"]))
