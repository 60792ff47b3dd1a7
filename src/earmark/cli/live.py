"""`earmark live`."""

import signal
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter, validators

from earmark.cli.options import with_options
from earmark.errors import OptionError
from earmark.settings import LIVE
from earmark.transcript import Word

if TYPE_CHECKING:
    from earmark.live.display import CueWriter
    from earmark.summary import Summary

_COLUMNS = 42
Period = Annotated[float | None, Parameter(group="Summary", validator=validators.Number(gt=0))]


@with_options(LIVE)
def live(
    source: str = "-",
    /,
    *,
    output: Annotated[Path | None, Parameter(alias="-o", group="Output")] = None,
    format: Annotated[str | None, Parameter(alias="-f", group="Output")] = None,
    summary_every: Period = None,
    **options: Any,
) -> int:
    """Caption a stream of words or audio, as it comes. End of input or Ctrl-C leaves a valid file.

    For example:
      earmark live mic
      earmark live https://radio.example/stream.mp3 -o news.vtt --summary-every 300
      my-recogniser | earmark live --format json

    Args:
        source: - for standard input, a file, a stream's address, or mic. Words are text, any tool's JSON, or subtitles.
        output: Write this file, in the format that its name gives.
        format: txt, json, srt or vtt. On a terminal the default is two rolling lines.
        summary_every: Summarise every so many seconds, to STEM.summary.md beside the output or to standard error.
    """
    from earmark.live import LiveCaptioner
    from earmark.live.pump import pump
    from earmark.live.sources import Source

    stop, running = Event(), None
    if summary_every:
        from earmark.live.summary import RunningSummary

        running = RunningSummary(summary_every)

    def settled(words: Sequence[Word]) -> None:
        writer.words(words)
        if running:
            running.add(words)

    def finish(*_: object) -> None:
        stop.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a second Ctrl-C does not wait

    captioner = LiveCaptioner(on_words=settled, **options)
    stream = Source(source, captioner.settings.sound.track)
    with ExitStack() as stack:
        columns = captioner.settings.subtitles.max_line_width or _COLUMNS
        writer = _writer(stack, "/dev/stdin" if source == "-" else source, output, format, columns)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, finish)
        for cues in pump(stream, captioner, stop):
            for cue in cues:
                writer.cue(cue)
            if running:
                running.publish_if_due(captioner.language, partial(_publish, output=output))
        writer.close()
    if running:
        running.wait()
        _publish(running.summary(captioner.language), output)
    return int(bool(stream.damaged))


def _writer(stack: ExitStack, source: str, output: Path | None, format: str | None, columns: int) -> "CueWriter":
    from earmark.live.display import CueWriter, RollingView
    from earmark.tasks import output_format

    name = output_format("live", format, output)
    if output is None:
        rolling = format is None and sys.stdout.isatty()
        return RollingView(sys.stdout, columns) if rolling else CueWriter(sys.stdout, name)
    if output.exists() and Path(source).exists() and output.samefile(source):
        raise OptionError(f"{output} is the input, and would be overwritten: choose another output")
    output.parent.mkdir(parents=True, exist_ok=True)
    file = stack.enter_context(output.open("a", encoding="utf-8", newline=""))
    return CueWriter(file, name, replacing=output.is_file())


def _publish(summary: "Summary", output: Path | None) -> None:
    if output:
        summary.save(output.with_suffix(".summary.md"))
    else:
        print(summary.render("md"), file=sys.stderr, flush=True)
