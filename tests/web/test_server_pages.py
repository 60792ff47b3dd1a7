"""The server's pages in Chromium."""

import json
import re
import threading
from dataclasses import replace

import pytest
from factories import EXAMPLES
from playwright.sync_api import expect

from earmark import pipeline
from earmark.formats import render_transcript
from earmark.transcript import Span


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
    (tmp_path / "talk.en.json").write_bytes(meeting_json)
    (tmp_path / "Talk.WAV").write_bytes(long_speech.read_bytes())
    tab.goto(str(server.base_url))
    tab.set_input_files("#files", [tmp_path / "Talk.WAV", tmp_path / "talk.en.json"])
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
    tab.keyboard.type("/450")
    for key in ("Enter", "Escape", "e", "9", "Enter"):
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


def change_elsewhere(editor, server, revision, first, stop, text):
    fields = {"revision": revision, "first": first, "stop": stop, "text": text}
    server.post(f"/v1/jobs/{editor.url.rpartition('/')[2]}/words", json=fields).raise_for_status()


def test_a_change_elsewhere_to_the_same_sentence_is_not_overwritten_unawares(editor, server):
    editor.keyboard.type("eCould")
    change_elsewhere(editor, server, 0, 3, 4, "us?")
    editor.keyboard.press("Enter")
    expect(editor.locator("#sentence-dialog .notice")).to_contain_text("to “Can everyone hear us?”")
    expect(editor.locator("textarea")).to_have_value("Could everyone hear me?")


def test_a_change_elsewhere_to_another_sentence_is_kept_beside_this_one(editor, server):
    editor.locator(".word", has_text="March").dblclick()
    change_elsewhere(editor, server, 0, 0, 4, "Hello?")
    editor.keyboard.type("April\n")
    expect(editor.locator("#text .sentence").nth(2)).to_have_text("The footbridge will close in April for repairs.")
    expect(editor.locator("#text .sentence").first).to_have_text("Hello?")


def test_undo_says_what_it_took_back_and_the_other_tab_notices(editor, browser_context):
    with browser_context.new_page() as other:
        other.goto(editor.url)
        other.keyboard.type("eCould\n")
        expect(editor.locator("#toast")).to_contain_text("Another tab changed “Can” to “Could”")
        editor.keyboard.press("u")
        expect(editor.locator("#toast")).to_contain_text("Took back: changed “Can” to “Could”")
        expect(other.locator("#toast")).to_contain_text("Another tab took back: changed “Can” to “Could”")
        other.keyboard.press("Shift+U")
        expect(editor.locator("#text")).to_contain_text("Could everyone")


def test_undo_twice_quickly_takes_back_two(editor, server):
    for revision, word in enumerate(("Could", "Will")):
        change_elsewhere(editor, server, revision, 0, 1, word)
    editor.reload()
    editor.keyboard.type("uu")
    expect(editor.locator("#text")).to_contain_text("Can everyone")


def test_the_slider_and_the_editors_choices_are_downloaded_and_kept(tab, server):
    job = server.finish_job("bulletin.json", (EXAMPLES / "bulletin.json").read_bytes())
    tab.goto(f"{server.base_url}/jobs/{job}")
    tab.keyboard.type("-" * 10 + "+" * 6 + "ja")
    sentences = tab.locator("#picks li:visible .row span")
    expect(sentences).to_have_count(8)
    tab.locator("#picks li:visible").last.get_by_label("Drop from the summary").click()
    expect(sentences).to_have_count(7)
    tab.locator("#chapters li").first.get_by_label("Rename").click()
    tab.keyboard.type("Our bridge\n")
    expect(tab.locator("#text h2").first).to_contain_text("Our bridge")
    tab.keyboard.press("-")
    shown = sentences.all_text_contents()
    tab.click("#download")
    with tab.expect_download() as download:
        tab.get_by_title("bulletin.summary.txt").click()
    assert download.value.path().read_text(encoding="utf-8").splitlines() == shown
    assert (len(shown), shown[0][:12]) == (6, "Good evening")
    tab.reload()
    expect(sentences).to_have_text(shown)


def test_doubts_are_reviewed_by_key(tab, server, meeting):
    words = [word._replace(confidence=0.1) if word.text in ("hear", "March") else word for word in meeting.words]
    doubted = replace(meeting.with_words(words), doubts=(Span(15.6, 16, "untranscribed"),))
    tab.goto(f"{server.base_url}/jobs/{server.finish_job('a.json', render_transcript(doubted, 'json'))}")
    tab.keyboard.type("ny")
    expect(tab.locator(".word.now")).to_have_text("March")
    tab.keyboard.type("eApril\n")
    expect(tab.locator("dialog[open]")).to_have_count(0)
    tab.keyboard.type("neGood.\n")
    expect(tab.locator("#text")).to_contain_text(re.compile(r"in April for.*closed\. Good\."))
    expect(tab.locator(".chip.unsure, .chip.untranscribed")).to_have_count(0)


def test_words_are_found_replaced_and_searched_from_the_first_page(tab, start_server, meeting_json):
    server = start_server()
    tab.goto(f"{server.base_url}/jobs/{server.finish_job('meeting.json', meeting_json)}")
    tab.keyboard.type("rfootbridge")
    tab.keyboard.press("Tab")
    tab.keyboard.type("Walkway")
    expect(tab.locator("#places-count")).to_have_text("2 places")
    for key in ("Tab", " ", "Enter"):
        tab.keyboard.press(key)
    expect(tab.locator("#toast")).to_contain_text("Replaced “footbridge” with “Walkway” in 2 places")
    tab.click("#brand")
    tab.click("#glossary summary")
    expect(tab.locator("#glossary textarea")).to_have_value(re.compile("Walkway = footbridge"))
    tab.click("#search-all")
    tab.keyboard.type("ferry walkway")
    expect(tab.locator("#found mark")).to_have_text(["ferry", "Walkway"])
    tab.click("#found a")
    expect(tab.locator("#now")).to_have_text("0:11")


def test_waiting_uploads_have_rows_and_outlast_opening_a_job(tab, start_server, browser_context):
    server = start_server()
    server.finish_job("old.txt", "Hello there.")
    held = []
    tab.route("**/v1/jobs", lambda route: held.append(route) if route.request.method == "POST" else route.fallback())
    tab.goto(str(server.base_url))
    files = [{"name": f"{name}.txt", "mimeType": "text/plain", "buffer": b"Hi."} for name in "abc"]
    tab.set_input_files("#files", files)
    expect(tab.locator("#uploads .job a")).to_have_text(["a.txt", "b.txt", "c.txt"])
    with browser_context.expect_page() as opened:
        tab.get_by_text("old.txt").click()
    opened.value.close()
    assert tab.evaluate("!dispatchEvent(new Event('beforeunload', {cancelable: true}))")
    held[0].abort()
    tab.unroute("**/v1/jobs")
    tab.get_by_text("Try again").click()
    expect(tab.locator("#jobs [data-state=done]")).to_have_count(4)


def test_a_dropped_folder_and_a_file_too_large_are_named(tab, start_server, tmp_path):
    tab.goto(str(start_server(max_upload=0.001).base_url))
    (tmp_path / "takes").mkdir()
    (tmp_path / "long.txt").write_text("word " * 1000)
    dropped = {"items": [], "files": [str(tmp_path / "takes"), str(tmp_path / "long.txt")], "dragOperationsMask": 1}
    browser = tab.context.new_cdp_session(tab)
    for event in ("dragEnter", "dragOver", "drop"):
        browser.send("Input.dispatchDragEvent", {"type": event, "x": 600, "y": 300, "data": dropped})
    expect(tab.locator("#uploads p")).to_contain_text(["This is a folder", "over the server's limit of 0.001 MB."])


def test_the_page_names_subtitles_left_out_and_a_dead_server(tab, start_server):
    said = {"start": 0, "end": 3, "text": " The kettle is on."}
    invented = {"start": 30, "end": 59, "text": " Thanks for watching!", "no_speech_prob": 0.93}
    server = start_server()
    tab.goto(f"{server.base_url}/jobs/{server.finish_job('a.json', json.dumps({'segments': [said, invented]}))}")
    tab.click(".chip.leftOut")
    expect(tab.locator("#review")).to_contain_text("Left out of the subtitles: it was probably not said")
    expect(tab.locator("#notes")).to_contain_text("3 words")
    expect(tab.locator("#notes")).not_to_contain_text("--")
    start_server()  # on another port
    expect(tab.locator("#trouble")).to_have_text(
        "The server cannot be reached: it has stopped, or the network is down."
    )


def test_the_token_is_asked_for_behind_an_https_proxy(browser, start_server, https_proxy, meeting_json):
    token = "a-long-enough+token=="
    server = start_server(token=token)
    server.headers["Authorization"] = f"Bearer {token}"
    job = server.finish_job("meeting.json", meeting_json)
    with browser.new_context(ignore_https_errors=True) as context:
        tab, address = context.new_page(), https_proxy(server.base_url.port)
        tab.goto(f"{address}/jobs/{job}")
        expect(tab.locator("h1")).to_have_text("This server needs its token")
        tab.keyboard.type("wrong\n")
        expect(tab.locator("#trouble")).to_have_text("That is not this server's token.")
        tab.fill("[name=token]", token)
        tab.keyboard.press("Enter")
        expect(tab.locator("#text")).to_contain_text("Can everyone")
        tab.keyboard.type("eCould\n")
        expect(tab.locator("#text")).to_contain_text("Could everyone")
        [cookie] = context.cookies()
        assert cookie["secure"] and cookie["httpOnly"] and token not in tab.url
        tab.goto(f"{address}/live")
        tab.click("#listen")
        expect(tab.locator("#state")).to_have_text("On air")


def test_the_servers_pages_fit_a_phone(editor, server):
    editor.set_viewport_size({"width": 320, "height": 640})
    for address in (editor.url, f"{server.base_url}/", f"{server.base_url}/live"):
        editor.goto(address)
        assert editor.evaluate("document.documentElement.scrollWidth") == 320


def test_the_microphone_is_captioned_and_the_captions_outlast_a_new_start(tab, server):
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
    tab.click("#listen")
    expect(tab.locator("#state")).to_have_text("On air")
    tab.goto(str(server.base_url.join(tab.get_attribute("#kept a", "href"))))
    expect(tab.locator("#text")).to_contain_text(re.compile("evening|welcome|news", re.IGNORECASE))
