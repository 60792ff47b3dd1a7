"""Small videos for tests."""

import av
import numpy as np


def write_film(path, cuts, frames, rate=25, flashes=(), sound=False):
    """Each shot is a pan across a pattern of its own."""
    random = np.random.default_rng(0)
    with av.open(str(path), "w") as container:
        video = container.add_stream("mpeg4", rate)
        video.width, video.height, video.bit_rate = 160, 96, 400_000
        audio = container.add_stream("aac", 8000, layout="mono") if sound else None
        for frame in range(frames):
            if frame in (0, *cuts):
                pattern = random.integers(0, 200, (6, 40, 3), np.uint8).repeat(16, 0).repeat(16, 1)
                speed = random.integers(0, 3)
            picture = np.roll(pattern, frame * speed, axis=1)[:, :160]
            picture = picture // 4 + 190 if frame in flashes else picture
            container.mux(video.encode(av.VideoFrame.from_ndarray(np.ascontiguousarray(picture))))
        container.mux(video.encode())
        if audio:
            silence = av.AudioFrame.from_ndarray(np.zeros((1, int(8000 * frames / rate)), np.float32), "fltp", "mono")
            silence.sample_rate, silence.pts = 8000, 0
            container.mux([*audio.encode(silence), *audio.encode()])
    return path
