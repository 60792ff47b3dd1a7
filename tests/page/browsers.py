"""Fixtures that the page's tests and the server's share: a short meeting, its sound, and a browser."""

import shutil
import wave
from functools import cache

import pytest
from factories import EXAMPLES, MEETING, timed
from page.firefox import firefox_tab

from earmark.audio.decoding import RATE, open_recording
from earmark.languages.tokens import split_words
from earmark.page import render_page
from earmark.settings.summary import SummarySettings
from earmark.summary import make_summary

PATIENCE = 120  # seconds, for a busy machine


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


@cache
def _playwright():
    """A process can run only one, though each folder of tests has its own copy of these fixtures."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=1000 * PATIENCE)
    return sync_playwright().start()


@pytest.fixture(scope="session")
def browser(speech):
    """Its microphone plays `speech`."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("no Chromium on PATH")
    flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--use-fake-ui-for-media-stream"]
    flags += ["--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={speech}"]
    with _playwright().chromium.launch(executable_path=chromium, args=flags) as browser:
        yield browser


@pytest.fixture(scope="session")
def browser_context(browser):
    return browser.new_context(viewport={"width": 1280, "height": 800})


@pytest.fixture
def tab(browser_context):
    """A test fails if a script in it throws, or its security policy blocks anything."""
    faults = []
    with browser_context.new_page() as page:
        page.set_default_timeout(1000 * PATIENCE)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        yield page
    assert not faults


@pytest.fixture(scope="session")
def firefox(tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        pytest.skip("no Firefox on PATH")
    with firefox_tab(program, tmp_path_factory.mktemp("firefox")) as tab:
        yield tab


@pytest.fixture(params=["chromium", "firefox"])
def any_tab(request):
    if request.param == "chromium":
        yield request.getfixturevalue("tab")
        return
    tab = request.getfixturevalue("firefox")
    tab.set_viewport_size({"width": 1280, "height": 800})
    tab.faults.clear()
    yield tab
    tab.goto("about:blank")
    assert not tab.faults


def write_page(folder, transcript, title="Meeting", media=None, sentences=2, **extras):
    """Returns its address."""
    summary = make_summary(transcript, SummarySettings(sentences=sentences))
    page = render_page(transcript, summary, title=title, media=media, **extras)
    (folder / "page.html").write_text(page, encoding="utf-8")
    return (folder / "page.html").as_uri()
