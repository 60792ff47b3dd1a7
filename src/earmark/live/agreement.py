"""Committing a word once two passes of the recogniser agree on it."""

from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from earmark.languages.tokens import word_key
from earmark.transcript import Word

_SECONDS_A_LETTER = 0.15  # how far off in time weighs as much as one wrong letter
_MOST_OFF_TIME = 4  # letters
_DRIFT = 0.2  # seconds by which two passes may differ on where a word lies


class Agreement:
    """Each pass hears the same buffer again, a little longer, so it starts with words that are committed already."""

    def __init__(self) -> None:
        self.committed: list[Word] = []  # those still in the buffer
        self.guessed: list[Word] = []  # the rest of the last pass
        self.until = 0.0  # where the last committed word ends

    def update(self, heard: Sequence[Word], sure_before: float = 0.0) -> list[Word]:
        """The newly committed words. Those that end before `sure_before` need no second pass."""
        fresh = list(heard[self._known(heard) :])
        count = 0
        for word, earlier in zip(fresh, self.guessed, strict=False):
            if word_key(word.text) != word_key(earlier.text):
                break
            count += 1
        # The last word may be cut short, and a recogniser closes whatever it hears last with a stop.
        count = max(min(count, len(fresh) - 1), sum((word.end or 0) < sure_before for word in fresh))
        agreed, self.guessed = [], fresh[count:]
        for word in fresh[:count]:
            start = max(word.start or 0, self.until)
            self.until = max(word.end or 0, start + 0.02)
            agreed.append(word._replace(start=round(start, 3), end=round(self.until, 3)))
        self.committed += agreed
        return agreed

    def forget_before(self, time: float) -> list[Word]:
        """The committed words that leave the buffer when it is cut here: those whose middles lie before."""
        gone = [word for word in self.committed if (word.start or 0) + (word.end or 0) < 2 * time]
        del self.committed[: len(gone)]
        return gone

    def _known(self, heard: Sequence[Word]) -> int:
        """How many of the words are the committed ones again, though perhaps spelt, split or timed otherwise."""
        said = "".join(word_key(word.text) for word in self.committed)
        costs = [len(said) + bool(said) * 1.0]
        text = ""
        for word in heard:
            if (word.start or 0) > self.until + _DRIFT:  # new, even if the pass has dropped the committed words
                break
            text += word_key(word.text)
            off_time = abs((word.end or 0) - self.until) / _SECONDS_A_LETTER
            costs.append(Levenshtein.distance(said, text) + min(off_time, _MOST_OFF_TIME))
        return costs.index(min(costs))
