"""Subtitles within a broadcaster's limits, from a whole transcript or (in `live`) from a stream."""

import logging
import math
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from earmark._base.files import write_text
from earmark.languages import language_of
from earmark.settings.subtitles import SubtitleSettings
from earmark.subtitles.checker import Fault, check_cues, find_faults
from earmark.subtitles.styles import Style, style_for
from earmark.transcript import Cue, Transcript

__all__ = ["Fault", "Subtitles", "check_cues", "make_subtitles"]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Subtitles:
    cues: tuple[Cue, ...] = field(repr=False)
    language: str | None
    style: Style

    def render(self, format: str = "srt") -> str:
        """As srt, vtt, ass or ttml."""
        from earmark.formats import render_cues

        style = self.style
        if style.highlight_words and format.lower() in ("srt", "ttml"):
            log.warning("%s has no highlighting: write vtt or ass to have each word light up", format)
        return render_cues(
            self.cues, format, language=self.language, highlight=style.highlight_words, colours=style.colours
        )

    def save(self, path: str | PathLike[str]) -> None:
        """Write them in the format that the file's name gives."""
        from earmark.formats import format_of

        write_text(Path(path), self.render(format_of(Path(path))))


def make_subtitles(transcript: Transcript, settings: SubtitleSettings) -> Subtitles:
    """Cut punctuated words into timed cues."""
    language = language_of(transcript)
    style = style_for(language, settings)
    if not transcript.words:
        return Subtitles((), transcript.language, style)
    from earmark.subtitles.cutter import cut_cues, prepare  # not for a check, which needs no model
    from earmark.subtitles.pace import Pacer
    from earmark.subtitles.timing import Clock

    cues = cut_cues(prepare(transcript.words, Pacer(style), style), Clock(style), style, math.inf)
    if faults := find_faults(cues, style):
        count = len({fault.number for fault in faults})
        log.warning("to keep every word, %d of %d cues break a limit; the first is %s", count, len(cues), faults[0])
    return Subtitles(tuple(cues), language, style)
