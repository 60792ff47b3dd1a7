"""Rules for what the network lets through too often: sentences that need the one before, and courtesies."""

import re
from itertools import pairwise

import numpy as np

from earmark._base.arrays import Array
from earmark.summary.document import Document

# How such a sentence opens, as its tokens' keys with a space after each: by pointing back, or by answering.
_LEANS = {
    "en": r"(?:(?:and|but|so|now|well|okay|ok|also|um|uh|i think|you know) )*"
    r"(?:(?:this|that|these|those)(?:'s|'ll)? (?!year|quarter|month|week|morning|afternoon|evening|time|fiscal)"
    r"|(?:it|they|he|she)(?:'\w+)? |(?:his|her|their|its|which|because|yes|yeah|no|not|otherwise|therefore) )",
    "pt": r"(?:(?:e|mas|então|ora|portanto|bem|por|com|é) )*"
    r"(?:(?:isso|isto|ess[ae]s?|el[ae]s?|porque|sim|tal|tais|daí) |est[ae]s? (?!ano|semana|mês|governo))",
    "zh": r"(?:(?:所以|但是|但|那|那么|而|然后|因此) )*"
    r"(?:这样|那样|这些|那些|这种|这|它|他|她|它们|他们|对|是的|因为) ",
}
_COURTESIES = re.compile(
    r"\b(?:(?:want|like|wanna)(?: to)? (?:thank|welcome)|let me thank|thank you|thanks for|forward.looking statements"
    r"|good (?:morning|afternoon|evening)|(?:quero|queria|gostaria de) (?:agradecer|cumprimentar|saudar)"
    r"|muito obrigad[oa]|谢谢|大家 ?好|欢迎 (?:大家|各位))\b"
)
_OPENING = 7  # tokens
STANDS_ALONE = 0.85  # a sentence that is so likely to be usable does, however it opens: "It is a fact that..."
ANSWER_STANDS_ALONE = 0.5  # likewise, for an answer whose words do not point back


def courtesies(document: Document) -> Array:
    """Whether each sentence greets, thanks, or gives a legal notice."""
    keys = document.tokens
    spans = pairwise([*document.first_tokens.tolist(), len(keys)])
    return np.array([bool(_COURTESIES.search(" ".join(keys[first:stop]))) for first, stop in spans])


def answers(document: Document) -> Array:
    """Whether each sentence follows another speaker's question."""
    return np.asarray(document.turn_starts & np.append(False, document.questions[:-1]))


def asking(document: Document, usable: Array) -> Array:
    """Whether each sentence tells little without its answer: a question to another speaker, or a remark on one."""
    ends_turn = np.append(document.turn_starts[1:], document.speakers.any())  # a conversation may be cut short
    remarks = np.append(False, document.questions[:-1]) & ~document.turn_starts  # "Where? Just roughly."
    return np.asarray(ends_turn & (document.questions | remarks) & (usable < STANDS_ALONE))


def leaning(document: Document, usable: Array) -> Array:
    """Whether each sentence points back or answers, and the network too doubts that it stands alone."""
    by_opening = _opens_leaning(document) & (usable < STANDS_ALONE)
    return np.asarray(by_opening | (answers(document) & (usable < ANSWER_STANDS_ALONE)))


def _opens_leaning(document: Document) -> Array:
    if document.code not in _LEANS:
        return np.zeros(document.size, bool)
    pattern = re.compile(_LEANS[document.code])
    keys = [key + " " for key in document.tokens]
    opens = [bool(pattern.match("".join(keys[first : first + _OPENING]))) for first in document.first_tokens.tolist()]
    opens[0] = False  # there is nothing to bring
    return np.array(opens)
