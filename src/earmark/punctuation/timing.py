"""Pauses, durations and changes of speaker, in terms that carry over from one recogniser to another.

Some recognisers end every word early, some report true silences, and some fold a pause into the word before or after
it. So a gap counts only beyond the typical one, and a duration only against what the spelling and the speaker's rate
lead one to expect.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from earmark.languages.tokens import is_unspaced, word_key
from earmark.punctuation.speaker_statistics import (
    Indexes,
    Values,
    as_features,
    run_starts,
    shifted,
    speaker_medians,
    speaker_numbers,
    word_times,
)
from earmark.transcript import Word

TIMING_NAMES = (
    "speaker_change",  # 1 if another speaker says the next word; the only column that needs no times
    "pause_known",  # 0 without times, at the last word, and beside a word whose times are estimated
    "pause",  # the gap after the word beyond the typical gap, on a log scale
    "pause_short",  # three ramps from 0 to 1 over that gap, so that a linear model can bend
    "pause_medium",
    "pause_long",
    "previous_pause",
    "next_pause",
    "lengthening",  # log of the duration over the expected one
    "excess",  # the seconds by which the word outlasts the expected duration, on a log scale
    "previous_excess",
    "next_excess",
    "onset_excess",  # the same for the time from this word's start to the next one's
    "slack",  # the pause, with what the two words around it may have swallowed
    "run",  # how long the speech has gone on without a pause
)
PAUSE_NAMES = ("pause_known", "pause", "pause_short", "pause_medium", "pause_long")  # the paper's TimeGap

_VOWEL_GROUPS = re.compile("[aeiouyà-æè-ïò-öø-ý]+")
_LONGEST_TYPICAL_GAP = 0.1  # seconds; in a few slow words the median gap may be a real pause
_BREATH = 0.2  # seconds of pause that end a run of speech


def untimed(count: int) -> NDArray[np.float32]:
    """The features of so many words when nothing is known of how they were said."""
    return np.zeros((count, len(TIMING_NAMES)), np.float32)


def timing_features(words: Sequence[Word]) -> NDArray[np.float32]:
    """(words, TIMING_NAMES) for the place after each word. Normalised within the words given; zero where unknown."""
    speakers = speaker_numbers(words)
    change = np.diff(speakers, append=speakers[-1:]) != 0
    if not words or words[0].start is None:
        features = untimed(len(words))
        features[:, 0] = change
        return features
    starts, ends = word_times(words)
    measured = np.where([word.estimated for word in words], np.nan, 1.0)
    pauses, durations = pauses_and_durations(starts * measured, ends * measured)
    expected = expected_durations(words, durations, speakers)
    excess = durations - expected
    # Speech itself stretches a word by up to a third; more than that is probably silence.
    swallowed = np.nan_to_num(excess - expected / 3).clip(0)
    slack = pauses + swallowed + np.nan_to_num(shifted(swallowed, 1)) / 2
    return as_features(
        [
            change.astype(np.float64),
            np.isfinite(pauses).astype(np.float64),
            _log_scale(pauses),
            _ramp(pauses, 0.0, 0.1),
            _ramp(pauses, 0.1, 0.4),
            _ramp(pauses, 0.4, 1.2),
            shifted(_log_scale(pauses), -1),
            shifted(_log_scale(pauses), 1),
            (2 * np.log(durations / expected)).clip(-3, 3),
            _log_scale(excess),
            shifted(_log_scale(excess), -1),
            shifted(_log_scale(excess), 1),
            _log_scale(pauses + excess),
            _log_scale(slack),
            np.log1p(_runs(starts, ends, (slack >= _BREATH) | change)) * np.where(np.isnan(pauses), np.nan, 0.7),
        ]
    )


def pauses_and_durations(starts: Values, ends: Values) -> tuple[Values, Values]:
    """Seconds, once the gap that the recogniser leaves after any word is given back to the word."""
    gaps = (shifted(starts, 1) - ends).clip(0)
    known = gaps[~np.isnan(gaps)]
    typical = min(float(np.quantile(known, 0.5, method="lower")), _LONGEST_TYPICAL_GAP) if len(known) else 0.0
    durations = np.where(ends > starts, ends - starts + np.fmin(gaps, typical), np.nan)
    # Such gaps scatter by about half their size, which is no sign of a pause.
    return (gaps - 1.5 * typical).clip(0), durations


def expected_durations(words: Sequence[Word], durations: Values, speakers: Indexes) -> Values:
    """Seconds that each word would take at its speaker's median rate."""
    sizes = np.array([spoken_size(word.text) for word in words])
    expected: Values = sizes * np.exp(speaker_medians(np.log(durations / sizes), speakers))
    return expected


@lru_cache(maxsize=1 << 16)
def spoken_size(text: str) -> float:
    """About how many seconds a word takes to say, from its spelling in any language."""
    key = word_key(text)
    characters = sum(map(is_unspaced, key))
    letters = sum(map(str.isalpha, key)) - characters
    groups = len(_VOWEL_GROUPS.findall(key))
    if key.isascii() and key.isalpha() and not groups:  # spelt out, as in "tv"
        return 0.05 + 0.13 * letters
    figures = sum(character.isdigit() or character in "%$€£&@+" for character in key.replace("000", "0"))
    return 0.03 + 0.045 * letters + 0.024 * groups + 0.17 * characters + 0.24 * figures


def _log_scale(seconds: Values) -> Values:
    """Linear near zero, 1 at about a quarter of a second, and level from three seconds."""
    scaled: Values = 0.6 * np.arcsinh(seconds.clip(-3, 3) / 0.1)
    return scaled


def _ramp(values: Values, low: float, high: float) -> Values:
    return ((values - low) / (high - low)).clip(0, 1)


def _runs(starts: Values, ends: Values, breaks: NDArray[np.bool_]) -> Values:
    """Seconds from the last break before each word to the word's end, at most six."""
    runs: Values = (ends - starts[run_starts(breaks)]).clip(0, 6)
    return runs
