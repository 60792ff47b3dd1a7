"""The page to read and hear a result: one file that works from disk, with no network."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from earmark.page.document import ASSETS, render_document
from earmark.page.outline import Outline
from earmark.page.signals import recording_signals
from earmark.page.view import make_view, subtitles_view
from earmark.summary import Summary
from earmark.transcript import Transcript

if TYPE_CHECKING:
    from earmark.subtitles import Subtitles

READER_STYLES = tuple(ASSETS / name for name in ("reader.css", "text.css", "dock.css", "review.css"))


def render_page(
    transcript: Transcript,
    summary: Summary | Outline,
    *,
    title: str,
    media: str | None,
    signals: Mapping[str, Any] | None = None,
    subtitles: "Subtitles | None" = None,
) -> str:
    """`media` is the recording's path, relative to where the page will be saved.

    `signals` saves reading the transcript's recording, for a caller that has kept its `recording_signals`.
    """
    if signals is None and transcript.audio and transcript.timed:
        from earmark.audio.decoding import recording_of

        signals = recording_signals(recording_of(transcript))
    outline = summary if isinstance(summary, Outline) else Outline.of(summary)
    view = make_view(transcript, outline, signals or {}) | {"title": title}
    if subtitles and transcript.timed:
        view["subtitles"] = subtitles_view(subtitles)
    if media:
        view |= {"media": _address(Path(media)), "mediaName": Path(media).name}
    return render_document(
        title,
        parts=[ASSETS / "reader.html"],
        styles=READER_STYLES,
        script=ASSETS / "page.js",
        policy="media-src 'self' file: blob:",
        data=view,
    )


def _address(path: Path) -> str:
    """Quoted, so that a name with `#`, `?` or `:` in it stays a file's name."""
    return path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
