"""Making the user's names likelier, by boosting the tokens that spell them."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from tokenizers import Tokenizer

from earmark.audio.decoding import Samples
from earmark.languages.tokens import split_words
from earmark.recognition.recognizer import Hints
from earmark.transcript import Word

# Added to a token's log probability: a little to open a name, and more for each letter that already agrees.
_TO_OPEN, _A_LETTER, _MOST = 3.0, 2.5, 14.0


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
    """Greedy decoding cannot turn back, so a boosted hearing counts only where it spelt a whole term."""

    def __init__(self, terms: Iterable[str], tokenizer: Tokenizer, texts: Sequence[str]) -> None:
        """`texts` are the tokens', with a space before each that starts a word."""
        self._texts = texts
        self._terms: defaultdict[str, list[list[str]]] = defaultdict(list)  # by their first word
        self._next: defaultdict[str, set[int]] = defaultdict(set)  # from a term's start to the tokens that go on
        for term in terms:
            if words := [word.text for word in split_words(term)]:
                self._terms[words[0]].append(words)
            spelt = ""
            for token in tokenizer.encode(" ".join(term.split()), add_special_tokens=False).ids:
                self._next[spelt].add(token)
                spelt += texts[token]
        self._longest = max(map(len, self._next), default=0)

    def merged(self, plain: Sequence[Word], boosted: Sequence[Word]) -> list[Word]:
        """The plain words, but the boosted ones where the two differ in a term."""
        texts = [word.text for word in boosted]
        in_terms: set[int] = set()
        for first, text in enumerate(texts):
            for term in self._terms.get(text, ()):
                if texts[first : first + len(term)] == term:
                    in_terms.update(range(first, first + len(term)))
        words: list[Word] = []
        matcher = SequenceMatcher(None, [word.text for word in plain], texts, autojunk=False)
        for kind, first, stop, other_first, other_stop in matcher.get_opcodes():
            is_term = kind != "equal" and in_terms.intersection(range(other_first, other_stop))
            words += boosted[other_first:other_stop] if is_term else plain[first:stop]
        return words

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
