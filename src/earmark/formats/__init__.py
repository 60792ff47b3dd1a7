"""Transcripts and subtitles in other tools' formats: read by content, written by name."""

from earmark.formats.captions.display import segment_cues
from earmark.formats.memory import Data, read_data
from earmark.formats.readers import (
    is_media,
    is_subtitles,
    load_text,
    load_transcript,
    parse_text,
    parse_transcript,
    read_cues,
    read_turns,
)
from earmark.formats.text.docx import Heading, Outline, Passage
from earmark.formats.writers import (
    FORMATS,
    convert_subtitles,
    cue_header,
    encode_cues,
    encode_transcript,
    format_name,
    format_of,
    is_binary,
    render_cue,
    render_cues,
    render_transcript,
    save_transcript,
)

__all__ = [
    "FORMATS",
    "Data",
    "Heading",
    "Outline",
    "Passage",
    "convert_subtitles",
    "cue_header",
    "encode_cues",
    "encode_transcript",
    "format_name",
    "format_of",
    "is_binary",
    "is_media",
    "is_subtitles",
    "load_text",
    "load_transcript",
    "parse_text",
    "parse_transcript",
    "read_cues",
    "read_data",
    "read_turns",
    "render_cue",
    "render_cues",
    "render_transcript",
    "save_transcript",
    "segment_cues",
]
