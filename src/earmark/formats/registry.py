"""Every format that earmark reads or writes, in one table."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from earmark.formats import native
from earmark.formats.asr import funasr, nemo, nist, parakeet_mlx, sherpa, vosk, whisper, whisper_cpp
from earmark.formats.broadcast import scc, stl, timed_text
from earmark.formats.captions import ass, srt, ttml, vtt, youtube
from earmark.formats.captions.cues import Captions
from earmark.formats.captions.display import Look
from earmark.formats.cloud import (
    assemblyai,
    aws,
    azure,
    deepgram,
    elevenlabs,
    gladia,
    google,
    rev,
    soniox,
    speechmatics,
    watson,
)
from earmark.formats.documents import Document
from earmark.formats.publishing import podcast, premiere
from earmark.formats.text import docx, headings, markdown, plain, spreadsheet, tables, textgrid
from earmark.transcript import Cue, Transcript


class JsonReader(NamedTuple):
    claims: Callable[[Document], bool]  # given one of the file's objects
    read: Callable[[Sequence[Document], str | None], Transcript]  # given them all, and the recording to pick
    opening: re.Pattern[bytes] | None = None  # how the tool's files start, if it writes them in UTF-8 and no other way


class TextReader(NamedTuple):
    claims: Callable[[str], bool]
    read: Callable[[str, str | None], Transcript]  # given its text, and the recording to pick


class CueReader(NamedTuple):
    claims: Callable[[str], bool]  # given the file's opening
    read: Callable[[str], Captions]


class BinaryReader(NamedTuple):
    """For a format that is not text, or not valid text."""

    claims: Callable[[bytes], bool]  # given the file's opening
    read: Callable[[bytes], Captions]


class Writer(NamedTuple):
    write: Callable[[Transcript], str]
    needs_times: bool = False


class DocumentWriter(NamedTuple):
    write: Callable[[Transcript, docx.Outline], bytes]


class CueWriter(NamedTuple):
    write: Callable[[Sequence[Cue], Look], str | bytes]
    write_cue: Callable[[Cue, int, Look], str] | None = None  # one numbered cue, if the format can be streamed
    header: str = ""  # what opens a stream


class Format(NamedTuple):
    title: str  # as messages call it
    reader: JsonReader | TextReader | CueReader | BinaryReader | None = None
    writer: Writer | DocumentWriter | CueWriter | None = None
    names: tuple[str, ...] = ()  # for `--format` and for files' names, the usual one first
    binary: bool = False  # its writer gives bytes


_OWN_OPENING = re.compile(rb'\s*\{\s*"earmark"')

# The first reader to claim a file reads it, so the loosest layouts come last. What none claims is plain text.
REGISTRY = (
    Format("text", None, Writer(plain.write), ("txt", "text")),
    Format("Markdown", TextReader(markdown.claims, markdown.read), Writer(markdown.write), ("md", "markdown")),
    Format("earmark", JsonReader(native.claims, native.read, _OWN_OPENING), Writer(native.write), ("json",)),
    Format("SRT", None, CueWriter(srt.write, srt.write_cue), ("srt",)),
    Format(
        "SRT or WebVTT",
        CueReader(vtt.claims, vtt.read),
        CueWriter(vtt.write, vtt.write_cue, vtt.HEADER),
        ("vtt", "webvtt"),
    ),
    Format("ASS", CueReader(ass.claims, ass.read), CueWriter(ass.write), ("ass",)),
    Format("TTML", CueReader(ttml.claims, ttml.read), CueWriter(timed_text.write_ttml), ("ttml", "dfxp", "xml")),
    Format("EBU-TT-D", None, CueWriter(timed_text.write_ebu_tt_d), ("ebu-tt-d",)),
    Format("IMSC", None, CueWriter(timed_text.write_imsc), ("imsc",)),
    Format("EBU STL", BinaryReader(stl.claims, stl.read), CueWriter(stl.write), ("stl",), binary=True),
    Format("SCC", CueReader(scc.claims, scc.read), CueWriter(scc.write), ("scc",)),
    Format("Word", None, DocumentWriter(docx.write), ("docx",), binary=True),
    Format("CSV", TextReader(tables.claims, tables.read), Writer(spreadsheet.write), ("csv",)),
    Format("RTTM", TextReader(nist.claims_rttm, nist.read_rttm), Writer(nist.write_rttm, needs_times=True), ("rttm",)),
    Format("CTM", TextReader(nist.claims_ctm, nist.read_ctm), Writer(nist.write_ctm, needs_times=True), ("ctm",)),
    Format(
        "TextGrid", TextReader(textgrid.claims, textgrid.read), Writer(textgrid.write, needs_times=True), ("textgrid",)
    ),
    Format("STM", TextReader(nist.claims_stm, nist.read_stm)),
    Format("Premiere's text", TextReader(premiere.claims_text, premiere.read_text)),
    Format("text with headings", TextReader(headings.claims, headings.read)),
    Format("whisper.cpp", JsonReader(whisper_cpp.claims, whisper_cpp.read, whisper_cpp.OPENING)),
    Format("AWS", JsonReader(aws.claims, aws.read)),
    Format("Azure", JsonReader(azure.claims, azure.read)),
    Format("Deepgram", JsonReader(deepgram.claims, deepgram.read)),
    Format("Speechmatics", JsonReader(speechmatics.claims, speechmatics.read)),
    Format("Watson", JsonReader(watson.claims, watson.read)),
    Format("Google", JsonReader(google.claims, google.read)),
    Format("Rev", JsonReader(rev.claims, rev.read)),
    Format("YouTube", JsonReader(youtube.claims, youtube.read)),
    Format("Soniox", JsonReader(soniox.claims, soniox.read)),
    Format("Gladia", JsonReader(gladia.claims, gladia.read)),
    Format("ElevenLabs", JsonReader(elevenlabs.claims, elevenlabs.read)),
    Format("FunASR", JsonReader(funasr.claims, funasr.read)),
    Format("sherpa-onnx", JsonReader(sherpa.claims, sherpa.read, sherpa.OPENING)),
    Format("NeMo", JsonReader(nemo.claims, nemo.read)),
    Format("parakeet-mlx", JsonReader(parakeet_mlx.claims, parakeet_mlx.read)),
    Format("Podcasting 2.0", JsonReader(podcast.claims, podcast.read)),
    Format("Premiere", JsonReader(premiere.claims_json, premiere.read_json)),
    Format("AssemblyAI", JsonReader(assemblyai.claims, assemblyai.read)),
    Format("Vosk", JsonReader(vosk.claims, vosk.read)),
    Format("Whisper", JsonReader(whisper.claims, whisper.read)),
)

JSON_READERS = {each.title: each.reader for each in REGISTRY if isinstance(each.reader, JsonReader)}
CUE_READERS = {each.title: each.reader for each in REGISTRY if isinstance(each.reader, CueReader)}
TEXT_READERS = {each.title: each.reader for each in REGISTRY if isinstance(each.reader, TextReader)}
BINARY_READERS = {each.title: each.reader for each in REGISTRY if isinstance(each.reader, BinaryReader)}
WRITERS = {each.names[0]: each.writer for each in REGISTRY if each.writer}
BY_NAME = {name: each for each in REGISTRY for name in each.names}
