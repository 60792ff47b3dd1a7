"""`earmark clip`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from earmark.errors import OptionError


def clip(
    source: Path,
    start: str,
    end: str,
    /,
    *,
    output: Annotated[Path, Parameter(alias="-o")],
    audio: Path | None = None,
) -> None:
    """Save a span of time as a clip with clean edges.

    For example:
      earmark clip interview.json 12:03 12:41 -o quote.mp3

    Args:
        source: A transcript, so that no word is cut in half; or a recording, to cut at exactly these times.
        start: In seconds, or as 12:03 or 1:12:03.5.
        end: Likewise.
        output: The file to write: .mp3, .m4a, .opus, .ogg, .flac or .wav.
        audio: The transcript's recording, if it neither names it nor lies beside it.
    """
    from earmark.search.clips import save_span

    save_span(source, _seconds(start), _seconds(end), output, audio)


def _seconds(text: str) -> float:
    from earmark.formats.clock import read_time

    try:
        return read_time(text)
    except ValueError as error:
        raise OptionError(f"{text!r} is not a time: give seconds, or 12:03, or 1:12:03.5") from error
