"""Chapters' titles are made of the transcript's words, so they follow corrections to those."""

from bisect import bisect_right
from collections.abc import Iterator
from difflib import SequenceMatcher

from earmark.languages.tokens import split_words
from earmark.page.outline import Outline
from earmark.transcript import Transcript, join_words
from earmark.web.corrections.replacements import has_phrase, replaced
from earmark.web.corrections.words import Edit, Wording


def with_replacement(outline: Outline, find: str, replacement: str) -> Outline:
    """A title that would be left empty stays."""
    chapters = [
        (first, " ".join(replaced(title, find, replacement).split()) or title) for first, title in outline.chapters
    ]
    return outline._replace(chapters=tuple(chapters))


def with_correction(outline: Outline, corrected: Transcript, before: str, edit: Edit, wording: Wording) -> Outline:
    """Words that the edit retyped change in their chapter's title, once the chapter has them nowhere else."""
    if not outline.chapters:
        return outline
    chapters = list(outline.chapters)
    edges = [0, *(first for first, _ in chapters[1:]), len(corrected.words)]
    number = min(bisect_right(edges, edit.first), len(chapters)) - 1
    text = wording.text_of(corrected.words[edges[number] : edges[number + 1]])
    first, title = chapters[number]
    for old, new in _retyped_phrases(before, edit.text):
        if has_phrase(title, old) and not has_phrase(text, old):
            title = replaced(title, old, new)
    chapters[number] = (first, title)
    return outline._replace(chapters=tuple(chapters))


def _retyped_phrases(before: str, after: str) -> Iterator[tuple[str, str]]:
    """What was written, and what now stands in its place, without their marks."""
    old, new = ([word._replace(lead="", mark="") for word in split_words(text)] for text in (before, after))
    matcher = SequenceMatcher(None, [word.text.casefold() for word in old], [word.text.casefold() for word in new])
    for action, old_first, old_stop, new_first, new_stop in matcher.get_opcodes():
        phrase = join_words(old[old_first:old_stop])
        if action == "replace" and phrase.strip():
            yield phrase, join_words(new[new_first:new_stop])
