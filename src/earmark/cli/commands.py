"""The commands that take inputs through the pipeline."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter, validators

from earmark.cli.dispatch import check_subtitles, dispatch
from earmark.cli.options import with_options
from earmark.errors import OptionError
from earmark.settings import CONVERT, PUNCTUATE, RUN, SUBTITLE, SUMMARIZE

Input = Annotated[
    Path,
    Parameter(help="Recordings, transcripts, folders of them, or - for standard input.", allow_leading_hyphen=False),
]


@Parameter(name="*", group="Output")
@dataclass(frozen=True, kw_only=True)
class Folder:
    output_dir: Annotated[Path | None, Parameter(alias="-d")] = None
    """Write a file for each input into this folder. Inputs that are done already are skipped."""
    force: bool = False
    """Do inputs again even if they are done."""
    jobs: Annotated[int, Parameter(alias="-j", validator=validators.Number(gte=1, lte=256))] = 1
    """How many inputs to work on at once."""
    cluster: str | None = None
    """The address of a Dask scheduler to do the work."""


@Parameter(name="*", group="Output")
@dataclass(frozen=True, kw_only=True)
class Output(Folder):
    output: Annotated[Path | None, Parameter(alias="-o")] = None
    """Write this file, in the format that its name gives."""
    format: Annotated[str | None, Parameter(alias="-f")] = None
    """The format to write."""


@with_options(RUN)
def run(*inputs: Input, to: Folder | None = None, **options: Any) -> int:
    """Make everything: STEM.txt, .json, .srt, .vtt, .summary.md, .digest.mp3 and .html, in earmark-out/.

    For example:
      earmark run interview.mp3
      earmark run archive/ -d results --jobs 2
      earmark run words.json --audio bulletin.wav --jingle sting.wav
    """
    return dispatch("run", inputs, options, **vars(to or Folder()))


@with_options(PUNCTUATE)
def transcribe(*inputs: Input, to: Output | None = None, **options: Any) -> int:
    """Recognise and punctuate a recording.

    Formats: txt, json, md, docx, csv, ctm, rttm, textgrid, and those of subtitle.

    For example:
      earmark transcribe interview.mp3 --speakers 2
      earmark transcribe speech.mp4 --text script.txt -o timed.json
    """
    return dispatch("transcribe", inputs, options, **vars(to or Output()))


@with_options(PUNCTUATE)
def punctuate(*inputs: Input, to: Output | None = None, **options: Any) -> int:
    """Add the marks and capitals that are missing.

    Formats: txt, json, md, docx, csv, ctm, rttm, textgrid, and those of subtitle.

    A subtitle file keeps its cues and their times when it is written as one.

    For example:
      echo "hello how are you" | earmark punctuate -
      earmark punctuate call.ctm --rttm call.rttm --audio call.wav -o call.json
    """
    return dispatch("punctuate", inputs, options, **vars(to or Output()))


@with_options(SUBTITLE)
def subtitle(
    *inputs: Input,
    check: Annotated[bool, Parameter(group="Subtitles", help="List the cues that break the limits instead.")] = False,
    to: Output | None = None,
    **options: Any,
) -> int:
    """Cut subtitles to a broadcaster's limits, or check or mend a file.

    Formats: srt, vtt, ass, ttml, ebu-tt-d, imsc, stl, scc.

    For example:
      earmark subtitle film.mp4 -o film.srt
      earmark subtitle words.json --style bbc -f vtt
      earmark subtitle --check film.srt
      earmark subtitle --fix film.srt --audio film.mp4 -o mended.srt
    """
    if not check:
        return dispatch("subtitle", inputs, options, **vars(to or Output()))
    if to and (to.output or to.output_dir):
        raise OptionError("--check prints its list and writes no file: --fix writes mended subtitles")
    return check_subtitles(inputs, options)


@with_options(SUMMARIZE)
def summarize(*inputs: Input, to: Output | None = None, **options: Any) -> int:
    """Choose the key sentences. Formats: md, json, txt; vtt or chapters for the chapters; mp3 for the digest.

    For example:
      earmark summarize meeting.vtt --sentences 5
      earmark summarize talk.mp3 --seconds 60 -o digest.mp3
      earmark summarize hearing.json --query "school funding"
    """
    return dispatch("summarize", inputs, options, **vars(to or Output()))


@with_options(CONVERT)
def convert(*inputs: Input, to: Output | None = None, **options: Any) -> int:
    """Change a transcript's format, not its text.

    Formats: json, txt, md, docx, csv, ctm, rttm, textgrid, and those of subtitle.

    For example:
      earmark convert deepgram.json -o words.ctm
      earmark convert captions/ -d texts -f txt
    """
    return dispatch("convert", inputs, options, **vars(to or Output()))
