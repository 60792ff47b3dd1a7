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
from earmark.summary.records import Chapter, Sentence
from earmark.summary.terms import tokens_of
from earmark.transcript import Cue, Mark, Transcript, Word, join_words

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


def without_fillers(words: Sequence[Word], code: str) -> list[Word]:
    """A filler takes its commas with it, and leaves its capital, quotes and closing mark to its neighbours."""
    texts, firsts = tokens_of(words, code)
    fillers = language_for(code).fillers
    kept: list[Word] = []
    for number, (text, first) in enumerate(zip(texts, firsts.tolist(), strict=True)):
        token = words[first : firsts[number + 1] if number + 1 < len(texts) else None]
        measure = bool(kept) and text == "mm" and kept[-1].text[-1].isdigit()
        if text.lower() not in fillers or text.isupper() or measure or token[0].lead:
            kept += token
        elif kept and token[-1].mark.strip(",，"):
            kept[-1] = kept[-1]._replace(
                mark=kept[-1].mark.rstrip(",，") + token[-1].mark * (not kept[-1].ends_sentence)
            )
        elif len(kept) > 1 and token[-1].kind == Mark.COMMA and language_for(code).spaced:
            kept[-1] = kept[-1]._replace(mark=kept[-1].mark.rstrip(","))
    if kept and words[0].text[0].isupper() and kept[0].text.islower():
        kept[0] = kept[0]._replace(text=kept[0].text[0].upper() + kept[0].text[1:])
    return kept or list(words)


def _stamp(seconds: float | None) -> str:
    return "" if seconds is None else f"[{short_stamp(seconds)}] "


def _bullet(summary: Contents, sentence: Sentence) -> str:
    words = without_fillers(summary.transcript.words[sentence.first : sentence.stop], summary.language)
    name = f"**{escape(sentence.speaker)}:** " if sentence.speaker else ""
    return f"- {_stamp(sentence.start)}{name}{escape(join_words(words))}\n"


def _markdown(summary: Contents) -> str:
    """With no size asked for, a chapter that the summary had no room for still shows its best sentence."""
    if not summary.sentences:
        return ""
    blocks = [f"# {language_for(summary.language).summary_heading}\n"]
    whole = not summary.settings.sized and not summary.settings.query
    for chapter in summary.chapters:
        if len(summary.chapters) > 1:
            blocks.append(f"## {_stamp(chapter.start)}{escape(chapter.title)}\n")
        inside = [sentence for sentence in summary.sentences if chapter.first <= sentence.first < chapter.stop]
        blocks.append("".join(_bullet(summary, sentence) for sentence in inside or [chapter.gist] * whole))
    return "\n".join(filter(None, blocks))


def _object(item: Sentence | Chapter, *names: str) -> dict[str, Any]:
    values = {name: getattr(item, name) for name in names}
    return {name: round(v, 6) if isinstance(v, float) else v for name, v in values.items() if v is not None}


def _json(summary: Contents) -> str:
    sentences = [_object(s, "index", "rank", "score", "start", "end", "speaker", "text") for s in summary.sentences]
    indexes = {segment.first: index for index, segment in enumerate(summary.transcript.segments)}
    chapters = [
        {"index": indexes[max(first for first in indexes if first <= chapter.first)]}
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
