"""Text that a recogniser probably made up, in silence or in a loop. It is flagged, never removed."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from earmark.languages.tokens import word_key
from earmark.transcript import Segment, Word
from earmark.words.repair import usual_length

_LONGEST_PHRASE = 40  # words
_COPIES = {1: 8, 2: 5}  # people do say "no, no, no"; longer phrases need 4 copies, and whole sentences 3
_SLOW_SECONDS = 12.0  # over silence, Whisper stretches one phrase across most of its 30 s window
_SLOW_FACTOR = 3  # times the phrase's usual length
_SLOW_COPIES = 3
_CREDIT_COPIES = 4
_MAYBE_SILENT, _SURELY_SILENT, _UNSURE = 0.6, 0.9, -0.8  # two values of `no_speech_prob`, and one of `avg_logprob`
_SECONDS_A_WORD = 3  # slower than anybody speaks
# What closes the videos that Whisper learnt from, without spaces.
_CREDITS = re.compile(
    r"(?:thanks|thankyou(?:somuch)?)forwatching|(?:please|likeand)subscribe|subtitlesby|amara\.org"
    r"|obrigad[oa]por(?:assistir|ver)|legendaspela|inscrevase|[谢謝](?:大家)?[观觀收]看|不吝[点點]|字幕(?:由|by|志愿者)"
)
_CREDIT_KEYS = frozenset(
    "watching subscribe subtitles amara.org assistir obrigado obrigada legendas inscreva-se "
    "谢 謝 谢谢 謝謝 感谢 感謝 吝 不吝 幕 字幕".split()
)


def flag_hallucinations(words: Sequence[Word], segments: Sequence[Segment]) -> list[Word]:
    """The words, with `suspect` set on loops, and on every copy of a phrase that keeps coming back in silence."""
    keys = [word_key(word.text) for word in words]
    return _flagged(words, [*_loops(keys), *_slow_repeats(words, keys, segments), *_credits(words, keys, segments)])


def flag_loops(words: Sequence[Word]) -> list[Word]:
    """The words, with `suspect` set on all but the first copy of a phrase that comes many times in a row."""
    return _flagged(words, list(_loops([word_key(word.text) for word in words])))


def _flagged(words: Sequence[Word], runs: Sequence[range]) -> list[Word]:
    """Sounds and song repeat themselves, and nobody takes them for speech."""
    flagged = list(words)
    for i in set().union(*runs):
        if words[i].tag is None:
            flagged[i] = words[i]._replace(suspect=True)
    return flagged


def _loops(keys: Sequence[str]) -> Iterator[range]:
    for period in range(1, _LONGEST_PHRASE + 1):
        copies = _COPIES.get(period, 4 if period < 8 else 3)
        needed = period * (copies - 1)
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
                yield range(first, stop)


def _slow_repeats(words: Sequence[Word], keys: Sequence[str], segments: Sequence[Segment]) -> Iterator[range]:
    """Segments that say the same, each far more slowly than anybody speaks."""
    copies = defaultdict(list)
    for first, stop, start, end, *_ in segments:
        seconds = 0 if start is None or end is None else end - start
        if seconds >= _SLOW_SECONDS and seconds > _SLOW_FACTOR * usual_length(words[first:stop]):
            copies["".join(keys[first:stop])].append(range(first, stop))
    for runs in copies.values():
        if len(runs) >= _SLOW_COPIES:
            yield from runs


def _credits(words: Sequence[Word], keys: Sequence[str], segments: Sequence[Segment]) -> Iterator[range]:
    """Sentences that sign off again and again. These need no times, so they are found in plain text too."""
    if sum(map(_CREDIT_KEYS.__contains__, keys)) < _CREDIT_COPIES:
        return
    edges = {segment.stop for segment in segments} | {i for i, w in enumerate(words, 1) if w.mark and w.ends_sentence}
    copies = defaultdict(list)
    for first, stop in pairwise([0, *sorted(edges)]):
        copies["".join(keys[first:stop])].append(range(first, stop))
    for sentence, runs in copies.items():
        if len(runs) >= _CREDIT_COPIES and _CREDITS.search(sentence.replace("-", "")):
            yield from runs


def heard_in_silence(no_speech: float, log_probability: float | None, words: int, seconds: float) -> bool:
    """Whether one of Whisper's segments is likely to hold no speech, from its `no_speech_prob` and `avg_logprob`.

    `no_speech_prob` is high for real speech too when its window opens with silence, so a second sign is needed:
    an unsure decoder, or far too few words for the time.
    """
    unsure = no_speech > _SURELY_SILENT if log_probability is None else log_probability < _UNSURE
    return no_speech > _MAYBE_SILENT and (unsure or words < seconds / _SECONDS_A_WORD)
