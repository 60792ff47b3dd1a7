"""Recognising a whole recording: stretch by stretch of one language, and batch by batch."""

import logging
import math
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from earmark import progress
from earmark._base.runtime import Session
from earmark.audio.decoding import Recording
from earmark.recognition import doubts
from earmark.recognition.changes import sound_changes
from earmark.recognition.choice import Ensemble, Model
from earmark.recognition.journal import Journal
from earmark.recognition.listener import Listener, joined
from earmark.recognition.recognizer import Hints, Recognizer, StateObserver
from earmark.recognition.speech import speech_to_hear
from earmark.recognition.spoken_language import language_stretches, language_units, main_language, with_asides
from earmark.recognition.windows import Window, pack
from earmark.settings.recognition import DEFAULT_MODEL
from earmark.transcript import Span, Transcript, Word
from earmark.words.repair import repair_times

_TASK = "Recognising speech"
# Seconds of speech between probes for the language. Parakeet's words show a change themselves, and Whisper's do not.
_SELDOM, _OFTEN = 120.0, 30.0
_LONG = 1200  # seconds from which the later stages need the memory more than a next job needs the model open
_CHECKED = 10.0  # seconds of a stretch by which its own recogniser checks the language

log = logging.getLogger(__name__)


class _Batch(NamedTuple):
    windows: list[Window]
    language: str | None
    recognizer: Recognizer


def recognize(
    recording: Recording,
    *,
    model: Model = DEFAULT_MODEL,
    language: str | None = None,
    prompt: str | None = None,
    hotwords: str | None = None,
    skip: Sequence[Span] = (),
    turns: Sequence[Span] = (),
    on_states: StateObserver | None = None,
    report_doubts: bool = True,
) -> Transcript:
    """The words outside `skip`, with the recogniser's marks and capitals, their times and their confidences.

    `turns` tell where the speaker changes, if that is known. `on_states` is called once for each window that
    Parakeet hears for the first time, from any thread.
    """
    models, hints = Ensemble(model), Hints.of(prompt, hotwords)
    if language:
        models.recognizer(language)  # one that it does not know is refused, even if nobody speaks
    new_voices = [turn.start for before, turn in pairwise(sorted(turns)) if turn.label != before.label]
    listener = Listener(recording, models, hints, sorted(new_voices + sound_changes(recording)), on_states)
    batches = list(_batches(listener, language, skip))
    plan = [(batch.windows, batch.language, batch.recognizer.name) for batch in batches]
    journal = Journal(speech_to_hear(recording).tobytes(), (hints, plan))
    if journal.done:
        log.warning("%s: going on where an interrupted run stopped", recording.name)
    words: list[Word] = []
    doubted: list[Span] = []
    done, total = 0, sum(len(batch.windows) for batch in batches)
    for index, batch in enumerate(batches):
        progress.report(_TASK, done, total)
        if (finding := journal.done.get(index)) is None:
            finding = listener.listen(batch.windows, batch.language, is_sure=bool(language))
            if index + 1 < len(batches):
                journal.add(index, finding)
        words = joined(words, finding.words)
        doubted += finding.doubts
        done += len(batch.windows)
    progress.report(_TASK, total, total)
    journal.finish()
    if recording.duration > _LONG:
        Session.close_large()
    if report_doubts:
        doubts.report(recording.name, doubted)
    language = language or main_language(words)
    words = [word._replace(language=None) if word.language == language else word for word in repair_times(words)]
    families = [batch.recognizer.family for batch in batches]
    family = max(families, key=families.count, default=None)
    transcript = Transcript(tuple(words), language=language, marks_by=family, doubts=tuple(doubted))
    return transcript.with_recording(recording).with_sentences()


def _batches(listener: Listener, language: str | None, skip: Sequence[Span]) -> Iterator[_Batch]:
    speech = speech_to_hear(listener.recording)
    for stretch in [Span(0, math.inf, language)] if language else _stretches(listener, skip):
        recognizer = listener.models.recognizer(stretch.label or None)
        windows = pack(speech, stretch, recognizer.longest, skip, listener.changes, recognizer.shortest(stretch.label))
        for first in range(0, len(windows), recognizer.batch):
            yield _Batch(windows[first : first + recognizer.batch], stretch.label or None, recognizer)


def _stretches(listener: Listener, skip: Sequence[Span]) -> list[Span]:
    """Labelled by language, or with nothing where that cannot be told."""
    speech = speech_to_hear(listener.recording)
    units = language_units(speech, skip)
    if not units:
        return []
    if not (scout := listener.models.scout()):
        sample = pack(speech, Span(0, math.inf), _CHECKED, skip)[0]
        return [Span(0, math.inf, listener.written_in(sample) or "")]
    identify = cache(listener.identify)
    found = language_stretches(units, identify, _SELDOM)
    if any(listener.models.recognizer(stretch.label).identifies for stretch in found):
        found = language_stretches(units, identify, _OFTEN)
    stretches: list[Span] = []
    for stretch in found:
        recognizer = listener.models.recognizer(stretch.label)
        windows = pack(speech, stretch, _CHECKED, skip)
        if windows and recognizer.identifies and recognizer is not scout:  # told a wrong language, it would translate
            middle = windows[(len(windows) - 1) // 2]
            stretch = stretch._replace(label=listener.checked_language(middle, identify(middle), recognizer))
            stretches += with_asides(stretch, units, identify, partial(listener.identify, by=recognizer))
        else:
            stretches.append(stretch)
    alike = [list(run) for _, run in groupby(stretches, attrgetter("label"))]
    return [run[0]._replace(end=run[-1].end) for run in alike]
