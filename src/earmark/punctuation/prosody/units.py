"""Where in the signal each word, syllable and phone lies.

Phones that the input timed are used as they are. Otherwise a word is divided in proportion to the sounds of its
spelling, and each boundary then moves to the nearby rise or fall of energy that those sounds lead one to expect.
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from earmark.audio.pitch import FRAME_RATE, Contours
from earmark.languages.syllables.phones import Pronunciation, Sound, is_silence, pronounce, read_phones
from earmark.languages.tokens import word_key
from earmark.punctuation.prosody.tracks import Stretches, statistics_of
from earmark.punctuation.speaker_statistics import Indexes, Values, shifted, word_times
from earmark.transcript import Span, Word

LONGEST_WORD = 5.0  # seconds; what a word is said to last beyond that is not speech
_OVERHANG = 0.2  # seconds for which a word may go on after the end that the recogniser gave it
_AUDIBLE = 28.0  # dB under a word's peak
_LENGTHS = np.array([1.0, 0.8, 1.3])  # relative, by Sound
_STRESSED = 1.4  # how much longer a stressed vowel is
_REACH = 6  # frames that a boundary moves at most


class Units(NamedTuple):
    """All stretches are in frames of the contours, in spoken order."""

    words: Stretches
    syllables: Stretches
    phones: Stretches
    sounds: Indexes  # for each phone, its Sound
    measured: NDArray[np.bool_]  # for each phone, whether the input timed it
    stressed: Indexes  # for each word, the index of its stressed syllable
    last_syllable: Indexes  # for each word
    last_phone: Indexes  # for each word
    vowel: Indexes  # for each syllable, the index of its loudest phone


def find_units(words: Sequence[Word], language: str | None, contours: Contours) -> Units:
    """Of at least one timed word. Units outside the contours are empty."""
    timed = [[phone for phone in word.phones if not is_silence(phone.label)] if word.phones else () for word in words]
    said = [_pronunciation(word, phones, language) for word, phones in zip(words, timed, strict=True)]
    sounds = np.fromiter(chain.from_iterable(one.sounds for one in said), np.intp)
    sizes = np.fromiter(chain.from_iterable(one.sizes for one in said), np.intp)
    counts = np.array([len(one.sizes) for one in said])
    stressed = np.cumsum(counts) - counts + [one.stress for one in said]
    opening, closing = np.cumsum(sizes) - sizes, np.cumsum(sizes) - 1  # each syllable's first and last phone
    parents = np.repeat(np.arange(len(sizes)), sizes)
    vowel = np.lexsort((-sounds, parents))[opening]
    lengths = _LENGTHS[sounds]
    lengths[vowel[stressed]] *= _STRESSED
    energy = np.pad(contours.energy.astype(np.float64), (0, 1), "edge")
    # A syllable that opens with a consonant begins with a fall, even after another consonant.
    rises = np.sign(np.diff(sounds, prepend=0)), np.where(sounds[opening] == Sound.VOWEL, 0, -1)
    spans = _spoken_spans(words, contours)
    syllables = _divide(spans, counts, np.add.reduceat(lengths, opening), rises[1], energy)
    phones = _divide(syllables, sizes, lengths, rises[0], energy)
    last_syllable = np.cumsum(counts) - 1
    measured = np.repeat([bool(one) for one in timed], [len(one.sounds) for one in said])
    if measured.any():
        starts, ends = np.array([phone[:2] for phone in chain.from_iterable(timed)]).T
        phones.first[measured], phones.stop[measured] = _in_frames(starts, ends, contours)
        syllables = _joined(phones, opening, closing)
        spans = _joined(syllables, last_syllable - counts + 1, last_syllable)
    return Units(spans, syllables, phones, sounds, measured, stressed, last_syllable, closing[last_syllable], vowel)


def _pronunciation(word: Word, phones: Sequence[Span], language: str | None) -> Pronunciation:
    spelt = pronounce(word_key(word.text), language)
    return read_phones([phone.label for phone in phones], spelt) if phones else spelt


def _in_frames(starts: Values, ends: Values, contours: Contours) -> Stretches:
    times = np.array([starts, ends.clip(starts, starts + LONGEST_WORD)]) - contours.start
    return Stretches(*np.round(times * FRAME_RATE).clip(0, len(contours.energy)).astype(np.intp))


def _joined(parts: Stretches, first: Indexes, last: Indexes) -> Stretches:
    return Stretches(parts.first[first], np.maximum(parts.first[first], parts.stop[last]))


def _spoken_spans(words: Sequence[Word], contours: Contours) -> Stretches:
    """Recognisers end words early or fill them with silence, so the edges are moved to those of the sound."""
    starts, ends = word_times(words)
    reach = _in_frames(starts, ends + np.fmin(0.7 * (shifted(starts, 1) - ends), _OVERHANG).clip(0), contours)
    energy = contours.energy.astype(np.float64)
    peaks = statistics_of(energy, reach).max
    noise = np.quantile(energy, 0.03)
    thresholds = np.minimum(np.maximum(peaks - _AUDIBLE, noise + 6), peaks - 10)
    frames, owners = reach.frames()
    places = Stretches(np.cumsum(reach.sizes) - reach.sizes, np.cumsum(reach.sizes))
    audible = places.narrowed(energy[frames] >= thresholds[owners])
    return Stretches(reach.first + audible.first - places.first, reach.first + audible.stop - places.first)


def _divide(wholes: Stretches, counts: Indexes, lengths: Values, rises: Indexes, energy: Values) -> Stretches:
    """Cut each whole into `counts` parts; `rises` is 1, -1 or 0 by what the energy should do as each part begins."""
    parents = np.repeat(np.arange(len(counts)), counts)
    opening = np.cumsum(counts) - counts
    shares = lengths * (wholes.sizes / np.add.reduceat(lengths, opening))[parents]
    before = np.cumsum(shares) - shares
    first = wholes.first[parents] + np.round(before - before[opening][parents]).astype(np.intp)
    reach = 0.45 * np.minimum(shares, np.roll(shares, 1))
    reach[opening] = 0
    moves = np.arange(-_REACH, _REACH + 1)
    change = np.diff(energy, prepend=energy[0])[(first[:, None] + moves).clip(0, len(energy) - 1)]
    gains = rises[:, None] * change - 0.3 * np.abs(moves)  # dB; a move must be worth its distance
    first += moves[np.where(np.abs(moves) <= reach[:, None], gains, -np.inf).argmax(axis=1)]
    stop = np.roll(first, -1)
    stop[opening + counts - 1] = wholes.stop
    return Stretches(first, np.maximum(first, stop))
