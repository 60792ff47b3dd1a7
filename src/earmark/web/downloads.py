"""The files that a job can be saved as, each made afresh from the corrected transcript.

These call the last stages, not the pipeline, whose punctuator would put back marks that the user took out.
"""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, NamedTuple

from earmark.formats import render_transcript
from earmark.page import render_page
from earmark.settings import Settings
from earmark.subtitles import make_subtitles
from earmark.summary import Summary, make_summary
from earmark.transcript import Transcript
from earmark.web.store import Job, Store
from earmark.web.uploads import naming


class Download(NamedTuple):
    group: Literal["Transcript", "Subtitles", "Summary", "Page"]
    label: str
    format: str
    needs: Literal["words", "times", "recording"] = "words"


DOWNLOADS = {
    "txt": Download("Transcript", "Text", "txt"),
    "md": Download("Transcript", "Markdown", "md"),
    "json": Download("Transcript", "JSON", "json"),
    "ctm": Download("Transcript", "CTM", "ctm", "times"),
    "textgrid": Download("Transcript", "TextGrid", "textgrid", "times"),
    "srt": Download("Subtitles", "SRT", "srt", "times"),
    "vtt": Download("Subtitles", "WebVTT", "vtt", "times"),
    "ass": Download("Subtitles", "ASS", "ass", "times"),
    "ttml": Download("Subtitles", "TTML", "ttml", "times"),
    "summary.txt": Download("Summary", "Text", "txt"),
    "summary.md": Download("Summary", "Markdown", "md"),
    "summary.json": Download("Summary", "JSON", "json"),
    "digest.mp3": Download("Summary", "Audio", "mp3", "recording"),
    "chapters.txt": Download("Summary", "Chapter list", "chapters", "times"),
    "chapters.vtt": Download("Summary", "Chapter track", "vtt", "times"),
    "html": Download("Page", "One file, for reading offline", "html"),
}


def offered(job: Job, transcript: Transcript) -> list[dict[str, str]]:
    there = {"words": True, "times": transcript.timed, "recording": transcript.timed and job.recording}
    return [{"ending": ending, "group": d.group, "label": d.label} for ending, d in DOWNLOADS.items() if there[d.needs]]


def summary_of(job: Job, transcript: Transcript) -> Summary:
    return make_summary(transcript, Settings.of(job.options.options()).summary)


def make_download(store: Store, job: Job, transcript: Transcript, ending: str) -> bytes:
    group, _, format, needs = DOWNLOADS[ending]
    if group == "Transcript":
        text = render_transcript(transcript, format)
    elif group == "Subtitles":
        text = make_subtitles(transcript, Settings.of(job.options.options()).subtitles).render(format)
    elif group == "Page":
        title, media = Path(job.source.name).stem, job.recording.name if job.recording else None
        text = render_page(
            transcript, summary_of(job, transcript), title=title, media=media, signals=store.signals(job)
        )
    elif needs == "recording":
        return _digest(store, job, transcript)
    else:
        text = summary_of(job, transcript).render(format)
    return text.encode()


def _digest(store: Store, job: Job, transcript: Transcript) -> bytes:
    audio, name = store.recording(job)
    with TemporaryDirectory(prefix="earmark-") as folder, naming({audio: name}):
        digest = Path(folder, "digest.mp3")
        summary_of(job, replace(transcript, audio=audio)).save(digest)
        return digest.read_bytes()
