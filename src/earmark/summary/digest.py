"""The digest and clips: stretches cut from a recording, at the recording's own sampling rate."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

from earmark import progress
from earmark._base.arrays import Array
from earmark._base.files import replacing
from earmark.audio.decoding import RATE, Recording, recording_of
from earmark.errors import InputError, OptionError, OutputError
from earmark.summary.budget import GAP, REACH
from earmark.summary.records import Sentence, times_of
from earmark.transcript import Span, Transcript

CODECS = {  # container, encoder, and its options for one channel of speech
    "mp3": ("mp3", "libmp3lame", {"b": "96k", "compression_level": "7"}),
    "m4a": ("ipod", "aac", {"b": "80k", "aac_coder": "fast"}),
    "opus": ("opus", "libopus", {"b": "48k", "compression_level": "5"}),
    "ogg": ("ogg", "libopus", {"b": "48k", "compression_level": "5"}),
    "flac": ("flac", "flac", {}),
    "wav": ("wav", "pcm_s16le", {}),
}
FADE = 0.015  # seconds, at each edge of a cut
_LEAST_REACH = 0.04
_HIGHEST_RATE = 48000
_STEP = RATE // 100


def _quiet_edge(recording: Recording, time: float, room: float, direction: int) -> float:
    """The first moment, going out from a word's edge, that is about as quiet as any before the next word."""
    reach = float(np.clip(room + FADE, _LEAST_REACH, REACH))
    near, far = time + direction * FADE, time + direction * reach
    outwards = recording.samples(min(near, far), max(near, far))[::direction]
    steps = outwards[: len(outwards) // _STEP * _STEP].reshape(-1, _STEP)
    levels = np.square(steps).mean(1)
    if not len(levels):
        return near
    quiet = np.flatnonzero(levels <= 4 * levels.min())
    middle = int(quiet[len(quiet) // 2])
    return near + direction * (middle + 1) * _STEP / RATE


def _cuts(transcript: Transcript, ranges: Sequence[tuple[int, int]], recording: Recording) -> list[Span]:
    """What to play, in order. Fades fall outside the words, and ranges that follow each other stay joined."""
    words = transcript.words
    timed = []
    for first, stop in ranges:
        start, end = times_of(transcript, first, stop)
        if start is None or end is None:
            raise InputError("cutting sound needs the words' times: name the recording with --audio, which aligns them")
        before = start - (words[first - 1].end or 0) if first else REACH
        after = (words[stop].start or end) - end if stop < len(words) else REACH
        timed.append((_quiet_edge(recording, start, before, -1), _quiet_edge(recording, end, after, 1)))
    cuts: list[Span] = []
    for start, end in np.clip(sorted(timed), 0, recording.duration).tolist():
        if cuts and start - cuts[-1].end < GAP:
            cuts[-1] = Span(cuts[-1].start, max(end, cuts[-1].end))
        elif start < end:
            cuts.append(Span(start, end))
    return cuts


def _parts(blocks: Iterable[Array], cuts: Sequence[Span], rate: int) -> Iterator[Array]:
    """The cuts' samples, faded, with silence between. Seeking is not exact enough, so all up to the last is decoded."""
    waiting = deque((round(cut.start * rate), round(cut.end * rate)) for cut in cuts)
    block_stop = 0
    for block in blocks:
        block_first, block_stop = block_stop, block_stop + len(block)
        while waiting and waiting[0][0] < block_stop:
            first, stop = waiting[0]
            places = np.arange(max(first, block_first), min(stop, block_stop))
            from_edge = np.minimum(places - first, stop - 1 - places)
            yield block[places - block_first] * np.minimum(from_edge / (FADE * rate), 1)
            if stop > block_stop:
                break
            waiting.popleft()
            progress.report("Cutting the sound", len(cuts) - len(waiting), len(cuts))
            if waiting:
                yield np.zeros(round(GAP * rate))
        if not waiting:
            return


def save_digest(transcript: Transcript, sentences: Sequence[Sentence], path: Path) -> None:
    _save_ranges(transcript, [(sentence.first, sentence.stop) for sentence in sentences], path)


def save_clip(transcript: Transcript, first: int, stop: int, path: Path) -> None:
    """The sound of `words[first:stop]`, cut at quiet moments as a digest's sentence is."""
    if not 0 <= first < stop <= len(transcript.words):
        raise OptionError(f"words {first} to {stop} are not among the transcript's {len(transcript.words)}")
    _save_ranges(transcript, [(first, stop)], path)


def save_span(recording: Recording, start: float, end: float, path: Path) -> None:
    """The sound between two times, faded at each."""
    if not 0 <= start < min(end, recording.duration):
        raise OptionError(
            f"{recording.name} has no sound from {start:g} to {end:g} s: it lasts {recording.duration:.1f} s"
        )
    _save_cuts(recording, [Span(start, min(end, recording.duration))], path)


def _save_ranges(transcript: Transcript, ranges: Sequence[tuple[int, int]], path: Path) -> None:
    if transcript.audio is None:
        raise InputError("cutting sound needs the recording: name it with --audio")
    recording = recording_of(transcript)
    cuts = _cuts(transcript, ranges, recording)
    if ranges and not cuts:
        raise InputError(f"{transcript.audio} ends before the words do: is it the right recording?")
    _save_cuts(recording, cuts, path)


def _save_cuts(recording: Recording, cuts: Sequence[Span], path: Path) -> None:
    import av

    ending = path.suffix.lower()[1:]
    if ending not in CODECS:
        raise OptionError(f"sound cannot be written as {path.name}: end the name in one of .{', .'.join(CODECS)}")
    if path.exists() and path.samefile(recording.path):
        raise OutputError(f"{path} is the recording, and would be overwritten: choose another output")
    format, codec, options = CODECS[ending]
    with ExitStack() as stack:
        own = min(max(recording.own_rate, RATE), _HIGHEST_RATE)
        encodable = av.Codec(codec, "w").audio_rates or [own]
        rate = min(rate for rate in encodable if rate >= own)
        blocks = _parts(recording.stream(rate), cuts, rate) if cuts else [np.zeros(rate // 4)]
        file = stack.enter_context(stack.enter_context(replacing(path)).open("wb"))
        output = stack.enter_context(av.open(file, "w", format=format))
        stream: Any = output.add_stream(codec, rate=rate, layout="mono", options=options)
        written = 0
        for block in filter(len, blocks):
            frame = av.AudioFrame.from_ndarray(np.rint(block).astype(np.int16)[None], "s16", "mono")
            frame.sample_rate, frame.pts = rate, written
            written += len(block)
            output.mux(stream.encode(frame))
        output.mux(stream.encode(None))
