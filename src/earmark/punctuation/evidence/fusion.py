"""Fusing a punctuator's probabilities with what a recogniser made of the same places.

Each recogniser has a table in models/fusion.json, of one of two kinds: `Odds` for one that only writes marks, and
`Pool` for one that gives their probabilities.
"""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from earmark._base.arrays import sigmoid
from earmark._base.files import SHIPPED_MODELS
from earmark.languages.language import Language
from earmark.languages.tokens import word_key
from earmark.punctuation.speaker_statistics import nearby_sums
from earmark.transcript import Heard, Mark, Word, mark_class

Floats = NDArray[np.float32]

TABLES = SHIPPED_MODELS / "fusion.json"
_WRITES, _SCORES = "whisper", "parakeet"  # whose table serves a recogniser that has none of that kind
_UNMARKED = 40  # words without a mark, which show that the recogniser has stopped writing any
_TEXT_FLOOR, _HEARD_FLOOR = 3e-5, 1e-4  # neither is ever surer than this
_LEAST_NONE = 0.005  # its probabilities are each the highest of several frames, and may add up to over 1
_TALK_FILLERS = 2  # so many near a word show talk, not reading


class Odds(NamedTuple):
    odds: Sequence[Sequence[float]]  # how much likelier it is to write the row's mark when the column's is right
    trust: float  # a power of those odds, since it has heard the voice
    trust_by_language: Mapping[str, float]  # lower where it drops marks
    edge_trust: float  # the share of that trust where its window ended

    def fused(self, marks: Floats, words: Sequence[Word], heard: Sequence[Heard], language: Language) -> Floats:
        trust = self.trust_by_language.get(language.code, self.trust)
        odds = np.array(self.odds, np.float32)[[mark_class(each.mark) for each in heard]] ** np.float32(trust)
        edges = _edges(heard)
        odds[edges] **= np.float32(self.edge_trust)
        return marks * odds


class Pool(NamedTuple):
    """A weighted sum of log probabilities chooses no mark, a comma or an end; a second tells whether the end asks."""

    text: float
    heard: float
    edge_text: float  # the same two where its window ended
    edge_heard: float
    edge_end: float  # added to an end's score there
    edge_small: float  # and again if the next window opens with a small letter
    question_text: float
    question_heard: float
    comma: float = 0  # added to each mark's score: the best F is not at even odds
    end: float = 0
    question: float = 0
    talk_comma: float = 0  # added in talk
    talk_lone_word: float = 0  # added to an end's score in talk, after a lone word such as "Okay" that leads on

    def fused(self, marks: Floats, words: Sequence[Word], heard: Sequence[Heard], language: Language) -> Floats:
        return self.pooled(Inputs.of(marks, words, heard, language))

    def pooled(self, inputs: "Inputs") -> Floats:
        text, heard = _with_ends_merged(inputs.text), _with_ends_merged(inputs.heard)
        scores = self.text * text + self.heard * heard
        at_edges = self.edge_text * text + self.edge_heard * heard
        at_edges[:, Mark.STOP] += self.edge_end + self.edge_small * inputs.small_next
        scores[inputs.edges] = at_edges[inputs.edges]
        scores[:, Mark.COMMA] += self.comma + self.talk_comma * inputs.talk
        scores[:, Mark.STOP] += self.end + self.talk_lone_word * inputs.talk * inputs.lone
        classes = np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))
        asks = self.question_text * _question_odds(inputs.text) + self.question_heard * _question_odds(inputs.heard)
        question = classes[:, Mark.STOP] * sigmoid(asks + self.question)
        return np.column_stack([classes[:, : Mark.STOP], classes[:, Mark.STOP] - question, question]).astype(np.float32)


class Inputs(NamedTuple):
    """What a `Pool` weighs, for the place after each word."""

    text: Floats  # (words, 4) log probabilities
    heard: Floats
    edges: NDArray[np.bool_]
    small_next: NDArray[np.bool_]
    talk: Floats  # from 0 for reading to 1
    lone: NDArray[np.bool_]

    @classmethod
    def of(cls, marks: Floats, words: Sequence[Word], heard: Sequence[Heard], language: Language) -> "Inputs":
        said = np.array([each.probabilities or (0, 0, 0) for each in heard], np.float32)
        said = np.column_stack([np.maximum(1 - said.sum(1), _LEAST_NONE), said])
        small_next = np.array([word.text.islower() for word in words[1:]] + [False])
        fillers = np.array([word_key(word.text) in language.fillers for word in words])
        talk = np.minimum(nearby_sums(fillers) / _TALK_FILLERS, 1).astype(np.float32)
        lone = _lone_words(words, heard, language)
        return cls(np.log(marks + _TEXT_FLOOR), np.log(said + _HEARD_FLOOR), _edges(heard), small_next, talk, lone)


def fuse(
    marks: Floats, words: Sequence[Word], heard: Sequence[Heard | None], name: str | None, language: Language
) -> Floats:
    """The probabilities (words, 4), changed wherever a word was `heard`. `name` is the recogniser's, if known."""
    known = [each or Heard() for each in heard]
    usable = np.array([each is not None for each in heard]) & ~_unmarked(known)
    scored = np.array([len(each.probabilities) == len(Mark) - 1 for each in known])
    known = [each if whole else each._replace(probabilities=()) for each, whole in zip(known, scored, strict=True)]
    fused = marks.copy()
    for table, rows in ((_table(name, _SCORES), usable & scored), (_table(name, _WRITES), usable & ~scored)):
        if rows.any():
            fused[rows] = table.fused(marks, words, known, language)[rows]
    return fused


@cache
def _table(name: str | None, like: str) -> Odds | Pool:
    """The recogniser's own, if it is of the same kind as that of `like`."""
    stored = json.loads(TABLES.read_bytes())["recognizers"]
    table = stored[name] if stored.get(name, {}).keys() == stored[like].keys() else stored[like]
    return Odds(**table) if "odds" in table else Pool(**table)


def _edges(heard: Sequence[Heard]) -> NDArray[np.bool_]:
    """Not at the last word: where the speech itself ends, the recogniser has missed nothing."""
    return np.array([each.edge for each in heard[:-1]] + [False])


def _unmarked(heard: Sequence[Heard]) -> NDArray[np.bool_]:
    runs = np.cumsum([False, *(bool(each.mark) for each in heard[:-1])])
    return np.asarray(np.bincount(runs)[runs] >= _UNMARKED)


def _lone_words(words: Sequence[Word], heard: Sequence[Heard], language: Language) -> NDArray[np.bool_]:
    """The light words that open a sentence, fillers aside, and after which the same speaker goes on."""
    lone = np.zeros(len(words), bool)
    opens = True
    for index, word in enumerate(words[:-1]):
        key = word_key(word.text)
        goes_on = word.speaker == words[index + 1].speaker
        lone[index] = opens and goes_on and key in language.light_words
        opens = mark_class(heard[index].mark) >= Mark.STOP or not goes_on or (opens and key in language.fillers)
    return lone


def _with_ends_merged(scores: Floats) -> Floats:
    """(words, 3): no mark, a comma, and a stop or a question."""
    return np.column_stack([scores[:, : Mark.STOP], np.logaddexp(scores[:, Mark.STOP], scores[:, Mark.QUESTION])])


def _question_odds(scores: Floats) -> Floats:
    return scores[:, Mark.QUESTION] - scores[:, Mark.STOP]
