"""The files that a job can be saved as, each made afresh from the corrected transcript.

These call the last stages, not the pipeline, whose punctuator would put back marks that the user took out.
"""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, NamedTuple

from earmark.formats import render_transcript
from earmark.page import render_page
from earmark.subtitles import make_subtitles
from earmark.summary import make_summary
from earmark.transcript import Transcript
from earmark.web.jobs import Jobs
from earmark.web.store import Job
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


def make_download(jobs: Jobs, job: Job, transcript: Transcript, ending: str) -> bytes:
    group, _, format, needs = DOWNLOADS[ending]
    settings = jobs.settings_of(job)
    if group == "Transcript":
        return render_transcript(transcript, format).encode()
    if group == "Subtitles":
        return make_subtitles(transcript, settings.subtitles).render(format).encode()
    if needs == "recording":
        return _digest(jobs, job, transcript)
    summary = make_summary(transcript, settings.summary)
    if group == "Summary":
        return summary.render(format).encode()
    media = job.recording.name if job.recording else None
    title = Path(job.source.name).stem
    return render_page(transcript, summary, title=title, media=media, signals=jobs.store.signals(job)).encode()


def _digest(jobs: Jobs, job: Job, transcript: Transcript) -> bytes:
    audio, name = jobs.store.recording(job)
    with TemporaryDirectory(prefix="earmark-") as folder, naming({audio: name}):
        digest = Path(folder, "digest.mp3")
        make_summary(replace(transcript, audio=audio), jobs.settings_of(job).summary).save(digest)
        return digest.read_bytes()
