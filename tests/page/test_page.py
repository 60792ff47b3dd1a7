"""The one-file page, opened from disk in Chromium."""

import re
import shutil
from dataclasses import replace

import av
import pytest
from factories import EXAMPLES, sentences_of
from playwright.sync_api import expect

import earmark
from earmark.page import render_page
from earmark.settings.summary import SummarySettings
from earmark.summary import make_summary
from earmark.transcript import Transcript

PLAYED = "() => Array.from({length: media.played.length}, (_, i) => [media.played.start(i), media.played.end(i)])"


@pytest.fixture
def show(tab, tmp_path):
    def show(transcript, title="Meeting", media=None, sentences=2):
        page = render_page(
            transcript, make_summary(transcript, SummarySettings(sentences=sentences)), title=title, media=media
        )
        (tmp_path / "page.html").write_text(page, encoding="utf-8")
        tab.goto((tmp_path / "page.html").as_uri())
        return tab

    return show


@pytest.fixture
def page(show, meeting, long_speech, tmp_path):
    name = "take #1 100% é.wav"
    shutil.copy(long_speech, tmp_path / name)
    return show(replace(meeting, audio=long_speech), media=name)


def test_a_click_on_a_word_plays_from_there_and_the_light_moves_on(page):
    page.locator(".word", has_text="Okay,").click()
    expect(page.locator(".word.now")).to_have_text("bye.")
    assert page.evaluate(PLAYED)[0][0] == pytest.approx(16, abs=0.05)


def test_the_summary_is_marked_and_only_it_is_played(page):
    expect(page.locator(".picked")).to_have_text([re.compile("^The footbridge"), re.compile("^A free ferry")])
    expect(page.locator("#bands i")).to_have_count(2)
    page.select_option("#speed", "2")
    page.click("#play-summary")
    expect(page.locator("#play-summary")).to_have_attribute("aria-pressed", "false")
    first, second = page.evaluate(PLAYED)
    assert (first[0], second[0]) == pytest.approx((3.85, 10.85), abs=0.05)
    assert 8.6 <= first[1] < 10.8 and 15.6 <= second[1] < 18  # wide, since a busy machine stops late


def test_the_slider_sets_the_summarys_length(page):
    page.locator("#length").fill("1")
    for marks in (".picked", "#bands i", "#picks li:visible"):
        expect(page.locator(marks)).to_have_count(1)
    page.keyboard.press("End")
    assert page.locator(".picked").count() > 2


def test_it_works_by_keyboard(page):
    page.focus("#text")
    for key, word in [("j", "Can"), ("ArrowDown", "Yes,"), ("j", "The"), ("ArrowRight", "footbridge"), ("k", "Yes,")]:
        page.keyboard.press(key)
        expect(page.locator(".word.now")).to_have_text(word)
    for pressed in ("true", "false"):
        page.keyboard.press(" ")
        expect(page.locator("#play")).to_have_attribute("aria-pressed", pressed)
    page.focus("#waveform")
    for key in ("Home", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator("#now")).to_have_text("0:10")
    page.keyboard.type("/shame")
    expect(page.locator(".word.now")).to_have_text("shame.")


def test_a_click_on_the_waveform_seeks(page):
    page.click("#waveform")
    expect(page.locator(".word.now")).to_have_text("That")


def test_a_sentence_shows_its_pitch_energy_and_pauses(page):
    page.click("#show-prosody")
    expect(page.locator("#cues")).to_contain_text("0.40 s pause")
    assert page.locator("#figure .pitch").get_attribute("d").count("L") > 20
    high, low = (int(label.split()[0]) for label in page.locator("#figure .axis").all_text_contents())
    assert 70 < low < 200 < high < 450  # a woman's voice


@pytest.mark.parametrize(
    ("text", "language", "query", "found"),
    [
        ("A ação, já! Outra ação já.", "pt", "ACAO ja", ["ação,", "já!", "ação", "já."]),
        ("我们测试iPhone 15的电池。", "zh", "试 iphone 15的", ["试", "iPhone", "15", "的"]),
        ("It is well-tested (really).", "en", "well tested", ["well-tested"]),
    ],
)
def test_search_ignores_case_accents_and_marks_even_without_times(show, text, language, query, found):
    page = show(sentences_of(text, language))
    expect(page.locator("#dock")).to_be_hidden()
    page.fill("#search", query)
    expect(page.locator(".word.found")).to_have_text(found)
    assert page.text_content("#text p").strip() == text


def test_chapters_lead_to_their_place(show):
    page = show(replace(earmark.load(EXAMPLES / "bulletin.json"), audio=None))
    chapter = page.locator("#chapters button").last
    chapter.click()
    expect(chapter).to_have_attribute("aria-current", "true")
    expect(page.locator("#text h2 + .turn").last.locator(".word.now")).to_be_in_viewport()


def test_a_missing_recording_is_named_and_can_be_chosen(show, meeting, long_speech):
    page = show(meeting, media="gone.mp3")
    expect(page.locator("#missing")).to_contain_text("gone.mp3 is missing")
    page.set_input_files("#locate", long_speech)
    expect(page.locator("#missing")).to_be_hidden()
    page.click("#play")
    expect(page.locator(".word.now")).to_be_visible()


def test_a_video_shows_its_picture(show, meeting, tmp_path):
    with av.open(tmp_path / "film.webm", "w") as film:
        stream = film.add_stream("libvpx", 1, width=64, height=36)
        for frame in (av.VideoFrame(64, 36, "yuv420p"), None):
            film.mux(stream.encode(frame))
    expect(show(meeting, media="film.webm").locator("video")).to_be_visible()


def test_text_and_names_stay_text_and_nothing_is_fetched(show, tab):
    hostile = "</script><!--<script><img/src=x/onerror=alert(1)>$script&amp;"
    requests = []
    tab.on("request", lambda request: requests.append(request.url))
    page = show(sentences_of(f"{hostile} is here.", step=0.5, speaker=hostile), f"</title>{hostile}", "javascript:a(1)")
    assert page.title() == page.text_content("h1") == f"</title>{hostile}"
    assert page.text_content("#text .name") == hostile
    assert page.text_content("#text p").strip() == f"{hostile} is here."
    assert page.locator("main img").count() == 0
    assert all(address.startswith(("file:", "data:")) for address in requests)


def test_it_fits_a_phone_and_follows_dark_mode(page):
    page.set_viewport_size({"width": 320, "height": 640})
    page.click("#show-prosody")
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    expect(page.locator("#show-prosody")).to_be_in_viewport(ratio=1)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(22, 21, 19)")
    page.click("#theme")
    expect(page.locator("body")).to_have_css("background-color", "rgb(251, 249, 244)")


def test_an_empty_transcript_has_a_page(show):
    expect(show(Transcript(), title="caf\udce9").locator("#text")).to_have_text("No words were found.")


def test_the_text_stays_where_the_user_scrolled_it_while_playing(page):
    page.set_viewport_size({"width": 400, "height": 400})
    page.locator(".word", has_text="Okay,").evaluate("word => { word.click(); scrollTo(0, 0) }")
    expect(page.locator(".word.now")).to_have_text("bye.")
    assert page.evaluate("scrollY") == 0


def test_three_hours_make_elements_only_for_the_words_in_sight(show):
    text = " ".join(f"The valve on line {number} was checked before the shift." for number in range(3000))
    page = show(sentences_of(text, step=0.36))
    page.fill("#search", "line 2999")
    expect(page.locator(".word.now")).to_be_in_viewport()
    expect(page.locator("#now")).to_have_text("2:59:57")
    assert page.locator(".word").count() < 8000
