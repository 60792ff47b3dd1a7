"""Writing small media files."""

from fractions import Fraction

import av
import numpy as np

from earmark.audio.decoding import RATE


def write_media(path, *tracks, codec="pcm_s16le", languages=(), lost=lambda time: False, picture=False, options=None):
    """Each track has the shape (samples,) or (samples, channels). Packets whose time is `lost` are left out."""
    with av.open(str(path), "w", options=options or {}) as container:
        video = container.add_stream("mpeg4", rate=5, width=16, height=16) if picture else None
        tracks = [np.atleast_2d(track.T).T for track in tracks]
        layouts = [{1: "mono", 2: "stereo", 6: "5.1", 8: "7.1"}[track.shape[1]] for track in tracks]
        # At its default bit rate, which is too high for 16 kHz, the newest AAC encoder never finishes.
        settings = {"b": "32k"} if codec == "aac" else {}
        streams = [container.add_stream(codec, RATE, settings, layout=layout) for layout in layouts]
        for stream, language in zip(streams, languages, strict=False):
            stream.metadata["language"] = language
        if video:
            for _ in range(10):
                container.mux(video.encode(av.VideoFrame.from_ndarray(np.zeros((16, 16, 3), np.uint8))))
            container.mux(video.encode())
        for stream, track, layout in zip(streams, tracks, layouts, strict=True):
            packets = []
            for first in range(0, len(track), 800):
                samples = np.ascontiguousarray(track[first : first + 800], np.float32).reshape(1, -1)
                frame = av.AudioFrame.from_ndarray(samples, "flt", layout)
                frame.sample_rate, frame.time_base, frame.pts = RATE, Fraction(1, RATE), first
                packets += stream.encode(frame)
            container.mux([p for p in packets + stream.encode() if not lost(float((p.pts or 0) * p.time_base))])
    return path


def likeness(samples, expected):
    """The least correlation in any half second that holds sound, whatever the sign."""
    size = min(len(samples), len(expected)) // 8000 * 8000
    pairs = zip(samples[:size].reshape(-1, 8000), expected[:size].reshape(-1, 8000), strict=True)
    return min(abs(a @ b) / (np.linalg.norm(a) * np.linalg.norm(b) + 1e-9) for a, b in pairs if b.std() > 0.01)
