"""Committing a word once two passes of the recogniser agree on it."""

import math
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from earmark.languages import LANGUAGES
from earmark.languages.tokens import word_key
from earmark.transcript import Word
from earmark.wording.figures import is_numeral

_SECONDS_A_LETTER = 0.15  # how far off in time weighs as much as one wrong letter
_MOST_OFF_TIME = 4  # letters
_OTHER_WORD = 2  # letters, for a match that does not end in the last committed word
_DRIFT = 0.2  # seconds by which two passes may differ on where a word lies
_PAUSE_DRIFT = 0.6  # and on which side of a pause


class Agreement:
    """Each pass hears the same buffer again, a little longer, so it starts with words that are committed already."""

    def __init__(self) -> None:
        self.committed: list[Word] = []  # those still in the buffer
        self.guessed: list[Word] = []  # the rest of the last pass
        self.until = 0.0  # where the last committed word ends
        self._last_key = ""

    def update(self, heard: Sequence[Word], sure_before: float = 0.0) -> list[Word]:
        """The newly committed words. Those that end before `sure_before` need no second pass.

        Where a pass has dropped the start of its clip, or all of it, the last one's guesses stand.
        """
        opening = (heard[0].start or 0) - _PAUSE_DRIFT if heard else math.inf
        standing = [word for word in self.guessed if (word.end or 0) < opening]
        fresh = [*standing, *heard[self._known(heard) :]]
        old = sum((word.end or 0) < sure_before for word in fresh)
        count = max(old, self._agreed(fresh)) if heard else old
        agreed, self.guessed = [], fresh[count:]
        for word in fresh[:count]:
            start = max(word.start or 0, self.until)
            self.until = max(word.end or 0, start + 0.02)
            self._last_key = word_key(word.text)
            agreed.append(word._replace(start=round(start, 3), end=round(self.until, 3)))
        self.committed += agreed
        return agreed

    def _agreed(self, fresh: Sequence[Word]) -> int:
        """Never the last word, which may be cut short, and which a recogniser closes with a stop."""
        count = 0
        for word, earlier in zip(fresh[:-1], self.guessed, strict=False):
            if word_key(word.text) != word_key(earlier.text):
                break
            count += 1
        while count and _is_number(fresh[count - 1]):  # the next pass may write "four million pounds" as "£4m"
            count -= 1
        return count

    def forget_before(self, time: float) -> list[Word]:
        """The committed words that leave the buffer when it is cut here: those whose middles lie before."""
        gone = [word for word in self.committed if word.middle < time]
        del self.committed[: len(gone)]
        return gone

    def _known(self, heard: Sequence[Word]) -> int:
        """How many of the words are the committed ones again, though perhaps spelt, split or timed otherwise."""
        said = "".join(word_key(word.text) for word in self.committed)
        costs = [len(said) + 1.0 + _OTHER_WORD if said else 0]
        text = ""
        for index, word in enumerate(heard):
            again = word_key(word.text) == self._last_key
            if (word.start or 0) > self.until + (_PAUSE_DRIFT if again else _DRIFT):
                break  # it is new, even if the pass has dropped the committed words
            if again and not index and len(self.committed) < 2:  # it lay on the far side of the cut
                return 1
            text += word_key(word.text)
            off_time = min(abs((word.end or 0) - self.until) / _SECONDS_A_LETTER, _MOST_OFF_TIME)
            costs.append(Levenshtein.distance(said, text) + off_time + (0 if again else _OTHER_WORD))
        return costs.index(min(costs))


def _is_number(word: Word) -> bool:
    """In any language, since a recogniser need not know which it hears."""
    key = word_key(word.text)
    return any(map(str.isdigit, key)) or any(is_numeral(key, code) for code in LANGUAGES)
