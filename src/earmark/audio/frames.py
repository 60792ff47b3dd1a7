"""A sound track's frames as one channel, at the times that a player gives them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from earmark.errors import InputError

Block = NDArray[np.int16]

_JITTER = 0.04  # seconds by which time stamps may run ahead of the samples before silence makes up for it
_RESET = (-0.2, 600.0)  # seconds: a jump of the time stamps beyond these is a clock that was reset
_POLARITY_STEP = 0.1  # seconds
_CANCELLING = 10  # how much more power two channels' difference must have than their sum, for one to be inverted


@dataclass
class Track:
    """One sound track of an open container, which is read once."""

    container: Any
    stream: Any
    name: str
    damaged: bool = False  # some of what has been read could not be decoded
    reached: float = 0.0  # seconds
    last_packet: Any = None

    def frames(self) -> Iterator[Any]:
        """All but the damaged ones."""
        import av

        decoded = False
        try:
            for packet in self.container.demux(self.stream):
                if packet.size:
                    self.last_packet = packet
                try:
                    for frame in packet.decode():
                        decoded = True
                        yield frame
                except av.FFmpegError:
                    self.damaged = True
        except av.FFmpegError:
            self.damaged = True
        if self.damaged and not decoded:
            raise InputError(f"{self.name} is damaged: none of its sound can be decoded")

    def timed_frames(self) -> Iterator[tuple[float, Any]]:
        """Each frame and its start in seconds. Samples are counted, but for a late start and lost packets."""
        origin = expected = (self.container.start_time or 0) / 1e6
        for frame in self.frames():
            stamp = expected if frame.pts is None else frame.time
            if not _RESET[0] < stamp - expected < _RESET[1]:
                origin += stamp - expected
            if stamp - origin - self.reached > _JITTER:
                self.reached = stamp - origin
            yield self.reached, frame
            length = frame.samples / frame.sample_rate
            expected = stamp + length
            self.reached += length

    def blocks(self, rate: int, seconds: float, channel: int | None = None) -> Iterator[Block]:
        """One channel or the mix of all, about `seconds` at a time, with silence in the holes."""
        mixer = Mixer(rate)
        for block in _resampled(self.timed_frames(), rate, seconds):
            yield mixer.mix(block) if channel is None else block[:, min(channel, block.shape[1] - 1)]


def _resampled(frames: Iterable[tuple[float, Any]], rate: int, seconds: float) -> Iterator[Block]:
    """Blocks of shape (samples, channels). A hole or a change of format starts a new resampler."""
    import av

    size = round(seconds * rate)
    resampler: Any = None
    shape, reached, written = None, 0.0, 0

    def drain(frame: Any) -> Iterator[Block]:
        nonlocal written
        for block in resampler.resample(frame) if resampler else ():
            written += block.samples
            yield block.to_ndarray().reshape(block.samples, -1)

    for start, frame in frames:
        frame_shape = (frame.format.name, frame.layout.name, frame.sample_rate)
        if start > reached or frame_shape != shape:
            yield from drain(None)
            while (hole := min(round(start * rate) - written, size)) > 0:
                written += hole
                yield np.zeros((hole, 1), np.int16)
            shape = frame_shape
            resampler = av.AudioResampler("s16", frame.layout, rate, frame_size=size)
        reached = start + frame.samples / frame.sample_rate
        frame.pts = None
        yield from drain(frame)
    yield from drain(None)


class Mixer:
    """The mean of all channels, since any may hold a speaker. One that would cancel the others is inverted first."""

    def __init__(self, rate: int) -> None:
        self._step = round(_POLARITY_STEP * rate)
        self._signs: dict[int, float] = {}  # of each channel, at the end of the last block

    def mix(self, block: Block) -> Block:
        count = block.shape[1]
        if count == 1:
            return block[:, 0]
        total = block[:, 0].astype(np.float32)
        for index in range(1, count):
            total += self._in_phase(block[:, index].astype(np.float32), total, index)
        return np.asarray(np.rint(total / count).clip(-32768, 32767), np.int16)

    def _in_phase(self, channel: NDArray[np.float32], total: NDArray[np.float32], index: int) -> NDArray[np.float32]:
        """The channel, with its sign turned wherever that is needed. A sign holds until the other is far better."""
        firsts = np.arange(0, len(total), self._step)
        others = total / index
        together = np.add.reduceat(np.square(others + channel), firsts)
        opposed = np.add.reduceat(np.square(others - channel), firsts)
        sign = self._signs.get(index, 1.0)
        turns = [0]
        for first, in_phase, inverted in zip(firsts.tolist(), together.tolist(), opposed.tolist(), strict=True):
            kept, turned = (in_phase, inverted) if sign > 0 else (inverted, in_phase)
            if turned > _CANCELLING * kept + self._step:  # the last term lets rounding noise pass
                # It turned in this step or the last, where the two channels' running product peaks.
                near = slice(max(turns[-1], first - self._step), first + self._step)
                turns.append(near.start + int(np.argmax(np.cumsum(sign * others[near] * channel[near]))))
                sign = -sign
        self._signs[index] = sign
        for first, stop in reversed(list(pairwise([*turns, len(channel)]))):
            channel[first:stop] *= sign
            sign = -sign
        return channel


def averaged(tracks: list[Iterator[Block]], rate: int) -> Iterator[Block]:
    """The mix of several tracks, whose blocks may have any size and which may end at different times."""
    if len(tracks) == 1:
        yield from tracks[0]
        return
    mixer = Mixer(rate)
    waiting = [np.zeros(0, np.int16) for _ in tracks]
    while True:
        waiting = [rest if len(rest) else next(track, rest) for rest, track in zip(waiting, tracks, strict=True)]
        size = min((len(rest) for rest in waiting if len(rest)), default=0)
        if not size:
            return
        columns = [rest[:size] if len(rest) else np.zeros(size, np.int16) for rest in waiting]
        yield mixer.mix(np.stack(columns, axis=1))
        waiting = [rest[size:] for rest in waiting]
