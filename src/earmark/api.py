"""The public functions. Each takes the commands' options as keywords, and runs the stages that its source needs.

A source is a `Transcript`; a recording or a transcript in any known format, as a path, bytes or an open file; a
recogniser's result or a list of words; or the pair (samples, rate).
"""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from earmark import formats, pipeline
from earmark.result import Result
from earmark.settings import LOAD, PUNCTUATE, RUN, SUBTITLE, SUMMARIZE, Groups, Settings
from earmark.sources import source_of
from earmark.transcript import Transcript

if TYPE_CHECKING:
    from earmark.subtitles import Subtitles
    from earmark.summary import Summary


def load(source: object, **options: Any) -> Transcript:
    """Read a transcript, or recognise a recording, and leave the text as it comes."""
    return pipeline.convert(*_given(source, options, LOAD))


def from_text(text: str, language: str | None = None) -> Transcript:
    """A transcript from a string, which is read as a file with that content would be."""
    transcript = formats.parse_text(text, "the text")
    return replace(transcript, language=language or transcript.language)


def transcribe(source: object, **options: Any) -> Transcript:
    """Recognise a recording, or align a given `text` with it, and punctuate the words."""
    return pipeline.punctuate(*_given(source, options, PUNCTUATE), tidy=True)


def punctuate(source: object, *, keep_cues: bool = False, **options: Any) -> Transcript:
    """Add the marks and capitals that are missing. Segments become sentences, unless `keep_cues`."""
    return pipeline.punctuate(*_given(source, options, PUNCTUATE), keep_cues=keep_cues)


def subtitle(source: object, **options: Any) -> "Subtitles":
    """Cut the words into timed cues, within a style's limits."""
    return pipeline.subtitle(*_given(source, options, SUBTITLE))


def summarize(source: object, **options: Any) -> "Summary":
    """Choose the key sentences, and find the chapters."""
    return pipeline.summarize(*_given(source, options, SUMMARIZE))


def run(source: object, **options: Any) -> Result:
    """Everything: the transcript with its speakers, subtitles and summary."""
    return pipeline.run(*_given(source, options, RUN))


def _given(source: object, options: dict[str, Any], groups: Groups) -> tuple[pipeline.Source, Settings]:
    settings = Settings.of(options, groups)
    return source_of(source, settings), settings
