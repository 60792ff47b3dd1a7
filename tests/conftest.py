"""The example bulletin, which has two voices and four airings of a jingle, and ways to make recordings."""

import itertools
import os
import re
import threading
import wave
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from factories import EXAMPLES

from earmark.audio.decoding import RATE, Recording, open_recording
from earmark.formats import read_turns
from earmark.languages.tokens import split_words
from earmark.transcript import Transcript, Word

os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def pytest_addoption(parser):
    parser.addoption("--models", action="store_true", help="also run the tests that download the large models")


def pytest_collection_modifyitems(config, items):
    for item in items:
        if item.get_closest_marker("models") and not config.getoption("--models"):
            item.add_marker(pytest.mark.skip(reason="downloads a large model: give --models"))


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """No test reads or leaves anything in the user's cache."""
    os.environ["EARMARK_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(autouse=True)
def _light_speaker_model(request, monkeypatch):
    """Speakers do not depend on whether this machine has downloaded Parakeet, unless the test is for large models."""
    if not request.node.get_closest_marker("models"):
        monkeypatch.setattr("earmark.speakers.embeddings.is_at_hand", lambda _: False)


@pytest.fixture(scope="session")
def bulletin():
    return open_recording(EXAMPLES / "bulletin.opus")


@pytest.fixture(scope="session")
def script():
    return split_words(re.sub(r"(?m)^\w+: ", "", (EXAMPLES / "bulletin.txt").read_text()))


@pytest.fixture(scope="session")
def turn_times():
    """The start and end of each turn, as the bulletin was put together."""
    rows = [line.split() for line in (EXAMPLES / "bulletin.rttm").read_text().splitlines()]
    return [(float(row[3]), float(row[3]) + float(row[4])) for row in rows if row[7] in ("Anna", "Tom")]


@pytest.fixture(scope="session")
def opening(bulletin, turn_times):
    """The first turn: "Good evening, and welcome ... the seals are back"."""
    return bulletin.samples(turn_times[0][0] - 0.1, turn_times[0][1] + 0.2)


@pytest.fixture(scope="session")
def heard(bulletin):
    from earmark.recognition import recognize

    return recognize(bulletin, model="tiny")


@pytest.fixture
def recorded(tmp_path):
    """Makes a recording of samples, with one column for each channel."""

    def record(samples, name="sound.wav", rate=RATE):
        with wave.open(str(tmp_path / name), "wb") as file:
            file.setparams((samples.shape[1] if samples.ndim > 1 else 1, 2, rate, 0, "NONE", ""))
            file.writeframes((np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes())
        return open_recording(tmp_path / name)

    return record


@pytest.fixture
def site(tmp_path):
    """The test's folder, served on the loopback: its address, and the paths that were asked for."""
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


@pytest.fixture(scope="session")
def turns():
    return read_turns(EXAMPLES / "bulletin.rttm")


@pytest.fixture(scope="session")
def speech(bulletin, turns):
    """Each voice's turns, joined."""
    names = dict.fromkeys(turn.label for turn in turns)
    return [np.concatenate([bulletin.samples(a, b) for a, b, label in turns if label == name]) for name in names]


@pytest.fixture
def record(tmp_path):
    """A recording of the given channels."""
    numbers = itertools.count()

    def make(*channels, name=None):
        path = tmp_path / f"{name or next(numbers)}.wav"
        with wave.open(str(path), "wb") as file:
            file.setparams((len(channels), 2, RATE, 0, "NONE", ""))
            file.writeframes((np.clip(np.stack(channels, axis=1), -1, 1) * 32767).astype("<i2").tobytes())
        return Recording(path)

    return make


@pytest.fixture(scope="session")
def words_in():
    """Unpunctuated words of about 0.3 s that fill the given (start, end, speaker) turns."""

    def make(turns):
        words = []
        for start, end, speaker in turns:
            edges = np.linspace(start, end, max(1, round((end - start) / 0.3)) + 1).tolist()
            words += [Word("word", start=a, end=b, speaker=speaker) for a, b in itertools.pairwise(edges)]
        return Transcript(tuple(words))

    return make
