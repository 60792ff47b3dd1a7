"""Times for a given text: the recording is recognised, and the text is matched to what was heard."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import cast

import numpy as np

from earmark._base.arrays import numbered
from earmark.audio.decoding import Recording
from earmark.errors import InputError
from earmark.languages.tokens import is_unspaced, word_key
from earmark.languages.zh import simplified
from earmark.recognition.choice import Model, load_recognizer
from earmark.recognition.transcription import recognize
from earmark.settings.recognition import DEFAULT_MODEL
from earmark.transcript import Transcript, Word, segment_over
from earmark.words.matcher import equal_runs
from earmark.words.repair import repair_times, spread, usual_length

_LEAST_FOUND = 0.15  # of the shorter side; unrelated texts share less


def align(transcript: Transcript, recording: Recording, *, model: Model = DEFAULT_MODEL) -> Transcript:
    """The same words and segments, timed, with what was `heard`. Speech that the text lacks is passed over."""
    if not transcript.words:
        return replace(transcript, audio=recording.path)
    heard = _recognized(transcript, recording, model)
    words = _matched(transcript, heard, recording)
    segments = []
    for segment in transcript.segments:
        timed = segment_over(words, segment.first, segment.stop)
        segments.append(segment._replace(start=timed.start, end=timed.end))
    language = transcript.language or heard.language
    return replace(transcript, words=tuple(words), segments=tuple(segments), language=language, audio=recording.path)


def listen_to(transcript: Transcript, recording: Recording, *, model: Model = DEFAULT_MODEL) -> Transcript:
    """The same words at the same times, with what was `heard` after each as evidence for its mark."""
    if not transcript.words:
        return transcript
    matched = _matched(transcript, _recognized(transcript, recording, model), recording)
    return transcript.with_words(
        word._replace(heard=match.heard) for word, match in zip(transcript.words, matched, strict=True)
    )


def _recognized(transcript: Transcript, recording: Recording, model: Model) -> Transcript:
    """By one recogniser: the text is given, so a second opinion on the words would be wasted."""
    recognizer = load_recognizer(model, transcript.language) if transcript.language else model
    return recognize(recording, model=recognizer, language=transcript.language, report_doubts=False)


def _matched(transcript: Transcript, heard: Transcript, recording: Recording) -> list[Word]:
    words = carry_times(transcript.words, heard.words, recording.duration)
    if words is None:
        raise InputError(f"the text is not what is said in {recording.name}: check the two files and the language")
    return words


def carry_times(words: Sequence[Word], heard: Sequence[Word], duration: float) -> list[Word] | None:
    """The words with the times of those heard, or None if the two have too little in common."""
    units = [(index, text) for index, word in enumerate(words) for text in _units(word.text)]
    owners = [index for index, _ in units]
    wanted = [Word(text) for _, text in units]
    numbers = numbered(_keys(wanted) + _keys(heard))[0].tolist()
    ours, theirs = numbers[: len(wanted)], numbers[len(wanted) :]
    sentence_ends = (owner != following and words[owner].ends_sentence for owner, following in pairwise(owners))
    breaks = [True, *sentence_ends, True]  # before each unit, and after the last
    blocks = list(equal_runs(ours, theirs, breaks))
    in_common = sum(size for _, _, size in blocks if size > 1)
    if not heard or in_common < _LEAST_FOUND * (min(len(ours), len(theirs)) - 3):
        return None
    timed: list[Word] = []
    passed = 0
    for first, other, size in [*blocks, (len(ours), len(theirs), 0)]:
        low = cast(float, timed[-1].end) if timed else 0.0
        high = cast(float, heard[other].start) if size else duration
        gap = range(len(timed), first)
        early = next((index - gap.start for index in gap if breaks[index]), len(gap)) if size else len(gap)
        timed += _between(wanted[gap.start : first], heard[passed:other], low, high, early)
        timed += heard[other : other + size]
        passed = other + size
    result = []
    for index, group in groupby(zip(owners, timed, strict=True), key=lambda pair: pair[0]):
        parts = [part for _, part in group]
        head, tail = parts[0], parts[-1]
        word = words[index]._replace(start=head.start, end=tail.end, estimated=head.estimated or tail.estimated)
        result.append(word._replace(phones=(), heard=tail.heard))
    return repair_times(result)


def _units(text: str) -> list[str]:
    """Chinese is matched character by character, however it was cut into words."""
    return list(text) if text and all(map(is_unspaced, text)) else [text]


def _keys(words: Sequence[Word]) -> list[str]:
    """Spellings without case, accents, signs or the difference between the Chinese scripts."""
    text = "\n".join(word_key(word.text) for word in words)
    if any(map(is_unspaced, set(text))):
        text = simplified(text)
    keys = unicodedata.normalize("NFKD", text).split("\n")[: len(words)]
    return ["".join(filter(str.isalnum, key)) for key in keys]


def _between(words: Sequence[Word], heard: Sequence[Word], low: float, high: float, early: int) -> list[Word]:
    """Times for words that were heard as others, or not at all, between `low` and `high`.

    Where they cannot fill the stretch, the first `early` stay with the words before, and the rest with those after.
    """
    if not words or len(words) == len(heard):
        return list(heard[: len(words)])
    head, tail = words[:early], words[early:]
    if not heard:
        share = min(1, (high - low) / usual_length(words))
        head_end, tail_start = low + share * usual_length(head), high - share * usual_length(tail)
        return spread(head, low, head_end) + spread(tail, tail_start, high)
    if len(heard) > 2 * len(words) + 4:  # a passage that the text lacks; fewer could be a number, spelt out
        return [*heard[:early], *heard[len(heard) - len(tail) :]]
    # Letters are laid over letters, so that the pauses between the heard words stay pauses.
    ours, theirs = (np.cumsum([0, *(len(word.text) + 1 for word in side)]) for side in (words, heard))
    places = np.repeat(theirs, 2)[1:-1] + np.tile([0, -1], len(heard))
    clock = [cast(float, time) for word in heard for time in (word.start, word.end)]
    edges = ours * theirs[-1] / ours[-1]
    starts, ends = np.interp(edges[:-1], places, clock).tolist(), np.interp(edges[1:] - 1, places, clock).tolist()
    return [
        word._replace(start=round(start, 3), end=round(end, 3), estimated=True)
        for word, start, end in zip(words, starts, ends, strict=True)
    ]
