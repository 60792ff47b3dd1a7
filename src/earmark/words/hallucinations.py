"""Text that a recogniser probably made up, in silence or in a loop. It is flagged, never removed."""

from collections.abc import Sequence

from earmark.languages.tokens import word_key
from earmark.transcript import Word

_LONGEST_PHRASE = 40  # words
_COPIES = {1: 8, 2: 5}  # people do say "no, no, no"; longer phrases need 4 copies, and whole sentences 3


def flag_loops(words: Sequence[Word]) -> list[Word]:
    """The words, with `suspect` set on all but the first copy of a phrase that comes many times in a row."""
    keys = [word_key(word.text) for word in words]
    looping: set[int] = set()
    for period in range(1, _LONGEST_PHRASE + 1):
        needed = period * (_COPIES.get(period, 4 if period < 8 else 3) - 1)
        stop = 0
        for probe in range(period, len(keys), needed):  # a loop that is long enough covers one of these
            if probe < stop or keys[probe] != keys[probe - period]:
                continue
            first = stop = probe
            while first > period and keys[first - 1] == keys[first - 1 - period]:
                first -= 1
            while stop < len(keys) and keys[stop] == keys[stop - period]:
                stop += 1
            if stop - first >= needed:
                looping.update(range(first, stop))
    flagged = list(words)
    for i in looping:
        flagged[i] = words[i]._replace(suspect=True)
    return flagged


def heard_in_silence(no_speech: float, log_probability: float | None, words: int, seconds: float) -> bool:
    """Whether one of Whisper's segments is likely to hold no speech, from its `no_speech_prob` and `avg_logprob`.

    `no_speech_prob` is high for real speech too when its window opens with silence, so a second sign is needed:
    an unsure decoder, or far too few words for the time.
    """
    unsure = no_speech > 0.9 if log_probability is None else log_probability < -0.8
    return no_speech > 0.6 and (unsure or words < seconds / 3)
