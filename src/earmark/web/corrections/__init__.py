"""An editor's changes. Each takes a draft and returns the next, with a line that says what was done."""

from collections.abc import Mapping
from typing import NamedTuple

from earmark.errors import InputError, counted
from earmark.languages.tokens import split_words
from earmark.page.doubts import doubts_of
from earmark.page.outline import Outline
from earmark.transcript import Span, Transcript, join_words
from earmark.web.corrections import outlines, titles
from earmark.web.corrections.doubts import confirmed, without_doubts
from earmark.web.corrections.replacements import replacement_edits
from earmark.web.corrections.words import Edit, Wording, apply_edits, rename
from earmark.words.shown import shown_words

_LONGEST_QUOTE = 48  # characters


class Draft(NamedTuple):
    transcript: Transcript
    outline: Outline


Change = tuple[Draft, str]


def change_words(draft: Draft, edit: Edit, wording: Wording, *, confirm: bool = False) -> Change:
    """With `confirm`, the editor vouches for all the words, and not only for those that were retyped."""
    old = draft.transcript
    if not 0 <= edit.first < edit.stop <= len(old.words):
        raise InputError(f"first and stop must enclose some of the transcript's {len(old.words)} words")
    before = wording.text_of(old.words[edit.first : edit.stop])
    if confirm:
        draft = draft._replace(transcript=confirmed(old, edit.first, edit.stop))
    if edit.speaker is not None:
        settled = confirmed(draft.transcript, edit.first, edit.stop, kinds={"speaker"})
        draft = draft._replace(transcript=settled)
    if before.split() != edit.text.split():
        label = _difference(before, edit.text)
    elif edit.speaker is not None:
        label = f"gave {_quoted(before)} to {edit.speaker or 'nobody'}"
    else:
        label = f"confirmed {_quoted(before)}"
    transcript, outline = _edited(draft, [edit], wording)
    return Draft(transcript, titles.with_correction(outline, transcript, before, edit, wording)), label


def replace_everywhere(draft: Draft, find: str, replacement: str, wording: Wording) -> Change:
    edits, count = replacement_edits(draft.transcript, find, replacement, wording)
    if not count:
        raise InputError(f"{_quoted(find)} is nowhere in the transcript")
    places = counted(count, "place")
    draft = draft._replace(outline=titles.with_replacement(draft.outline, find, replacement))
    return _edited(draft, edits, wording), f"replaced {_quoted(find)} with {_quoted(replacement)} in {places}"


def rename_speakers(draft: Draft, names: Mapping[str, str]) -> Change:
    pairs = ", ".join(f"{old} to {new}" for old, new in names.items())
    return draft._replace(transcript=rename(draft.transcript, names)), f"renamed {pairs}"


def settle_doubt(draft: Draft, number: int, text: str, speaker: str | None) -> Change:
    """Accept what is there or, for an untranscribed stretch, put `text` in it."""
    transcript = draft.transcript
    doubts = doubts_of(transcript)
    if not 0 <= number < len(doubts):
        raise InputError(f"there is no such doubt: the transcript has {len(doubts)}, counted from 0")
    kind, first, stop, start, end = doubts[number]
    if kind != "untranscribed":
        label = f"confirmed {_quoted(join_words(transcript.words[first:stop]))}"
        return draft._replace(transcript=confirmed(transcript, first, stop, kinds={kind})), label
    stretch = Span(start or 0, end or 0, kind)
    draft = draft._replace(transcript=without_doubts(transcript, stretch, kinds={kind}))
    if not text.strip():
        return draft, "dismissed an untranscribed stretch"
    return _edited(draft, [Edit(first, first, text, speaker, stretch)], Wording()), f"added {_quoted(text)}"


def pick_sentence(draft: Draft, word: int, picked: bool) -> Change:
    """Add the sentence that holds the word to the summary, or drop it."""
    transcript = draft.transcript
    if not 0 <= word < len(transcript.words):
        raise InputError(f"word must be one of the transcript's {len(transcript.words)}, counted from 0")
    first, stop = outlines.sentence_at(transcript, word)
    text = _quoted(join_words(shown_words(transcript.words[first:stop])))
    if picked:
        return draft._replace(outline=outlines.with_pick(draft.outline, first, stop)), f"added {text} to the summary"
    return draft._replace(outline=outlines.without_pick(draft.outline, first, stop)), f"dropped {text} from the summary"


def rename_chapter(draft: Draft, number: int, title: str) -> Change:
    chapters = list(draft.outline.chapters)
    title = " ".join(title.split())
    if not 0 <= number < len(chapters):
        raise InputError(f"there is no such chapter: the transcript has {len(chapters)}, counted from 0")
    if not title:
        raise InputError("a chapter's title cannot be empty")
    first, old = chapters[number]
    chapters[number] = (first, title)
    outline = draft.outline._replace(chapters=tuple(chapters))
    return draft._replace(outline=outline), f"renamed the chapter {_quoted(old)} to {_quoted(title)}"


def _edited(draft: Draft, edits: list[Edit], wording: Wording) -> Draft:
    transcript, places = apply_edits(draft.transcript, edits, wording)
    return Draft(transcript, outlines.following(draft.outline, draft.transcript, transcript, places))


def _difference(before: str, after: str) -> str:
    """Only the words that differ are quoted."""
    old, new = split_words(before), split_words(after)
    for end in (0, -1):
        while old and new and old[end].written == new[end].written:
            del old[end], new[end]
    if not new:
        return f"deleted {_quoted(join_words(old))}"
    if not old:
        return f"added {_quoted(join_words(new))}"
    return f"changed {_quoted(join_words(old))} to {_quoted(join_words(new))}"


def _quoted(text: str) -> str:
    text = " ".join(text.split())
    return f"“{text}”" if len(text) <= _LONGEST_QUOTE else f"“{text[:_LONGEST_QUOTE].rstrip()}…”"
