"""The language of each stretch of a recording, by its sound, and of each sentence, by its words."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np

from earmark._base.meanwhile import each_at_once
from earmark.audio.decoding import Samples
from earmark.audio.vad import STEP, speech_spans
from earmark.languages import language_for
from earmark.languages.tokens import word_key
from earmark.recognition.parakeet.recognizer import BEST_KNOWN
from earmark.recognition.windows import Window, pack
from earmark.transcript import Span, Word

Probabilities = Mapping[str, float]
Identify = Callable[[Window], Probabilities]

_UNIT = 8.0  # seconds: the longest of the windows between which the language may change
_PAUSE = 0.3  # seconds that part two of them
_PROBE = 6.0  # seconds of speech
_FLOOR = 1e-3  # no probe counts for more than this against a language
_SWITCH = 4.5  # the log probability that a change of language costs
_HEAD_START = 1.0  # so that a second of unclear speech goes to Parakeet, whose words can still correct the language
_ASIDE = 2.0  # seconds: over less, both models can be sure of a wrong language
_CERTAIN = 0.9  # the probability from which the larger model is believed about an aside
_FEWEST = 6  # words whose language can be told
_MARGIN = 12.0  # by which the log probability of a text must favour another language
_TYPICAL = 0.2  # a share of function words that no foreign text has
# Words of no other language that Parakeet knows. It slips into English a few words at a time.
_ENGLISH = frozenset(
    "the that with you this what they because which would there it's i'm don't about when your were been yeah".split()
)


def language_units(speech: Samples, skip: Sequence[Span]) -> list[Window]:
    """The speech from pause to pause."""
    pauses = [span.start for span in speech_spans(speech, min_pause=_PAUSE)]
    return pack(speech, Span(0, math.inf), _UNIT, skip, pauses, shortest=1.0)


def language_stretches(units: Sequence[Window], identify: Identify, every: float) -> list[Span]:
    """Spans that cover all time, labelled by language. The `units` are probed `every` so many seconds."""
    ends = np.cumsum([unit.duration for unit in units])
    times = np.linspace(0, max(0, ends[-1] - _PROBE), max(3, math.ceil(ends[-1] / every) + 1))
    firsts = np.unique(np.searchsorted(ends, times, "right")).tolist()
    lasts = np.searchsorted(ends, [ends[first] - units[first].duration + _PROBE for first in firsts]).tolist()
    places = [slice(first, last + 1) for first, last in zip(firsts, lasts, strict=True)]
    probes = each_at_once(identify, [_probe(units[place]) for place in places])
    path = _likeliest_path(probes)
    stretches = [Span(0.0, math.inf, path[0])]
    for (earlier, before), (later, after) in pairwise(zip(places, path, strict=True)):
        if before != after:
            between = units[earlier.start : later.stop]
            start = between[_change(each_at_once(identify, between), before, after)].pieces[0].start
            start = max(start, stretches[-1].start)
            stretches[-1:] = [stretches[-1]._replace(end=start), Span(start, math.inf, after)]
    return stretches


def with_asides(stretch: Span, units: Sequence[Window], scout: Identify, judge: Identify) -> list[Span]:
    """The stretch, parted around the units in another language, which are too short for the probes to catch.

    The `scout` hears every unit. It is quick but often wrong, so only the `judge` can open an aside.
    """
    inside = [unit for unit in units if stretch.start <= unit.pieces[0].start < stretch.end]
    parts = [stretch]
    for unit, scouted in zip(inside, each_at_once(scout, inside), strict=True):
        language = parts[-1].label
        if unit.duration >= _ASIDE and likeliest(scouted) not in (stretch.label, language):
            judged = judge(unit)
            if max(judged.values()) >= _CERTAIN:
                language = likeliest(judged)
        if scouted.get(language, 0) <= scouted.get(stretch.label, 0):
            language = stretch.label
        if language != parts[-1].label:
            start = unit.pieces[0].start
            parts[-1:] = [parts[-1]._replace(end=start), Span(start, stretch.end, language)]
    return parts


def likeliest(probabilities: Probabilities) -> str:
    return max(probabilities, key=probabilities.__getitem__)


def _probe(units: Sequence[Window]) -> Window:
    pieces, left = [], _PROBE
    for piece in (piece for unit in units for piece in unit.pieces):
        if left > STEP:
            pieces.append(piece._replace(end=min(piece.end, piece.start + left)))
            left -= piece.end - piece.start
    return Window(tuple(pieces))


def _log(probabilities: Probabilities, language: str) -> float:
    return math.log(probabilities.get(language, 0) + _FLOOR)


def _likeliest_path(probes: Sequence[Probabilities]) -> list[str]:
    """A language for each probe, by Viterbi's method."""
    languages = sorted({*map(likeliest, probes), BEST_KNOWN})
    scores = np.array([_HEAD_START * (language == BEST_KNOWN) for language in languages])
    sources = []  # back-pointers
    for probe in probes:
        switched = scores.max() - _SWITCH
        sources.append(np.where(scores >= switched, np.arange(len(languages)), scores.argmax()))
        scores = np.maximum(scores, switched) + [_log(probe, language) for language in languages]
    path = [int(scores.argmax())]
    for source in reversed(sources[1:]):
        path.append(int(source[path[-1]]))
    return [languages[index] for index in reversed(path)]


def _change(units: Sequence[Probabilities], before: str, after: str) -> int:
    """The index of the first unit in the second language."""
    lead = np.cumsum([_log(unit, before) - _log(unit, after) for unit in units[:-1]])
    return int(lead.argmax()) + 1


def phrases(words: Sequence[Word]) -> Iterator[slice]:
    """Sentences, the short ones joined to a neighbour."""
    first = 0
    for stop, word in enumerate(words, 1):
        if stop == len(words) or (word.ends_sentence and min(stop - first, len(words) - stop) >= _FEWEST):
            yield slice(first, stop)
            first = stop


def written_language(words: Sequence[Word], expected: str | None, languages: Collection[str]) -> str | None:
    """The expected one, unless the words are clearly in another of the `languages`."""
    keys = [word_key(word.text) for word in words]
    if not keys:
        return expected
    if expected != BEST_KNOWN and len(_ENGLISH.intersection(keys)) >= min(2 + len(keys) // 50, len(keys) / 2):
        return BEST_KNOWN
    function_words = language_for(expected).function_words
    is_typical = sum(key in function_words for key in keys) > _TYPICAL * len(keys)
    if expected and (len(keys) < _FEWEST or (is_typical and expected == BEST_KNOWN)):
        return expected
    from py3langid import rank  # takes half a second

    scores = {code: score for code, score in rank(" ".join(keys)) if code in languages}
    best = max(scores, key=scores.__getitem__, default=expected)
    if expected in scores and scores[best] - scores[expected] < _MARGIN:
        return expected
    return best


def main_language(words: Sequence[Word]) -> str | None:
    """The one that is spoken longest."""
    seconds: Counter[str | None] = Counter()
    for word in words:
        seconds[word.language] += round(1000 * ((word.end or 0) - (word.start or 0)))
    return max(seconds, key=seconds.__getitem__, default=None)
