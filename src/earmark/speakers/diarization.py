"""Who says each word of a recording, told by the voices or by the channels that they are on."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from os import PathLike

import numpy as np

from earmark import progress
from earmark.audio.decoding import Recording, Samples
from earmark.audio.spectra import STEP, STEP_SAMPLES, Floats, Stepper
from earmark.errors import InputError
from earmark.speakers.clusters import Labels, best_path, cluster
from earmark.speakers.diarizer import Diarizer
from earmark.speakers.embeddings import smoothing_of, speaker_count, voiceprint_stream
from earmark.speakers.tracker import SpeakerTracker
from earmark.speakers.turns import assign_speakers
from earmark.transcript import Mark, Span, Transcript, Word

__all__ = ["SpeakerTracker", "label_speakers"]

MAX_CHANNELS = 32
_BLOCK = 30.0  # seconds
# What a change of speaker costs after each kind of mark, in the unit of `clustering.fits`.
_CHANGE = {Mark.NONE: 0.5, Mark.COMMA: 0.35, Mark.STOP: 0.14, Mark.QUESTION: 0.1}
_UNMARKED = 0.35  # where the transcript has no sentences to go by

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class VoiceDiarizer:
    """Clusters the words' embeddings."""

    count: int | None = None
    model: str | PathLike[str] | None = None

    def turns(self, recording: Recording, words: Sequence[Word]) -> list[Span]:
        if self.count == 1:
            return turns_over(words, np.zeros(len(words), np.intp))
        prints = word_sums(words, recording, voiceprint_stream(self.model))
        return turns_over(words, cluster(prints, change_costs(words), self.count, smoothing_of(self.model)))


@dataclass(frozen=True)
class ChannelDiarizer:
    """Each channel is a speaker."""

    fallback: Diarizer  # for channels that all hold the same sound

    def turns(self, recording: Recording, words: Sequence[Word]) -> list[Span]:
        labels = _by_channel(words, recording)
        return self.fallback.turns(recording, words) if labels is None else turns_over(words, labels)


def choose_diarizer(
    recording: Recording, *, speakers: int | str = "auto", speaker_model: str | PathLike[str] | None = None
) -> Diarizer:
    """`speakers` is their number, "auto" or "channels". What cannot work is refused here, before any long work."""
    voiceprint_stream(speaker_model)
    if speakers != "channels":
        return VoiceDiarizer(speaker_count(speakers), speaker_model)
    if not 2 <= recording.channels <= MAX_CHANNELS:
        raise InputError(
            f"--speakers channels needs 2 to {MAX_CHANNELS} channels and {recording.name} has {recording.channels}:"
            " use --speakers auto"
        )
    return ChannelDiarizer(VoiceDiarizer(None, speaker_model))


def label_speakers(
    transcript: Transcript,
    recording: Recording,
    *,
    speakers: int | str = "auto",
    speaker_model: str | PathLike[str] | None = None,
) -> Transcript:
    """Name each word's speaker S1, S2... in order of appearance, and cut segments where the speaker changes."""
    if not transcript.words:
        return transcript
    if not transcript.timed:
        raise InputError("speakers need the words' times: give the transcript its recording with --audio")
    diarizer = choose_diarizer(recording, speakers=speakers, speaker_model=speaker_model)
    return assign_speakers(transcript, diarizer.turns(recording, transcript.words))


def turns_over(words: Sequence[Word], labels: Labels) -> list[Span]:
    """A turn for each run of words with one label."""
    names: dict[int, str] = {}
    turns: list[Span] = []
    for word, label in zip(words, labels.tolist(), strict=True):
        name = names.setdefault(label, f"S{len(names) + 1}")
        if turns and turns[-1].label == name:
            turns[-1] = turns[-1]._replace(end=max(turns[-1].end, word.end or 0))
        else:
            turns.append(Span(word.start or 0, word.end or 0, name))
    return turns


def change_costs(words: Sequence[Word]) -> Floats:
    """How unlikely a change of speaker is before each word: turns tend to change after a sentence and in a pause."""
    marked = sum(word.ends_sentence for word in words) > len(words) / 100
    by_mark = np.array([0, *(_CHANGE[word.kind] if marked or word.mark else _UNMARKED for word in words[:-1])])
    pauses = np.array([0, *((after.start or 0) - (word.end or 0) for word, after in pairwise(words))])
    return np.asarray(by_mark * np.interp(pauses, (0.1, 0.6), (1, 0.5)), np.float32)


def word_sums(words: Sequence[Word], recording: Recording, stream: Stepper) -> Floats:
    """The sum of the stream's rows during each word. Only these are kept, so memory goes by words, not by time."""
    starts, ends = np.array([(word.start, word.end) for word in words], float).T
    # Aligners end words early, so a word also gets the start of the gap after it.
    ends = np.maximum(ends, np.minimum(ends + 0.1, np.append(starts[1:], np.inf)))
    firsts, stops = np.round(starts / STEP).astype(int), np.round(ends / STEP).astype(int)
    sums, done = np.zeros((len(words), stream.width), np.float32), 0
    for rows in stream.over(recording.blocks(_BLOCK)):
        running = np.cumsum(np.pad(rows, ((1, 0), (0, 0))), axis=0)
        inside = np.flatnonzero((firsts < done + len(rows)) & (stops > done))
        sums[inside] += (
            running[np.minimum(stops[inside] - done, len(rows))] - running[np.maximum(firsts[inside] - done, 0)]
        )
        done += len(rows)
        progress.report("Telling speakers apart", min(done * STEP, recording.duration), recording.duration)
    return sums


def _energies(samples: Samples) -> Floats:
    """Rows of seconds and of energy, for each step. The difference of samples leaves out offsets and rumble."""
    energy = np.square(np.diff(samples.reshape(-1, STEP_SAMPLES))).mean(axis=1) * STEP
    return np.stack([np.full_like(energy, STEP), energy], axis=1)


def _by_channel(words: Sequence[Word], recording: Recording) -> Labels | None:
    """The channel on which each word is loudest; None if no channel has a voice of its own."""
    channels: Iterable[Recording] = map(recording.channel, range(recording.channels))
    sums = np.stack([word_sums(words, channel, Stepper(_energies, 0, 2)) for channel in channels], axis=1)
    seconds = sums[:, :1, 0]
    decibels = 10 * np.log10(np.maximum(sums[..., 1], 0) / (seconds + 1e-9) + 1e-10)
    # Half of a difference in level is put down to gain: undoing all of it would lift a silent channel's crosstalk.
    loud = np.sort(decibels, axis=0)[-5:].mean(axis=0)
    decibels += np.minimum((loud.max() - loud) / 2, 12)
    decibels = np.maximum(decibels, loud.max() - 40)  # where all are silent, none is louder
    behind = np.maximum(decibels - decibels.max(axis=1, keepdims=True), -12)
    labels = best_path(np.asarray(behind * seconds / 3, np.float32), change_costs(words))
    if labels.min() == labels.max():
        log.warning("%s: the channels do not hold separate speakers, so the voices are told apart", recording.name)
        return None
    return labels
