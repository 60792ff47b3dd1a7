"""The `earmark` command."""

import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from earmark.cli.terminal import say, showing_progress
from earmark.errors import OptionError, one_line

ABOUT = """Turn a recording, or a recogniser's raw words, into a transcript, subtitles and a summary, offline.

For example:
  earmark run interview.mp3
  earmark subtitle words.json -o film.srt
  earmark summarize meeting.vtt --sentences 5"""
_YOUNG_OBJECTS = 200_000  # between searches for cycles: modules and words make many objects, and few cycles
COMMANDS = {  # each is imported only when it is run
    "run": ("commands", "Make everything: transcript, subtitles, summary, digest and page."),
    "transcribe": ("commands", "Recognise and punctuate a recording, or align a given text."),
    "punctuate": ("commands", "Add the marks and capitals that are missing."),
    "subtitle": ("commands", "Cut subtitles to a broadcaster's limits, or check a file against them."),
    "summarize": ("commands", "Choose the key sentences, with their times and chapters."),
    "convert": ("commands", "Change a transcript's format and leave its text alone."),
    "live": ("live", "Caption a stream of words or audio."),
    "serve": ("serve", "Start the web page and the HTTP API."),
    "search": ("search", "Find who said what, and when, in folders of transcripts."),
    "clip": ("clip", "Save a span of a recording, with clean edges."),
    "index": ("index", "Index an archive as the summariser's external collection."),
    "models": ("models", "List the models on this machine, fetch them for working offline, or remove them."),
    "train": ("train", "Train a punctuator on your own texts or recordings."),
    "score": ("score", "Compare a transcript or a summary with a reference."),
    "prosody": ("prosody", "Write each word's timing and prosodic features as a table."),
    "experiment": ("experiment", "Run one of the two papers' experiments on your own corpus."),
}


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Exit with 0, 1 for a failure, 2 for a wrong option, 130 if it was stopped, or 141 for a closed pipe."""
    gc.set_threshold(_YOUNG_OBJECTS)
    _check_writes()
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    for at in reversed(range(len(arguments) - 1)):
        if arguments[at] == "--highlight_words" and arguments[at + 1] in ("True", "False"):  # as Whisper spells it
            arguments[at : at + 2] = ["=".join(arguments[at : at + 2])]
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that temporary files are removed
    try:
        with showing_progress():
            status = _run(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        say("interrupted")
        status = 130
    except Exception as error:
        if os.environ.get("EARMARK_DEBUG"):
            raise
        say("the output pipe was closed" if isinstance(error, BrokenPipeError) else one_line(error))
        status = 141 if isinstance(error, BrokenPipeError) else 2 if isinstance(error, OptionError) else 1
        if isinstance(error, OSError):
            sys.stdout = None  # or Python would try again, at exit, to write what is buffered
    if "torch" not in sys.modules:  # its Triton would list all that is frozen as leaked
        gc.freeze()  # or the interpreter would search every object for cycles on its way out
    sys.exit(status)


def _check_writes() -> None:
    """Unbuffered, as under PYTHONUNBUFFERED, standard output drops whatever a short write leaves over."""
    unbuffered = getattr(sys.stdout, "buffer", None)
    if isinstance(unbuffered, io.RawIOBase):
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(io.FileIO(unbuffered.fileno(), "w", closefd=False)))
        sys.stdout.reconfigure(line_buffering=True)


def _run(arguments: Sequence[str]) -> int:
    if set(arguments) <= {"-h", "--help"}:  # without the parser, whose import takes five times as long
        listing = "\n".join(f"  {name:<12}{summary}" for name, (_, summary) in COMMANDS.items())
        print(f"Usage: earmark COMMAND [--help]\n       earmark --version\n\n{ABOUT}\n\nCommands:\n{listing}")
        return 0
    from cyclopts import App, CycloptsError, Parameter

    app = App(
        name="earmark",
        help_format="plaintext",
        version=_version,
        default_parameter=Parameter(negative=()),
        result_action="return_value",
        suppress_keyboard_interrupt=False,
    )
    for name, (module, _) in COMMANDS.items():
        app.command(f"earmark.cli.{module}:{name}", name=name)
    try:
        return int(app(arguments, exit_on_error=False, print_error=False) or 0)
    except CycloptsError as error:
        raise OptionError(" ".join(str(error).split())) from error


def _version() -> str:
    from importlib.metadata import version

    return version("earmark")
