"""`earmark search`."""

import json
import logging
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

from earmark.cli.terminal import say
from earmark.errors import InputError, OptionError, OutputError, printable

if TYPE_CHECKING:
    from earmark.search import Hit

_BOLD, _PLAIN = "\x1b[1m", "\x1b[0m"


def search(
    query: str,
    /,
    *folders: Path,
    speaker: str | None = None,
    limit: Annotated[int, Parameter(alias="-n")] = 20,
    format: Annotated[Literal["txt", "json"], Parameter(alias="-f")] = "txt",
    clips: Path | None = None,
    index: Path | None = None,
) -> None:
    """Find who said what, and when, in folders of transcripts and subtitles.

    For example:
      earmark search "ferry repairs" archive/
      earmark search '"will close in March"' archive/ --speaker Ana -n 1 --clips quotes/

    Args:
        query: Words, which are found in any form. A phrase in "double quotes" is found exactly.
        folders: Searched at any depth, and indexed as their files come, change and go. Files may be named too.
        speaker: Only what this speaker said. A first name or a surname is enough.
        limit: The most hits to give, best first.
        format: A line for each hit, or a JSON list.
        clips: Also save each hit's sound as an MP3 in this folder.
        index: Keep the index in this file instead of the cache.
    """
    from earmark.search import search as find

    if not folders:
        raise OptionError("name a folder to search: earmark search QUERY FOLDER")
    logging.getLogger("earmark.formats").setLevel(logging.ERROR)  # not a notice about each file of an archive
    hits = find(query, folders, speaker=speaker, limit=limit, index=index)
    if format == "json":
        print(json.dumps([_as_json(hit) for hit in hits], ensure_ascii=False, indent=1))
    else:
        sys.stdout.writelines(_as_line(hit, bold=sys.stdout.isatty()) + "\n" for hit in hits)
    if not hits:
        whose = "" if speaker is None else f" what {speaker!r} says in"
        say(f"nothing found in{whose} the transcripts; a recording is searched only once it is transcribed")
    if clips:
        _save_clips(hits, clips)


def _as_json(hit: "Hit") -> dict[str, object]:
    return vars(hit) | {
        "file": str(hit.file),
        "recording": hit.recording and str(hit.recording),
        "score": round(hit.score, 3),
    }


def _as_line(hit: "Hit", *, bold: bool) -> str:
    sentence = printable(hit.sentence)
    for start, end in reversed(hit.matches) if bold else ():
        sentence = sentence[:start] + _BOLD + sentence[start:end] + _PLAIN + sentence[end:]
    time = "" if hit.start is None else f" [{_clock(hit.start, ':')}]"
    speaker = "" if hit.speaker is None else f" {hit.speaker}:"
    return f"{printable(f'{hit.file}{time}{speaker}')} {sentence}"


def _clock(seconds: float, separator: str) -> str:
    minutes, second = divmod(int(seconds), 60)
    return separator.join([str(minutes // 60), f"{minutes % 60:02}", f"{second:02}"])


def _save_clips(hits: "list[Hit]", folder: Path) -> None:
    """A clip is named after its file and time, and never takes the place of another file."""
    faults = []
    for hit in hits:
        stem = f"{hit.file.stem}-{_clock(hit.start or 0, '.')}"
        path, copy = folder / f"{stem}.mp3", 1
        while path.exists():
            copy += 1
            path = folder / f"{stem}-{copy}.mp3"
        try:
            hit.save_clip(path)
            say(f"saved {path}")
        except InputError as error:
            faults.append(error)
    if faults:
        raise OutputError(f"{len(faults)} of {len(hits)} clips could not be cut; the first: {faults[0]}")
