import shutil
import socket
import threading
import time
import wave
from contextlib import ExitStack, contextmanager

import httpx
import pytest
import uvicorn
from factories import EXAMPLES, MEETING, timed

from earmark.audio.decoding import RATE, open_recording
from earmark.languages.tokens import split_words
from earmark.web.app import create_app
from earmark.web.settings import Settings


class Client(httpx.Client):
    """Of a real server on loopback."""

    def add_job(self, name, content, audio=None, **options):
        files = {"file": (name, content)} | ({"audio": audio} if audio else {})
        response = self.post("/v1/jobs", files=files, data=options)
        assert response.status_code == 202, response.text
        return response.json()["id"]

    def wait_for(self, job, *states):
        deadline = time.monotonic() + 300
        while (status := self.get(f"/v1/jobs/{job}").json())["state"] not in (states or ("done", "failed")):
            assert time.monotonic() < deadline, status
            time.sleep(0.05)
        return status

    def finish_job(self, *upload, **options):
        status = self.wait_for(self.add_job(*upload, **options))
        assert status["state"] == "done", status
        return status["id"]

    def socket_address(self, query=""):
        return f"ws://127.0.0.1:{self.base_url.port}/v1/live{query}"


@contextmanager
def running(folder, **settings):
    app = create_app(Settings(data_dir=folder, **{"models": {"model": "tiny", "punctuator": "maxent"}} | settings))
    server = uvicorn.Server(uvicorn.Config(app, log_level="error", timeout_graceful_shutdown=1))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            with Client(
                base_url=f"http://127.0.0.1:{listener.getsockname()[1]}", timeout=300, trust_env=False
            ) as client:
                client.services = app.state.services
                while not server.started and thread.is_alive():
                    time.sleep(0.01)
                yield client
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with running(tmp_path_factory.mktemp("data")) as client:
        yield client


@pytest.fixture
def start_server(tmp_path):
    """Each call stops the last server, and starts one on the same data."""
    with ExitStack() as stack:

        def start(**settings):
            stack.close()
            return stack.enter_context(running(tmp_path / "data", **settings))

        yield start


@pytest.fixture(scope="session")
def client_type():
    return Client


@pytest.fixture(scope="session")
def meeting():
    rows = []
    for start, end, speaker, text in MEETING:
        step = (end - start - 0.4) / len(words := split_words(text))
        times = [round(start + i * step, 2) for i in range(len(words) + 1)]
        rows += [(word.written, *times[i : i + 2], speaker) for i, word in enumerate(words)]
    return timed(rows).with_sentences()


@pytest.fixture(scope="session")
def meeting_json(meeting):
    from earmark.formats import render_transcript

    return render_transcript(meeting, "json").encode()


@pytest.fixture(scope="session")
def cut_speech(tmp_path_factory):
    def cut(start, end):
        path = tmp_path_factory.mktemp("speech") / "speech.wav"
        with wave.open(str(path), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes((open_recording(EXAMPLES / "bulletin.opus").samples(start, end) * 32767).astype("<i2"))
        return path

    return cut


@pytest.fixture(scope="session")
def speech(cut_speech):
    """ "Good evening, and welcome to the news from Marlow Bay." """
    return cut_speech(3.5, 7.3)


@pytest.fixture(scope="session")
def long_speech(cut_speech):
    return cut_speech(3.5, 22)


@pytest.fixture(scope="session")
def browser(speech):
    """Its microphone plays `speech`."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("no Chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=120_000)
    flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--use-fake-ui-for-media-stream"]
    flags += ["--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={speech}"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture(scope="session")
def browser_context(browser):
    return browser.new_context(viewport={"width": 1280, "height": 800})


@pytest.fixture
def tab(browser_context):
    """A test fails if a script in it throws, or its security policy blocks anything."""
    faults = []
    with browser_context.new_page() as page:
        page.set_default_timeout(120_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        yield page
    assert not faults
