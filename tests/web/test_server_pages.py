"""The server's pages in Chromium."""

import re
import threading

import pytest
from playwright.sync_api import expect

from earmark import pipeline
from earmark.transcript import Transcript


@pytest.fixture
def editor(tab, server, meeting_json):
    tab.goto(f"{server.base_url}/jobs/{server.finish_job('meeting.json', meeting_json)}")
    return tab


def downloaded(tab, button):
    with tab.expect_download() as download:
        tab.get_by_role("button", name=button, exact=True).click()
    return download.value.suggested_filename, download.value.path().read_text(encoding="utf-8")


def test_a_recording_goes_from_upload_to_playing(tab, server, speech, monkeypatch):
    gate = threading.Event()  # so that the job cannot end before its progress is seen

    def held(source, settings, run=pipeline.run):
        if source != Transcript():
            gate.wait(120)
        return run(source, settings)

    monkeypatch.setattr(pipeline, "run", held)
    tab.goto(str(server.base_url))
    tab.select_option("[name=language]", "en")
    tab.set_input_files("#files", speech)
    expect(tab.locator("#jobs [data-state=running] progress")).to_be_visible()
    gate.set()
    expect(tab.locator("#text")).to_contain_text("welcome to the news")
    tab.locator(".word", has_text="welcome").click()
    expect(tab.locator("#now")).to_have_text("0:03")


def test_a_transcript_and_its_recording_make_one_job(tab, server, meeting_json, long_speech, tmp_path):
    (tmp_path / "talk.json").write_bytes(meeting_json)
    (tmp_path / "talk.wav").write_bytes(long_speech.read_bytes())
    tab.goto(str(server.base_url))
    tab.set_input_files("#files", [tmp_path / "talk.wav", tmp_path / "talk.json"])
    expect(tab.locator("#text")).to_contain_text("footbridge")
    assert server.get(tab.get_attribute("video", "src")).content == long_speech.read_bytes()


def test_dropped_files_are_listed_as_text_and_can_be_deleted(tab, start_server):
    tab.goto(str(start_server().base_url))
    files = "['<img src=x onerror=alert(1)>.txt', 'bad.json'].map((n, i) => new File([i ? '{\"a\": 1}' : 'Hi.'], n))"
    transfer = tab.evaluate_handle(f"{{ const t = new DataTransfer(); {files}.forEach(f => t.items.add(f)); t }}")
    tab.dispatch_event("#drop", "drop", {"dataTransfer": transfer})
    expect(tab.locator("[data-state=done] a")).to_have_text("<img src=x onerror=alert(1)>.txt")
    expect(tab.locator("[data-state=failed]")).to_contain_text("unknown layout")
    tab.on("dialog", lambda dialog: dialog.accept())
    tab.get_by_label("Delete bad.json").click()
    expect(tab.locator(".job")).to_have_count(1)


def test_a_word_is_corrected_kept_and_downloaded(editor):
    editor.locator(".word", has_text="March").dblclick()
    editor.keyboard.type("<b>April</b>,\n")
    expect(editor.locator("#text")).to_contain_text("close in <b>April</b>, for repairs.")
    editor.reload()
    editor.click("#download")
    name, content = downloaded(editor, "WebVTT")
    assert (name, "&lt;b&gt;April" in content) == ("meeting.vtt", True)


def test_a_correction_far_down_a_long_text_keeps_the_place(tab, server):
    text = " ".join(f"The valve on line {number} was checked." for number in range(600))
    tab.goto(f"{server.base_url}/jobs/{server.finish_job('valves.txt', text)}")
    tab.fill("#search", "450")
    for key in ("Escape", "e", "9", "Enter"):
        tab.keyboard.press(key)
    expect(tab.locator(".word.now")).to_have_text("9")
    expect(tab.locator(".word.now")).to_be_in_viewport()


def test_speakers_are_renamed_merged_and_brought_back(editor):
    for old, names in (("A", ["Ana", "B"]), ("B", ["Ana"])):
        editor.get_by_label(f"Rename {old}", exact=True).click()
        editor.keyboard.type("Ana\n")
        expect(editor.locator("#speakers .name")).to_have_text(names)
        expect(editor.locator("dialog[open]")).to_have_count(0)
    editor.keyboard.press("u")
    expect(editor.locator("#speakers .name")).to_have_text(["Ana", "B"])


def test_a_refused_correction_keeps_what_was_typed(editor, server):
    job = editor.url.rpartition("/")[2]
    server.post(f"/v1/jobs/{job}/speakers", json={"revision": 0, "names": {"A": "Ana"}})
    editor.keyboard.type("eCould\n")
    expect(editor.locator("#sentence-dialog .notice")).to_contain_text("changed elsewhere")
    expect(editor.locator("textarea")).to_have_value("Could everyone hear me?")


def test_the_servers_pages_fit_a_phone(editor, server):
    editor.set_viewport_size({"width": 320, "height": 640})
    for address in (editor.url, f"{server.base_url}/", f"{server.base_url}/live"):
        editor.goto(address)
        assert editor.evaluate("document.documentElement.scrollWidth") == 320


def test_the_microphone_is_captioned(tab, server):
    tab.goto(f"{server.base_url}/live")
    tab.select_option("#language", "en")
    frames = []
    tab.on("websocket", lambda socket: socket.on("framesent", lambda frame: frames.append(frame)))
    tab.click("#listen")
    expect(tab.locator("#state")).to_have_text("On air")
    while len(frames) < 60:  # six seconds
        tab.wait_for_timeout(200)
    tab.click("#listen")
    expect(tab.locator("#state")).to_have_text("Off air")
    expect(tab.locator("#said")).to_contain_text(re.compile("evening|welcome|news", re.IGNORECASE))
    expect(tab.locator("#trouble")).to_be_hidden()
    assert downloaded(tab, "Save as WebVTT")[1].startswith("WEBVTT")
