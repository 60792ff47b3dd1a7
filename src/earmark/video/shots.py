"""A video's frame rate, and the frames at which it cuts to another shot.

A cut is a difference between two thumbnails that stands out from those around it, as motion does not, and that
lasts, as a flash does not. Dissolves and fades have no one frame to time a cue to, and are not looked for.
"""

from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from earmark import progress
from earmark.audio.media import open_media
from earmark.transcript import Picture

_WIDTH, _HEIGHT = 128, 72  # of the samples that are taken of a frame
_POOL = 4  # samples each way that are averaged, so that grain and small movements cancel
_FLASH = 3  # frames; a picture that is back within so many was not cut away from
_NEIGHBOURS = 6  # frames on each side
_LEAST_CHANGE = 5.0  # mean levels of 255
_OVER_BOTH, _OVER_BUSIER = 2.5, 1.5  # times the change on the two sides, and on the busier one
_LASTS = 0.5  # of the change, that must remain after a flash's time
_SLOWEST, _FASTEST = 10, 240  # frames a second; others are slides, or no rate at all


def read_picture(path: Path, *, find_cuts: bool = True) -> Picture | None:
    """None if the file has no moving picture; cover art is not one."""
    with open_media(path, needs_sound=False) as container:
        stream = _video_stream(container)
        if stream is None:
            return None
        frame_rate = float(stream.guessed_rate or stream.average_rate)
        if not find_cuts:
            return Picture(frame_rate)
        times, changes = _measure(container, stream)
    return Picture(frame_rate, tuple(round(times[frame], 3) for frame in cut_frames(changes)))


def _video_stream(container: Any) -> Any:
    from av.stream import Disposition

    for stream in container.streams.video:
        rate = stream.guessed_rate or stream.average_rate or 0
        if stream.codec_context and not stream.disposition & Disposition.attached_pic and _SLOWEST <= rate <= _FASTEST:
            return stream
    return None


def _measure(container: Any, stream: Any) -> tuple[list[float], NDArray[np.float64]]:
    """Each frame's time, and (frames, lags) how much it differs from each of the last few."""
    origin, length = (container.start_time or 0) / 1e6, (container.duration or 0) / 1e6
    rate = float(stream.guessed_rate or stream.average_rate)
    recent: deque[NDArray[np.int16]] = deque(maxlen=_FLASH + 1)
    times: list[float] = []
    changes = []
    for time, thumbnail in _thumbnails(container, stream):
        if not recent:
            recent.extend([thumbnail] * (_FLASH + 1))
        times.append(len(times) / rate if time is None else time - origin)
        changes.append(np.abs(np.array(recent) - thumbnail).mean(1))
        recent.appendleft(thumbnail)
        if len(times) % 250 == 0:
            progress.report("Finding shot changes", min(times[-1], length), length)
    progress.report("Finding shot changes", length, length)
    return times, np.array(changes).reshape(-1, _FLASH + 1) / _POOL**2


def _thumbnails(container: Any, stream: Any) -> Iterator[tuple[float | None, NDArray[np.int16]]]:
    from av import FFmpegError
    from av.video.reformatter import VideoReformatter

    stream.codec_context.thread_type = "AUTO"
    stream.codec_context.options = {"skip_loop_filter": "all"}  # a thumbnail does not show the blocks
    reformatter = VideoReformatter()
    try:
        for packet in container.demux(stream):
            try:
                frames = packet.decode()
            except FFmpegError:  # a damaged frame costs only itself
                continue
            for frame in frames:
                small = reformatter.reformat(frame, _WIDTH, _HEIGHT, "yuv420p", interpolation="POINT").to_ndarray()
                yield frame.time, _pooled(small)
    except FFmpegError:  # the sound's decoder tells the user of a file that is cut short
        return


def _pooled(planes: NDArray[Any]) -> NDArray[np.int16]:
    """Sums over blocks of brightness, and of the two colour planes, which are stored below it at half the size."""
    brightness, colour = planes[:_HEIGHT], planes[_HEIGHT:].reshape(-1, _WIDTH // 2)
    rows = [plane.reshape(-1, _POOL, plane.shape[1]).sum(1, np.int16).ravel() for plane in (brightness, colour)]
    return np.asarray(np.concatenate(rows).reshape(-1, _POOL).sum(1, np.int16))


def cut_frames(changes: NDArray[np.float64]) -> list[int]:
    """The first frame of each new shot."""
    if not len(changes):
        return []
    change, lasting = changes[:, 0], _lasting(changes)
    sides = sliding_window_view(np.pad(lasting, _NEIGHBOURS), _NEIGHBOURS)
    usual = np.sort(sides, axis=1)[:, -2]  # the largest may be another cut
    before, after = usual[: len(change)], usual[_NEIGHBOURS + 1 :]
    least = np.maximum(_OVER_BOTH * (before + after) / 2, _OVER_BUSIER * np.maximum(before, after))
    is_cut = (lasting > np.maximum(least, _LEAST_CHANGE)) & (lasting > _LASTS * change)
    return list(np.flatnonzero(is_cut).tolist())


def _lasting(changes: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each frame, the least difference between any frame shortly before it and any shortly after."""
    padded = np.pad(changes, ((0, _FLASH), (0, 0)), constant_values=np.inf)
    spans = [padded[ahead : ahead + len(changes), ahead:].min(1) for ahead in range(_FLASH + 1)]
    return np.asarray(np.min(spans, axis=0))
