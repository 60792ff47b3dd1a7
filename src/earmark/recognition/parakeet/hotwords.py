"""Making the user's names likelier, by boosting the tokens that spell them."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

from earmark.audio.decoding import Samples
from earmark.languages.tokens import split_words
from earmark.recognition.recognizer import Hints

# Added to a token's log probability: a little to open a name, and more for each letter that already agrees.
_TO_OPEN, _A_LETTER, _MOST = 2.0, 1.5, 9.0


def terms_of(hints: Hints) -> list[str]:
    """The hotwords, and the prompt's names: a transducer cannot read a prompt, but can follow its spellings."""
    terms, opens_sentence = list(hints.hotwords), True
    words = split_words(hints.prompt)
    for word in words:
        telling = word.text[1:] if opens_sentence and len(words) > 1 and not word.mark else word.text
        if len(word.text) > 1 and telling != telling.lower():
            terms.append(word.text)
        opens_sentence = word.ends_sentence
    return terms


class Booster:
    """Terms are matched by their letters, so however the model cuts them into tokens."""

    def __init__(self, terms: Iterable[str], texts: Sequence[str]) -> None:
        """`texts` are the tokens', with a space before each that starts a word."""
        self._texts = texts
        tokens = {text: token for token, text in enumerate(texts) if text}
        self._next: defaultdict[str, set[int]] = defaultdict(set)  # from a term's start to the tokens that go on
        for term in terms:
            spelt = " " + " ".join(term.split())
            for stop in range(len(spelt)):
                following = (spelt[stop:end] for end in range(stop + 1, len(spelt) + 1))
                self._next[spelt[:stop]].update(tokens[text] for text in following if text in tokens)
        self._longest = max(map(len, self._next), default=0)

    def choose(self, probabilities: Samples, before: Sequence[int]) -> int:
        """The best token once boosted. Whether to write one at all stays the model's choice."""
        best = int(probabilities.argmax())
        score = float(probabilities[best])
        written = "".join(self._texts[token] for token in before[-self._longest - 1 :])
        for start in (place for place, letter in enumerate(written + " ") if letter == " "):
            agreed = written[start:]
            letters = len(agreed.rpartition(" ")[2])
            boost = math.exp(min(_MOST, _TO_OPEN + _A_LETTER * letters))
            for token in self._next.get(agreed, ()):
                if probabilities[token] * boost > score:
                    best, score = token, float(probabilities[token]) * boost
        return best
