"""The digest and clips: stretches cut from a recording, at the recording's own sampling rate."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import chain, groupby
from pathlib import Path
from typing import Any

import numpy as np

from earmark import progress
from earmark._base.files import replacing
from earmark.audio.decoding import RATE, Recording, Samples, open_media, recording_of, timed_frames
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


def _frames_in(frames: Iterable[tuple[float, Any]], cuts: Sequence[Span]) -> Iterator[tuple[int, float, Any]]:
    """The frames that each cut needs, with its number. Seeking is not exact enough, so all are decoded."""
    first = 0
    for time, frame in frames:
        while first < len(cuts) and cuts[first].end <= time:
            first += 1
        if first == len(cuts):
            return
        number = first
        while number < len(cuts) and cuts[number].start < time + frame.samples / frame.sample_rate:
            yield number, time, frame
            number += 1


def _mono(frames: Iterable[Any], rate: int) -> Iterator[Samples]:
    import av

    for _, alike in groupby(frames, lambda frame: (frame.format.name, frame.layout.name, frame.sample_rate)):
        resampler = av.AudioResampler("s16", "mono", rate, frame_size=rate)  # integers, so that the mix cannot clip
        for frame in chain(alike, [None]):
            if frame is not None:
                frame.pts = None
            yield from (block.to_ndarray()[0].astype(np.float32) for block in resampler.resample(frame))


def _faded(blocks: Iterable[Samples], skip: int, length: int, fade: int) -> Iterator[Samples]:
    """Samples `skip` to `skip + length`, faded in and out."""
    done = -skip
    for block in blocks:
        places = np.arange(done, done + len(block))
        inside = (places >= 0) & (places < length)
        from_edge = np.minimum(places, length - 1 - places)
        yield (block * np.minimum(from_edge / fade, 1))[inside]
        done += len(block)


def _sound(frames: Iterable[tuple[float, Any]], cuts: Sequence[Span], rate: int) -> Iterator[Samples]:
    for number, needed in groupby(_frames_in(frames, cuts), lambda item: item[0]):
        progress.report("Cutting the digest", number, len(cuts))
        start, end, _ = cuts[number]
        _, time, frame = next(needed)
        if number:
            yield np.zeros(round(GAP * rate), np.float32)
        blocks = _mono(chain([frame], (frame for _, _, frame in needed)), rate)  # noqa: B031
        yield from _faded(blocks, round((start - time) * rate), round((end - start) * rate), round(FADE * rate))
    progress.report("Cutting the digest", len(cuts), len(cuts))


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
        source = stack.enter_context(open_media(recording.path))
        own = min(max(source.streams.best("audio").codec_context.sample_rate, RATE), 48000)
        rate = min(rate for rate in av.Codec(codec, "w").audio_rates or [own] if rate >= own)
        blocks = _sound(timed_frames(source, recording.name), cuts, rate) if cuts else [np.zeros(rate // 4)]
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
