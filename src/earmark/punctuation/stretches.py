"""Finding the stretches of a text that have lost their marks."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from earmark.languages.language import Language
from earmark.languages.tokens import word_count, word_key
from earmark.punctuation.registry import languages_of, load_punctuator
from earmark.transcript import Mark, Word

# Lengths of a run of words without a mark.
SHORT = 10  # below this, a stray capital or small letter is only a slip
DOUBTFUL = 30  # from this, or two thirds of it in a brief text, the small model is asked how many sentences it holds
CERTAIN = 80  # people hardly ever write so much without a mark
BRIEF = 150  # words in a text whose other marks prove little


def lost_stretches(words: Sequence[Word], language: Language) -> list[range]:
    """The runs of words to punctuate. Each ends at a mark or at the end of the text."""
    ends = [index for index, word in enumerate(words, 1) if word.mark and word.kind]
    if not any(words[end - 1].kind >= Mark.STOP for end in ends):
        return [range(len(words))] if words else []
    runs = [range(a, b) for a, b in pairwise([0, *ends, len(words)]) if b - a >= SHORT or a < b == len(words)]
    verdicts = {run: _is_lost(words, run, language) for run in runs}
    doubtful = [run for run, verdict in verdicts.items() if verdict is None]
    verdicts.update(zip(doubtful, _hold_sentences(words, doubtful, language), strict=True))
    return [run for run, verdict in verdicts.items() if verdict]


def _is_lost(words: Sequence[Word], run: range, language: Language) -> bool | None:
    """None if it takes a model to tell."""
    inside = words[run.start : run.stop]
    if not inside[-1].kind and len(run) > len(words) / 20:  # an unfinished end, unless a long text was merely cut short
        return True
    size = _size(inside, language)
    brief = len(words) < BRIEF
    if size < (SHORT if brief else 2.5 * SHORT):
        return False
    if size >= CERTAIN:
        return True
    if _lost_its_capitals(words, run, language) or _kept_only_capitals(inside, language):
        return True
    doubtful = size >= (DOUBTFUL * 2 / 3 if brief else DOUBTFUL)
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
    # After "Inc." or "etc." a small letter is in order.
    opens = before is None or (
        before.mark in (".", "?", "!") and before.text not in ("etc", "Inc", "Ltd", "Co", "Corp")
    )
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
    untimed = [Word(words[index].text) for run in runs for index in run]
    ends = load_punctuator("maxent").score(untimed, language.code).marks[:, Mark.STOP :].sum(1)
    verdicts = []
    for run, (first, stop) in zip(runs, pairwise(accumulate(map(len, runs), initial=0)), strict=True):
        # In a longer text that has marks elsewhere, and above all where the run has capitals, it takes more.
        in_long_text = 2 if _all_small(words[run.start + 1 : run.stop - 1]) else 3.5
        enough = 1.3 if len(words) < BRIEF else in_long_text
        verdicts.append(bool(ends[first + 2 : stop - 2].sum() > enough))
    return verdicts


def _all_small(words: Sequence[Word]) -> bool:
    return all(word.text == word.text.lower() for word in words)
