"""Finding the stretches of a text that have lost their marks."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

from earmark.languages.language import Language
from earmark.languages.tokens import word_count, word_key
from earmark.punctuation.cases import Case
from earmark.punctuation.registry import languages_of, load_punctuator
from earmark.punctuation.speech import Break, Speech
from earmark.transcript import Mark, Word

if TYPE_CHECKING:
    from earmark.punctuation.model import Scores

# Lengths of a run of words without a mark.
SHORT = 10  # below this, a stray capital or small letter is only a slip
SHORT_IN_LONG_TEXT = 25
DOUBTFUL, DOUBTFUL_IN_BRIEF_TEXT = 30, 20  # from this the small model is asked how many sentences it holds
CERTAIN = 80  # people hardly ever write so much without a mark
BRIEF = 150  # words in a text whose other marks prove little
_CUT_SHORT = 0.05  # an unfinished end with a smaller share of the words is only where a long text was cut
# The sentence ends that the small model must expect in a run. A longer text has marks elsewhere, so it takes more.
_ENDS_IN_BRIEF_TEXT, _ENDS_WITHOUT_CAPITALS, _ENDS_WITH_CAPITALS = 1.3, 2, 3.5


def lost_stretches(speech: Speech) -> list[range]:
    """The runs of words to punctuate. Each ends at a mark or at the end of the text, or is a cue's last word."""
    words, language = speech.words, speech.language
    ends = [index for index, word in enumerate(words, 1) if word.mark and word.kind]
    if not any(words[end - 1].kind >= Mark.STOP for end in ends):
        return [range(len(words))] if words else []
    runs = [range(a, b) for a, b in pairwise([0, *ends, len(words)]) if b - a >= SHORT or a < b == len(words)]
    verdicts = {run: _is_lost(words, run, language) for run in runs}
    doubtful = [run for run, verdict in verdicts.items() if verdict is None]
    verdicts.update(zip(doubtful, _hold_sentences(words, doubtful, language), strict=True))
    return [run for run, verdict in verdicts.items() if verdict] + _dropped_stops(speech)


def _dropped_stops(speech: Speech) -> list[range]:
    """The last word of each cue that has no mark, though the next cue opens with a capital that is no name's."""
    words, code = speech.words, speech.language.code
    if words[0].start is None:  # a line of text with no mark may well be a heading
        return []
    ends = [index for index, kind in enumerate(speech.breaks) if kind is not Break.NONE]
    after_commas = [words[index + 1].text.istitle() for index in ends if words[index].mark == ","]
    if sum(after_commas) > max(2, len(after_commas) / 2):  # every cue opens with one, as verse does
        return []
    open_ends = [
        index
        for index in ends
        if not words[index].mark and words[index].text[-1] != "." and words[index + 1].text.istitle()
    ]
    if not open_ends or code not in languages_of("maxent"):
        return []
    nearby = [range(max(0, index - 1), min(index + 4, len(words))) for index in open_ends]
    small = _quick_scores(words, nearby, code).cases[:, Case.LOWER] > 0.5
    firsts = accumulate(map(len, nearby), initial=0)
    return [
        range(index, index + 1)
        for index, run, first in zip(open_ends, nearby, firsts, strict=False)
        if small[first + run.index(index + 1)]
    ]


def _quick_scores(words: Sequence[Word], runs: Sequence[range], code: str) -> "Scores":
    """The small model's, for the runs one after another."""
    return load_punctuator("maxent").score([Word(words[index].text) for run in runs for index in run], code)


def _is_lost(words: Sequence[Word], run: range, language: Language) -> bool | None:
    """None if it takes a model to tell."""
    inside = words[run.start : run.stop]
    if not inside[-1].kind and len(run) > _CUT_SHORT * len(words):
        return True
    size = _size(inside, language)
    brief = len(words) < BRIEF
    if size < (SHORT if brief else SHORT_IN_LONG_TEXT):
        return False
    if size >= CERTAIN:
        return True
    if _lost_its_capitals(words, run, language) or _kept_only_capitals(inside, language):
        return True
    doubtful = size >= (DOUBTFUL_IN_BRIEF_TEXT if brief else DOUBTFUL)
    return None if doubtful and language.code in languages_of("maxent") else False


def _size(words: Sequence[Word], language: Language) -> float:
    """In words, or their worth in characters."""
    if not language.segmented:
        return len(words)
    return sum(word_count(word.text) for word in words) / language.characters_a_word


def _lost_its_capitals(words: Sequence[Word], run: range, language: Language) -> bool:
    inside = words[run.start : run.stop]
    if any(word.written in language.always_capital for word in inside) and _all_small(inside[1:-1]):
        return True
    before = words[run.start - 1] if run.start else None
    opens = before is None or before.mark in (".", "?", "!")
    return opens and language.cased and _all_small(inside[:SHORT])


def _kept_only_capitals(words: Sequence[Word], language: Language) -> bool:
    """Whether sentences seem to start inside the run: "... tired The road was empty It rained"."""
    common = language.function_words
    starts = sum(
        word.text.istitle() and word_key(word.text) in common and word.text[:2] not in ("I", "I'", "I’")
        for before, word, after in zip(words, words[1:], words[2:], strict=False)
        if after.text.islower() and not word.lead and not before.mark
    )
    return starts >= 2


def _hold_sentences(words: Sequence[Word], runs: Sequence[range], language: Language) -> list[bool]:
    """Whether the small model expects several sentences to end well inside each run."""
    if not runs:
        return []
    ends = _quick_scores(words, runs, language.code).marks[:, Mark.STOP :].sum(1)
    verdicts = []
    for run, (first, stop) in zip(runs, pairwise(accumulate(map(len, runs), initial=0)), strict=True):
        in_long_text = (
            _ENDS_WITHOUT_CAPITALS if _all_small(words[run.start + 1 : run.stop - 1]) else _ENDS_WITH_CAPITALS
        )
        enough = _ENDS_IN_BRIEF_TEXT if len(words) < BRIEF else in_long_text
        verdicts.append(bool(ends[first + 2 : stop - 2].sum() > enough))
    return verdicts


def _all_small(words: Sequence[Word]) -> bool:
    return all(word.text == word.text.lower() for word in words)
