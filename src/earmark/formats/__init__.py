"""Transcripts and subtitles in other tools' formats: read by content, written by name."""

from earmark.formats.captions.cues import segment_cues
from earmark.formats.readers import is_subtitles, load_text, load_transcript, parse_transcript, read_cues, read_turns
from earmark.formats.sources import is_media
from earmark.formats.writers import (
    FORMATS,
    cue_header,
    format_name,
    format_of,
    render_cue,
    render_cues,
    render_transcript,
    save_transcript,
)

__all__ = [
    "FORMATS",
    "cue_header",
    "format_name",
    "format_of",
    "is_media",
    "is_subtitles",
    "load_text",
    "load_transcript",
    "parse_transcript",
    "read_cues",
    "read_turns",
    "render_cue",
    "render_cues",
    "render_transcript",
    "save_transcript",
    "segment_cues",
]
