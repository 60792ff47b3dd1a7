"""Which of the base model's 250,000 pieces to keep."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from earmark.languages.tokens import HAN, split_words, word_key
from earmark.punctuation.neural.pieces import UNKNOWN, Splitter
from earmark.training.neural.windows import TextSource

SIZE = 42_000
_ALWAYS = re.compile(f"▁?[!-@\\[-~ß-ÿ€£]?|[{HAN}]")  # so that any word in these scripts can be spelt
_LIKELY = re.compile(f"▁?[a-zà-ü0-9]+|[{HAN}]+")
_CHARACTERS_A_SOURCE = 6_000_000


def pruned(vocabulary: Sequence[tuple[str, float]], sources: Sequence[TextSource]) -> list[int]:
    """The ids of the commonest pieces in the texts. The base model's own frequencies stand in for other subjects."""
    splitter, counts = Splitter(vocabulary), np.zeros(len(vocabulary))
    for source in sources:
        stride = sum(map(len, source.texts)) // _CHARACTERS_A_SOURCE + 1
        tokens = Counter(re.split(r"[\s，。？！、]+", " ".join(source.texts[::stride]).lower()))
        # Each distinct token is counted once, which favours the pieces that build many words.
        keys = [word_key(word.text) for word in split_words(" ".join(list(tokens)[:60_000]))]
        counts += np.bincount(splitter.split(keys).ids, minlength=len(vocabulary))
    prior = np.array([np.exp(score) if _LIKELY.fullmatch(piece) else 0 for piece, score in vocabulary])
    always = np.array(
        [index <= UNKNOWN or bool(_ALWAYS.fullmatch(piece)) for index, (piece, _) in enumerate(vocabulary)]
    )
    worth = np.where(always, np.inf, counts + 1e4 * prior)
    return sorted(np.argsort(-worth, kind="stable")[:SIZE].tolist())
