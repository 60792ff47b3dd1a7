"""A summary as Markdown, JSON or text, and its chapters for players and video sites."""

import json
import logging
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, Protocol

from earmark.errors import InputError
from earmark.formats import render_cues
from earmark.formats.clock import short_stamp
from earmark.formats.text.markdown import escape
from earmark.languages import language_for
from earmark.languages.tokens import split_words
from earmark.settings.summary import SummarySettings
from earmark.summary.records import Chapter, Sentence, segment_at
from earmark.transcript import Cue, Transcript

FORMAT = 1
_FEWEST_ON_SITES, _SHORTEST_ON_SITES = 3, 10  # chapters, and seconds each


class Contents(Protocol):
    """What the writers read of a summary."""

    @property
    def settings(self) -> SummarySettings: ...
    @property
    def transcript(self) -> Transcript: ...
    @property
    def language(self) -> str: ...
    @property
    def sentences(self) -> Sequence[Sentence]: ...
    @property
    def chapters(self) -> Sequence[Chapter]: ...


def _stamp(seconds: float | None) -> str:
    return "" if seconds is None else f"[{short_stamp(seconds)}] "


def _bullet(sentence: Sentence) -> str:
    name = f"**{escape(sentence.speaker)}:** " if sentence.speaker else ""
    return f"- {_stamp(sentence.start)}{name}{escape(sentence.text)}\n"


def _markdown(summary: Contents) -> str:
    """A chapter with no sentence in the summary gets no heading."""
    if not summary.sentences:
        return ""
    blocks = [f"# {language_for(summary.language).summary_heading}\n"]
    if len(summary.chapters) < 2:
        blocks.append("".join(map(_bullet, summary.sentences)))
    else:
        for chapter in summary.chapters:
            if inside := [sentence for sentence in summary.sentences if chapter.first <= sentence.first < chapter.stop]:
                blocks += [f"## {_stamp(chapter.start)}{escape(chapter.title)}\n", "".join(map(_bullet, inside))]
    return "\n".join(blocks)


def _object(item: Sentence | Chapter, *names: str) -> dict[str, Any]:
    values = {name: getattr(item, name) for name in names}
    return {name: round(v, 6) if isinstance(v, float) else v for name, v in values.items() if v is not None}


def _json(summary: Contents) -> str:
    sentences = [_object(s, "index", "rank", "score", "start", "end", "speaker", "text") for s in summary.sentences]
    chapters = [
        {"index": segment_at(summary.transcript, chapter.first)}
        | _object(chapter, "title", "start", "end")
        | {"gist": _object(chapter.gist, "index", "start", "end", "speaker", "text")}
        for chapter in summary.chapters
    ]
    whole = {"earmark": FORMAT, "method": summary.settings.method, "sentences": sentences, "chapters": chapters}
    return json.dumps(whole, ensure_ascii=False, indent=1) + "\n"


def _text(summary: Contents) -> str:
    return "".join(f"{sentence.text}\n" for sentence in summary.sentences)


def _timed_chapters(summary: Contents) -> list[tuple[float, float, str]]:
    """End to end from the start of the recording, as players expect."""
    chapters = summary.chapters
    if any(chapter.start is None for chapter in chapters):
        raise InputError("chapters need times, and this transcript has none: name its recording with --audio")
    last_end = max((chapter.end or 0 for chapter in chapters), default=0)
    edges = sorted([0.0, *(chapter.start or 0 for chapter in chapters[1:]), last_end])
    return [(start, end, chapter.title) for (start, end), chapter in zip(pairwise(edges), chapters, strict=False)]


def _webvtt(summary: Contents) -> str:
    cues = [Cue(start, end, (tuple(split_words(title)),)) for start, end, title in _timed_chapters(summary)]
    return render_cues(cues, "vtt")


def _site_list(summary: Contents) -> str:
    chapters = _timed_chapters(summary)
    long_enough = [(start, end, title) for start, end, title in chapters if end - start >= _SHORTEST_ON_SITES]
    listed = [(start, title) for start, _, title in long_enough or chapters[:1]]
    if 0 < len(listed) < _FEWEST_ON_SITES:
        logging.getLogger(__name__).warning("video sites may not show fewer than %d chapters", _FEWEST_ON_SITES)
    return "".join(f"{short_stamp(start if number else 0)} {title}\n" for number, (start, title) in enumerate(listed))


RENDERERS: dict[str, Callable[[Contents], str]] = {
    "md": _markdown,
    "json": _json,
    "txt": _text,
    "vtt": _webvtt,
    "chapters": _site_list,
}
