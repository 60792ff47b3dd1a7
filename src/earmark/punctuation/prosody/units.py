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
_PAUSE_SHARE = 0.7  # and the most of the following pause that it may take
_AUDIBLE, _SURELY_AUDIBLE = 28.0, 10.0  # dB under a word's peak: in silence, and in any noise
_OVER_NOISE = 6.0  # dB
_LENGTHS = np.array([1.0, 0.8, 1.3])  # relative, by Sound
_STRESSED = 1.4  # how much longer a stressed vowel is
_REACH = 6  # frames that a boundary moves at most
_REACH_SHARE = 0.45  # and the share of the shorter part beside it, so that two never cross
_MOVE_COST = 0.3  # dB a frame: a move must be worth its distance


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
    counts = np.array([len(one.sizes) for one in said])  # of each word's syllables, as `sizes` is of their phones
    first_syllable, last_syllable = _ends(counts)
    opening, closing = _ends(sizes)  # each syllable's first and last phone
    stressed = first_syllable + np.array([one.stress for one in said], np.intp)
    syllable_of = np.repeat(np.arange(len(sizes)), sizes)
    vowel = np.lexsort((-sounds, syllable_of))[opening]

    lengths = _LENGTHS[sounds]
    lengths[vowel[stressed]] *= _STRESSED
    energy = np.pad(contours.energy.astype(np.float64), (0, 1), "edge")
    phone_rises = np.sign(np.diff(sounds, prepend=0))
    # A syllable that opens with a consonant begins with a fall, even after another consonant.
    syllable_rises = np.where(sounds[opening] == Sound.VOWEL, 0, -1)
    spans = _spoken_spans(words, contours)
    syllables = _divide(spans, counts, np.add.reduceat(lengths, opening), syllable_rises, energy)
    phones = _divide(syllables, sizes, lengths, phone_rises, energy)

    measured = np.repeat([bool(one) for one in timed], [len(one.sounds) for one in said])
    if measured.any():
        starts, ends = np.array([phone[:2] for phone in chain.from_iterable(timed)]).T
        phones.first[measured], phones.stop[measured] = _in_frames(starts, ends, contours)
        syllables = _joined(phones, opening, closing)
        spans = _joined(syllables, first_syllable, last_syllable)
    return Units(spans, syllables, phones, sounds, measured, stressed, last_syllable, closing[last_syllable], vowel)


def _ends(counts: Indexes) -> tuple[Indexes, Indexes]:
    """The index of each whole's first part and of its last, given how many parts each has."""
    stops = np.cumsum(counts)
    return stops - counts, stops - 1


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
    pauses = shifted(starts, 1) - ends
    overhangs = np.fmin(_PAUSE_SHARE * pauses, _OVERHANG).clip(0)
    reach = _in_frames(starts, ends + overhangs, contours)
    energy = contours.energy.astype(np.float64)
    peaks = statistics_of(energy, reach).max
    noise = np.quantile(energy, 0.03)
    thresholds = np.minimum(np.maximum(peaks - _AUDIBLE, noise + _OVER_NOISE), peaks - _SURELY_AUDIBLE)
    frames, owners = reach.frames()
    places = Stretches(np.cumsum(reach.sizes) - reach.sizes, np.cumsum(reach.sizes))
    audible = places.narrowed(energy[frames] >= thresholds[owners])
    return Stretches(reach.first + audible.first - places.first, reach.first + audible.stop - places.first)


def _divide(wholes: Stretches, counts: Indexes, lengths: Values, rises: Indexes, energy: Values) -> Stretches:
    """Cut each whole into `counts` parts; `rises` is 1, -1 or 0 by what the energy should do as each part begins."""
    parents = np.repeat(np.arange(len(counts)), counts)
    opening, closing = _ends(counts)
    shares = lengths * (wholes.sizes / np.add.reduceat(lengths, opening))[parents]  # in frames
    before = np.cumsum(shares) - shares
    first = wholes.first[parents] + np.round(before - before[opening][parents]).astype(np.intp)
    reach = _REACH_SHARE * np.minimum(shares, np.roll(shares, 1))
    reach[opening] = 0
    first += _best_moves(first, reach, rises, energy)
    stop = np.roll(first, -1)
    stop[closing] = wholes.stop
    return Stretches(first, np.maximum(first, stop))


def _best_moves(boundaries: Indexes, reach: Values, rises: Indexes, energy: Values) -> Indexes:
    """The frames from each boundary to the steepest rise or fall within its reach."""
    moves = np.arange(-_REACH, _REACH + 1)
    places = (boundaries[:, None] + moves).clip(0, len(energy) - 1)
    slopes = np.diff(energy, prepend=energy[0])[places]
    gains = rises[:, None] * slopes - _MOVE_COST * np.abs(moves)
    gains[np.abs(moves) > reach[:, None]] = -np.inf
    return np.asarray(moves[gains.argmax(axis=1)])
