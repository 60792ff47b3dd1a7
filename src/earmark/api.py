"""The public functions. Each takes the commands' options as keywords, and runs the stages that its source needs.

A source is a `Transcript`, or the path of a recording or of a transcript in any known format.
"""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from earmark import formats, pipeline
from earmark.pipeline import Source
from earmark.result import Result
from earmark.settings import LOAD, PUNCTUATE, RUN, SUBTITLE, SUMMARIZE, Settings
from earmark.transcript import Transcript

if TYPE_CHECKING:
    from earmark.subtitles import Subtitles
    from earmark.summary import Summary


def load(source: Source, **options: Any) -> Transcript:
    """Read a transcript, or recognise a recording, and leave the text as it comes."""
    return pipeline.load(source, Settings.of(options, LOAD))


def from_text(text: str, language: str | None = None) -> Transcript:
    """A transcript from a string, which is read as a file with that content would be."""
    transcript = formats.parse_transcript(text.encode("utf-8-sig"), "the text")
    return replace(transcript, language=language or transcript.language)


def transcribe(source: Source, **options: Any) -> Transcript:
    """Recognise a recording, or align a given `text` with it, and punctuate the words."""
    return pipeline.punctuate(source, Settings.of(options, PUNCTUATE))


def punctuate(source: Source, *, keep_cues: bool = False, **options: Any) -> Transcript:
    """Add the marks and capitals that are missing. Segments become sentences, unless `keep_cues`."""
    return pipeline.punctuate(source, Settings.of(options, PUNCTUATE), keep_cues=keep_cues)


def subtitle(source: Source, **options: Any) -> "Subtitles":
    """Cut the words into timed cues, within a style's limits."""
    return pipeline.subtitle(source, Settings.of(options, SUBTITLE))


def summarize(source: Source, **options: Any) -> "Summary":
    """Choose the key sentences, and find the chapters."""
    return pipeline.summarize(source, Settings.of(options, SUMMARIZE))


def run(source: Source, **options: Any) -> Result:
    """Everything: the transcript with its speakers, subtitles and summary."""
    return pipeline.run(source, Settings.of(options, RUN))
