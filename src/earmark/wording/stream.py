"""Wording for live captions, where what has been shown never changes."""

from collections.abc import Sequence

from earmark.transcript import Word
from earmark.wording.glossary import Glossary
from earmark.wording.respelling import Changes
from earmark.wording.stage import report_changes, reworded

_LOOKAHEAD = 4  # words that may still change how the one before them is shown
_CONTEXT = 12  # words already given out that the rules may look back at
_MOST_HELD = 40


class WordingStream:
    """Takes words whose marks are settled, and gives each back with its `shown` once nothing can change that."""

    def __init__(self, language: str, *, clean: bool = True, glossary: Glossary | None = None) -> None:
        self._language, self._clean, self._glossary = language, clean, glossary
        self._context: list[Word] = []
        self._held: list[Word] = []

    def push(self, words: Sequence[Word], upcoming: Sequence[Word] = ()) -> list[Word]:
        """`upcoming` are words that were heard after these and have no marks yet. They spare most of the wait."""
        self._held += words
        if not (self._clean or self._glossary):
            return self._release(self._held, len(self._held))
        ahead = self._worded([*self._held, *upcoming])
        count = len(self._held)
        while count and not self._may_stop(ahead, count):
            count -= 1
        if len(self._held) - count > _MOST_HELD:
            return self.flush()
        return self._release(ahead, count)

    def flush(self) -> list[Word]:
        """The rest, at a pause or at the end."""
        return self._release(self._worded(self._held), len(self._held))

    def _may_stop(self, words: Sequence[Word], count: int) -> bool:
        """Not within a figure, nor after a hidden word, which may owe the next its capital."""
        last = words[count - 1]
        if count < len(words) and words[count].absorbed:
            return False
        if last.ends_sentence:
            return True
        visible = [word for word in words[count:] if word.shown != ""]
        settled = len(visible) >= _LOOKAHEAD - 1 or any(word.ends_sentence for word in words[count:])
        next_hidden = count < len(words) and words[count].shown == ""
        return settled and (last.shown != "" or last.absorbed) and not (next_hidden and count >= len(self._held))

    def _worded(self, words: Sequence[Word], changes: Changes | None = None) -> list[Word]:
        for context in (self._context, []):
            every = [*context, *words]
            counted = Changes() if changes is None else changes
            result = reworded(every, self._language, clean=self._clean, glossary=self._glossary, changes=counted)
            # A word cannot join a figure that has been shown without it.
            if not (words and result[len(context)].absorbed):
                break
        return result[len(context) :]

    def _release(self, words: Sequence[Word], count: int) -> list[Word]:
        given = list(words[:count])
        if self._glossary and any(word.shown for word in given):
            changes = Changes()
            reworded(given, self._language, clean=False, glossary=self._glossary, changes=changes)
            report_changes(changes)
        self._context = [*self._context, *self._held[:count]][-_CONTEXT:]
        self._held = self._held[count:]
        return given
