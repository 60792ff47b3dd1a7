"""Subtitles within a broadcaster's limits, from a whole transcript or (in `live`) from a stream."""

from earmark.subtitles.checker import Fault, check_cues
from earmark.subtitles.maker import Subtitles, make_subtitles
from earmark.subtitles.repair import Change

__all__ = ["Change", "Fault", "Subtitles", "check_cues", "make_subtitles"]
