"""What the input itself says of its marks: its turns, line ends, capitals and spelling."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from earmark.languages.language import Language
from earmark.languages.tokens import may_end_sentence, word_key
from earmark.languages.zh import dictionary_words
from earmark.punctuation.cases import Case, opens_anew, spelt_runs
from earmark.punctuation.speech import Break
from earmark.transcript import Mark, Word

Floats = NDArray[np.float32]

_NEVER = 1e-12
_RARELY = 1e-3
_TURN_GOES_ON = 0.02  # the odds that a sentence runs across a change of speaker
_STRAY_CAPITAL = 0.01  # the odds of a capital that neither the word nor a stop accounts for
_LINE_PAUSE = 0.7  # seconds between two cues
_LINE_PAUSE_ODDS = np.array([1, 2, 8, 8], np.float32)  # by Mark
_LINE_PRIOR = 2  # line ends' worth of belief that they say nothing
_LINE_ROUNDS = 4

_DIGIT, _UNIT = "[零〇一二两兩三四五六七八九]", "[十百千万萬亿億]"
_NUMERAL = f"(?:{_DIGIT}|{_UNIT})"
# The character before each place that lies inside a Chinese figure: 百分|之|五|点|二, 三|十|五.
_INSIDE_FIGURE = re.compile(
    f"(?<=分)之(?={_NUMERAL})|{_NUMERAL}(?=[点點]{_DIGIT})|(?<={_NUMERAL})[点點](?={_DIGIT})|{_DIGIT}(?={_UNIT})"
)


def layout_odds(words: Sequence[Word], breaks: Sequence[Break], language: Language) -> Floats:
    """(words, 4) by Mark: where a sentence must end, and where no mark may stand."""
    odds = np.ones((len(words), len(Mark)), np.float32)
    timed = words[0].start is not None and not words[0].estimated
    for run, _ in spelt_runs(words, language):
        closed = words[run[-1]].text.lower() not in language.function_words  # else maybe "the u k, i think"
        odds[run.start : run.stop - (1 if closed else 2), Mark.COMMA :] = _RARELY
    if language.segmented:
        keys = [word_key(word.text) for word in words]
        odds[_inside_figures(keys), Mark.COMMA :] = _RARELY
        odds[_inside_dictionary_words(keys), Mark.COMMA :] = _NEVER
    for index, (word, following) in enumerate(pairwise(words)):
        if breaks[index] is Break.TURN or word.speaker != following.speaker:
            # Speakers that come with word times were often found by a machine, and may be off by a word.
            goes_on = _TURN_GOES_ON if timed and breaks[index] is not Break.TURN else _NEVER
            odds[index] = (goes_on, goes_on, 1, 1)
        elif following.text[0] in "%‰°":
            odds[index, Mark.COMMA :] = _NEVER
        elif word.text[-1] == "." and not may_end_sentence(word.text):
            odds[index, Mark.STOP] = _NEVER
    return odds


def _inside_dictionary_words(keys: Sequence[str]) -> NDArray[np.bool_]:
    inside = np.ones(len(keys), bool)
    inside[np.array(dictionary_words(keys)) - 1] = False
    return inside


def _inside_figures(keys: Sequence[str]) -> NDArray[np.bool_]:
    places = [found.end() for found in _INSIDE_FIGURE.finditer("".join(keys))]
    return np.isin(np.cumsum([len(key) for key in keys]), places)


def capital_odds(words: Sequence[Word], cases: Floats) -> Floats:
    """(words, 4) by Mark. A capital that its word would not have inside a sentence is all that is left of a stop."""
    odds = np.ones((len(words), len(Mark)), np.float32)
    for index, (word, following) in enumerate(pairwise(words)):
        if following.text.istitle() and not word.mark and not opens_anew(word) and word.speaker == following.speaker:
            its_own = max(1 - cases[index + 1, Case.LOWER], _STRAY_CAPITAL)
            odds[index, : Mark.STOP] = its_own, its_own**2  # a comma would leave the capital standing
    return odds


def line_odds(words: Sequence[Word], breaks: Sequence[Break], marks: Floats) -> Floats:
    """(words, 4) by Mark, from the ends of cues or lines whose words have no times of their own.

    A subtitler ends a cue at a mark, and automatic captions end one anywhere. So how often a line ends at each class of
    mark is estimated from this very text and the probabilities of its `marks`, by expectation maximisation.
    """
    untimed = np.array([word.start is None or word.estimated for word in words])
    ends = (np.array(breaks) == Break.LINE) & untimed
    odds = np.ones_like(marks)
    if not ends.any():
        return odds
    for _ in range(_LINE_ROUNDS):
        believed = marks * odds
        believed /= believed.sum(1, keepdims=True)
        believed[:, Mark.STOP :] = believed[:, Mark.STOP :].sum(1, keepdims=True)  # the two end lines alike
        rates = (believed[ends].sum(0) + _LINE_PRIOR * ends.mean()) / (believed.sum(0) + _LINE_PRIOR)
        odds = np.where(ends[:, None], rates, 1 - rates).astype(np.float32)
    # Cues also break at phrases that only might have a comma, so a line's end is no reason to write one.
    odds[ends, Mark.NONE] = odds[ends, Mark.COMMA]
    pauses = np.array([(following.start or 0) - (word.end or 0) for word, following in pairwise(words)] + [0])
    odds[ends & (pauses >= _LINE_PAUSE)] *= _LINE_PAUSE_ODDS
    return odds
