"""Wording for live captions, where what has been shown never changes."""

from collections.abc import Sequence
from itertools import pairwise

from earmark.languages import language_for
from earmark.languages.tokens import word_key
from earmark.transcript import Word
from earmark.wording.figures import may_open_figure
from earmark.wording.glossary import Glossary
from earmark.wording.respelling import Changes, respeller_for
from earmark.wording.stage import report_changes, reworded

_LOOKAHEAD = 3  # words that a number waits for; any other waits for one, which may be a filler or a repeat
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
        if last.shown == "" and not last.absorbed:
            return False
        if any(word.ends_sentence for word in words[count : len(self._held)]):
            return True
        visible = [at for at, word in enumerate(words) if word.shown != ""]
        following = next((at for at in visible if at >= count), None)
        if following is None or following > max(count, len(self._held)):
            return False  # a filler that has no mark yet may end the sentence
        young = visible[-_LOOKAHEAD:]
        return not any(self._may_grow(words[at], words[after]) for at, after in pairwise(young) if at < count)

    def _may_grow(self, word: Word, following: Word) -> bool:
        """Whether more words may yet make it part of a figure, an address or a name."""
        if word.mark:
            return False
        key, next_key = word_key(word.text), word_key(following.text)
        language = language_for(word.language or self._language)
        if self._glossary and respeller_for(self._glossary, language).may_continue(key):
            return True
        return may_open_figure(key, language.code) or next_key in ("dot", "ponto", "arroba")

    def _worded(self, words: Sequence[Word]) -> list[Word]:
        after_context = self._reworded([*self._context, *words])[len(self._context) :]
        # A word cannot join a figure that has been shown without it.
        return self._reworded(words) if words and after_context[0].absorbed else after_context

    def _reworded(self, words: Sequence[Word]) -> list[Word]:
        return reworded(words, self._language, clean=self._clean, glossary=self._glossary, changes=Changes())

    def _release(self, words: Sequence[Word], count: int) -> list[Word]:
        given = list(words[:count])
        if self._glossary and any(word.shown for word in given):
            changes = Changes()
            reworded(given, self._language, clean=False, glossary=self._glossary, changes=changes)
            report_changes(changes)
        self._context = [*self._context, *self._held[:count]][-_CONTEXT:]
        self._held = self._held[count:]
        return given
