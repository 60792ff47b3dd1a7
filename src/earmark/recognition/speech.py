"""Which sound the recogniser is given. The VAD misses speech that is distorted, or drowned in noise."""

import numpy as np

from earmark.audio.decoding import RATE, Recording, Samples
from earmark.audio.spectra import moving_mean
from earmark.audio.vad import STEP, runs, speech_probabilities

_SPEECH = 0.51  # a probability that counts as speech, which is reported if it gets no words
_HEARD = 0.35  # one that keeps a step in its window, and no more
_TRACE = 0.08  # the mean probability in a stretch that may hold a voice
_AROUND = round(1 / STEP)  # steps on each side, over which that mean is taken
_AS_LOUD, _LOUDER = 0.4, 1.4  # against the usual level of the recording's speech
_SYLLABLES, _DROWNED = 0.25, 1.0  # the least seconds of sound that is heard on its own, and of drowned speech


def speech_to_hear(recording: Recording) -> Samples:
    """The probability of speech in each of the VAD's steps, raised where the level speaks against it."""
    return recording.analysis(_doubting_the_vad)


def _doubting_the_vad(recording: Recording) -> Samples:
    found = speech_probabilities(recording)
    return with_loud_steps(found, _levels(recording)[: len(found)]) if (found > 0.5).any() else found


def with_loud_steps(probabilities: Samples, levels: Samples) -> Samples:
    usual = np.median(levels[probabilities > 0.5])
    raised = probabilities.copy()
    may_speak = (levels > _AS_LOUD * usual) & (moving_mean(probabilities, _AROUND) > _TRACE)
    raised[may_speak] = np.maximum(raised[may_speak], _HEARD)
    for first, stop in runs(may_speak):
        if (stop - first) * STEP > _SYLLABLES:  # speech must reach the higher probability somewhere
            raised[first] = max(raised[first], _SPEECH)
    for first, stop in runs(levels > _LOUDER * usual):
        missed = probabilities[first:stop][probabilities[first:stop] <= 0.5]
        if len(missed) * STEP > _DROWNED and missed.mean() > _TRACE:
            raised[first:stop] = np.maximum(raised[first:stop], _SPEECH)
    return raised


def _levels(recording: Recording) -> Samples:
    """The root mean square of each step."""
    size = round(STEP * RATE)
    whole_steps = (block[: len(block) // size * size].reshape(-1, size) for block in recording.blocks(1000 * STEP))
    return np.concatenate([np.sqrt(np.einsum("ij,ij->i", steps, steps) / size) for steps in whole_steps])
