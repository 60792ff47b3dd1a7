"""The files that a job can be saved as, each made afresh from the corrected transcript.

These call the last stages, not the pipeline, whose punctuator would put back marks that the user took out.
"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, NamedTuple

from earmark.errors import InputError
from earmark.formats import encode_transcript
from earmark.page import render_page
from earmark.result import word_document
from earmark.settings import Settings
from earmark.subtitles import Subtitles, make_subtitles
from earmark.summary import Summary, chosen_summary
from earmark.transcript import Transcript
from earmark.web.corrections import Draft
from earmark.web.corrections.history import glossary_of
from earmark.web.jobs import Jobs
from earmark.web.store import Job
from earmark.wording import reword


class Download(NamedTuple):
    group: Literal["Transcript", "Subtitles", "Summary", "Page"]
    label: str
    format: str
    needs: Literal["words", "times", "speakers", "recording"] = "words"


DOWNLOADS = {
    "txt": Download("Transcript", "Text", "txt"),
    "docx": Download("Transcript", "Word", "docx"),
    "md": Download("Transcript", "Markdown", "md"),
    "csv": Download("Transcript", "CSV", "csv"),
    "json": Download("Transcript", "JSON", "json"),
    "ctm": Download("Transcript", "CTM", "ctm", "times"),
    "textgrid": Download("Transcript", "TextGrid", "textgrid", "times"),
    "rttm": Download("Transcript", "RTTM", "rttm", "speakers"),
    "srt": Download("Subtitles", "SRT", "srt", "times"),
    "vtt": Download("Subtitles", "WebVTT", "vtt", "times"),
    "ass": Download("Subtitles", "ASS", "ass", "times"),
    "ttml": Download("Subtitles", "TTML", "ttml", "times"),
    "ebu-tt-d.xml": Download("Subtitles", "EBU-TT-D", "ebu-tt-d", "times"),
    "imsc.xml": Download("Subtitles", "IMSC", "imsc", "times"),
    "stl": Download("Subtitles", "EBU STL", "stl", "times"),
    "scc": Download("Subtitles", "SCC", "scc", "times"),
    "summary.txt": Download("Summary", "Text", "txt"),
    "summary.md": Download("Summary", "Markdown", "md"),
    "summary.json": Download("Summary", "JSON", "json"),
    "digest.mp3": Download("Summary", "Audio", "mp3", "recording"),
    "chapters.txt": Download("Summary", "Chapter list", "chapters", "times"),
    "chapters.vtt": Download("Summary", "Chapter track", "vtt", "times"),
    "html": Download("Page", "One file, for reading offline", "html"),
}


def offered(job: Job, transcript: Transcript) -> list[dict[str, str]]:
    timed = transcript.timed
    has = {
        "words": True,
        "times": timed,
        "speakers": timed and transcript.speakers,
        "recording": timed and job.recording,
    }
    return [
        {"ending": ending, "group": download.group, "label": download.label}
        for ending, download in DOWNLOADS.items()
        if has[download.needs]
    ]


def subtitles_of(jobs: Jobs, job: Job, transcript: Transcript, format: str = "srt") -> Subtitles:
    settings = jobs.settings_of(job)
    return make_subtitles(_in_wording(job, transcript, settings), settings.subtitles, format)


def make_download(jobs: Jobs, job: Job, draft: Draft, ending: str) -> bytes:
    group, _, format, needs = DOWNLOADS[ending]
    settings = jobs.settings_of(job)
    if group == "Subtitles":
        return subtitles_of(jobs, job, draft.transcript, format).encode(format)
    if group == "Page":
        return _page(jobs, job, draft).encode()
    transcript = _in_wording(job, draft.transcript, settings)

    def summary(transcript: Transcript) -> Summary:
        return chosen_summary(transcript, settings.summary, draft.outline.chosen, draft.outline.chapters)

    if format == "docx":
        return word_document(transcript, summary(transcript), job.stem)
    if group == "Transcript":
        return encode_transcript(transcript, format)
    if needs == "recording":
        return _sound(jobs, job, transcript, lambda audible, path: summary(audible).save(path))
    return summary(transcript).render(format).encode()


def make_clip(jobs: Jobs, job: Job, transcript: Transcript, first: int, stop: int) -> bytes:
    from earmark.summary.digest import save_clip

    if not 0 <= first < stop <= len(transcript.words):
        raise InputError(f"first and stop must enclose some of the transcript's {len(transcript.words)} words")
    return _sound(jobs, job, transcript, lambda audible, path: save_clip(audible, first, stop, path))


def as_verbatim(transcript: Transcript, settings: Settings) -> Transcript:
    """Every word as it was said, but in the house's spellings, except where the editor has typed another."""
    respelt = reword(transcript, clean=False, glossary=glossary_of(settings))
    pairs = zip(transcript.words, respelt.words, strict=True)
    return transcript.with_words(word if word.shown is None else verbatim for word, verbatim in pairs)


def _in_wording(job: Job, transcript: Transcript, settings: Settings) -> Transcript:
    return as_verbatim(transcript, settings) if job.verbatim else transcript


def _page(jobs: Jobs, job: Job, draft: Draft) -> str:
    return render_page(
        _in_wording(job, draft.transcript, jobs.settings_of(job)),
        draft.outline,
        title=job.stem,
        media=job.recording.name if job.recording else None,
        signals=jobs.store.signals(job),
        subtitles=subtitles_of(jobs, job, draft.transcript) if draft.transcript.timed else None,
    )


def _sound(jobs: Jobs, job: Job, transcript: Transcript, save: Callable[[Transcript, Path], None]) -> bytes:
    audio = jobs.store.recording_path(job)
    with TemporaryDirectory(prefix="earmark-") as folder:
        path = Path(folder, "sound.mp3")
        save(replace(transcript, audio=audio), path)
        return path.read_bytes()
