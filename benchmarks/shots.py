"""How well and how fast shot changes are found: python benchmarks/shots.py VIDEO [CLIP:FIRST-STOP...]

Given clips, each a range of frames without a cut, it first cuts them together into VIDEO: two minutes of 720p with
grain and some flashes. A quarter of the cuts only reframe the same clip. PySceneDetect runs too, if it is installed.
"""

import json
import sys
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

import av
import numpy as np
from common import cpu_seconds, print_table

from earmark.video.shots import read_picture

RATE, SECONDS = 25, 120


def frames_of(clip):
    path, _, span = clip.rpartition(":")
    with av.open(path) as container:
        frames = islice(container.decode(video=0), *map(int, span.split("-")))
        return [frame.reformat(960, 540, "rgb24").to_ndarray() for frame in frames]


def shot(frames, zoom, random):
    """Played forwards and backwards for as long as it lasts, in one framing."""
    height, width = round(540 / zoom), round(960 / zoom)
    top, left = random.integers(540 - height + 1), random.integers(960 - width + 1)
    loop, first, length = frames + frames[-2:0:-1], random.integers(len(frames)), random.integers(10, 60)
    flash = random.integers(4, length - 4) if random.random() < 0.15 else -1
    for at in range(length):
        picture = loop[(first + at) % len(loop)][top : top + height, left : left + width]
        yield picture // 2 + 127 if at == flash else picture


def cut_together(path, clips):
    """Returns the first frame of each new shot."""
    random, sources = np.random.default_rng(len(clips)), [frames_of(clip) for clip in clips]
    grain = random.integers(0, 7, (7, 1080, 1280), np.uint8)
    cuts, count, source, zoom = [], 0, 0, 1.0
    with av.open(str(path), "w") as container:
        video = container.add_stream("libx264", RATE, {"preset": "veryfast", "crf": "21"})
        video.width, video.height = 1280, 720
        while count < RATE * SECONDS:
            if random.random() < 0.75:
                source = (source + random.integers(1, len(sources))) % len(sources)
            zoom = random.uniform(1.5, 2) if zoom < 1.3 else random.uniform(1, 1.1)
            cuts.append(count)
            for picture in shot(sources[source], zoom, random):
                frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture)).reformat(1280, 720, "yuv420p")
                planes = np.minimum(frame.to_ndarray(), 248) + grain[count % len(grain)]
                container.mux(video.encode(av.VideoFrame.from_ndarray(planes, "yuv420p")))
                count += 1
        container.mux(video.encode())
    return cuts[1:]


def by_earmark(path):
    return [round(cut * RATE) for cut in read_picture(path).cuts]


def by_pyscenedetect(path):
    from scenedetect import AdaptiveDetector, detect

    return [start.frame_num for start, _ in detect(str(path), AdaptiveDetector(min_scene_len=5))[1:]]


def rows(path, cuts):
    finders = {"earmark": by_earmark} | ({"PySceneDetect": by_pyscenedetect} if find_spec("scenedetect") else {})
    for name, find in finders.items():
        seconds, found = cpu_seconds(lambda find=find: set(find(path)))
        yield name, len(cuts), len(found & cuts), len(found - cuts), f"{SECONDS / seconds:.0f}"


if __name__ == "__main__":
    video, *clips = sys.argv[1:]
    truth = Path(f"{video}.json")
    if clips:
        truth.write_text(json.dumps(cut_together(video, clips)))
    header = ["found by", "cuts", "found to the frame", "false", "times real time, one core"]
    print_table(header, rows(Path(video), set(json.loads(truth.read_text()))))
