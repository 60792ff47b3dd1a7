"""Reading and playing the one-file page from disk, with real keys and clicks, in Chromium and in Firefox."""

import json
import shutil
import time
from dataclasses import replace

import pytest
from factories import EXAMPLES, sentences_of
from page.browsers import PATIENCE, write_page

import earmark

PLAYED = "Array.from({length: media.played.length}, (_, i) => [media.played.start(i), media.played.end(i)])"


class Reading:
    """What a reader does and sees, through the calls that both browsers' drivers have."""

    def __init__(self, tab, address):
        self.tab = tab
        tab.goto(address)
        tab.evaluate("media.muted = true")  # without a sound card, Firefox plays nothing else

    def until(self, expression, wanted=True):
        deadline = time.monotonic() + PATIENCE
        while (value := self.tab.evaluate(expression)) != wanted:
            assert time.monotonic() < deadline, f"{expression} is {value!r}"
            time.sleep(0.05)

    def sees(self, selector, *texts):
        shown = f"[...document.querySelectorAll({json.dumps(selector)})].filter(e => e.checkVisibility())"
        self.until(f"{shown}.map(e => e.textContent.trim())", list(texts))

    def click(self, selector, text=""):
        matching = f"[...document.querySelectorAll({json.dumps(selector)})]"
        element = f"{matching}.find(e => e.checkVisibility() && e.textContent.includes({json.dumps(text)}))"
        self.until(f"Boolean({element})")
        box = self.tab.evaluate(f"{element}.getBoundingClientRect().toJSON()")
        self.tab.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def press(self, *keys):
        for key in keys:
            self.tab.keyboard.press(key)


@pytest.fixture
def page(any_tab, meeting, long_speech, tmp_path):
    name = "take #1 100% é.wav"
    shutil.copy(long_speech, tmp_path / name)
    page = Reading(any_tab, write_page(tmp_path, replace(meeting, audio=long_speech), media=name))
    page.until("media.readyState > 0")
    return page


@pytest.fixture
def bulletin_page(any_tab, tmp_path):
    shutil.copy(EXAMPLES / "bulletin.opus", tmp_path)
    transcript = replace(earmark.load(EXAMPLES / "bulletin.json"), audio=None)
    page = Reading(any_tab, write_page(tmp_path, transcript, media="bulletin.opus", sentences=4))
    page.until("media.readyState > 0")
    return page


def test_a_click_on_a_word_plays_from_there_and_the_light_moves_on(page):
    page.click(".word", "Okay,")
    page.sees(".word.now", "bye.")
    assert page.tab.evaluate(PLAYED)[-1][0] == pytest.approx(16, abs=0.05)


def test_the_summary_is_marked_and_only_it_is_played(page):
    footbridge = "The footbridge will close in March for repairs."
    page.sees(".picked", footbridge, "A free ferry will run while the footbridge is closed.")
    assert page.tab.evaluate("bands.children.length") == 2
    page.tab.evaluate("media.playbackRate = 2")
    page.click("#play-summary")
    page.until("media.paused && media.currentTime > 15")
    first, second = [stretch for stretch in page.tab.evaluate(PLAYED) if stretch[0] < stretch[1]]
    assert (first[0], second[0]) == pytest.approx((3.85, 10.85), abs=0.05)
    assert 8.6 <= first[1] < 10.8 and 15.6 <= second[1] < 18  # wide, since a busy machine stops late


def test_it_works_by_keyboard(page):
    page.tab.evaluate("text.focus()")
    for key, word in [("j", "Can"), ("ArrowDown", "Yes,"), ("j", "The"), ("ArrowRight", "footbridge"), ("k", "Yes,")]:
        page.press(key)
        page.sees(".word.now", word)
    for pressed in ("true", "false"):
        page.press(" ")
        page.until("play.ariaPressed", pressed)
    page.tab.evaluate("waveform.focus()")
    page.press("Home", "ArrowRight", "ArrowRight")
    page.sees("#now", "0:10")
    page.press(*"/shame", "Enter")
    page.sees(".word.now", "shame.")


def test_a_click_on_the_waveform_seeks(page):
    page.click("#waveform")
    page.sees(".word.now", "That")


def test_neither_the_page_nor_the_sound_moves_until_enter(bulletin_page):
    page = bulletin_page
    page.click(".word", "Good")
    page.until("media.currentTime > 4")
    page.tab.evaluate("scrollTo(0, 450)")
    page.press(*"/heavy", "Tab", "Tab", "Tab", "Tab")
    page.sees("#search-count", "1")
    page.tab.evaluate("new Promise((done) => setTimeout(done, 300))")
    assert page.tab.evaluate("[scrollY, media.currentTime < 60, media.paused]") == [450, True, False]
    page.press("/", "Enter")
    page.until("media.currentTime > 100")


@pytest.mark.parametrize("control", ["#chapters .row", "#picks .row", "#show-prosody"])
def test_space_pauses_after_a_click_on_anything(bulletin_page, control):
    page = bulletin_page
    page.click("#play")
    page.click(control)
    state = page.tab.evaluate("prosody.hidden")
    page.until("media.paused", False)
    page.press(" ")
    page.tab.evaluate("new Promise((done) => setTimeout(done, 200))")
    assert page.tab.evaluate("[media.paused, prosody.hidden]") == [True, state]


def test_space_still_presses_a_button_that_was_reached_by_tab(page):
    page.tab.evaluate("speed.focus()")
    page.press("Tab")
    page.until("document.activeElement.id", "show-prosody")
    page.press(" ")
    page.until("[prosody.hidden, media.paused]", [False, True])


def test_after_back_and_reload_the_slider_agrees_and_the_colours_stay(page):
    agrees = "document.querySelector('#length').value == document.querySelectorAll('.picked').length"
    page.press("+", "+")
    page.click("#theme")
    chosen = page.tab.evaluate("getComputedStyle(document.body).backgroundColor")
    page.tab.goto((EXAMPLES / "bulletin.txt").as_uri())
    page.tab.evaluate("setTimeout(() => history.back(), 100)")
    time.sleep(1)  # a script cannot be run in the middle of a navigation
    page.until("document.title", "Meeting")
    assert page.tab.evaluate(agrees)
    page.tab.reload()
    assert page.tab.evaluate(agrees)
    assert page.tab.evaluate("getComputedStyle(document.body).backgroundColor") == chosen
    page.tab.evaluate("localStorage.clear()")


SIGNS = "Sales rose 5% in the U.S. but 25% of us took bus 5 to the well-tested site. It cost 1,200, or 3.5 each."
SEARCHES = {
    (SIGNS, "en"): {
        "5%": ["5%", "25%"],
        '"5%"': ["5%"],
        "%": ["5%", "25%"],
        "U.S.": ["U.S."],
        '"us"': ["us"],
        "well tested": ["well-tested"],
        "site, it": ["site.", "It"],
        "1200": ["1,200,"],
        "35": [],
        "(": [],
    },
    ("A ação, já! Outra ação já.", "pt"): {"ACAO ja": ["ação,", "já!", "ação", "já."]},
    ("我们测试iPhone 15的电池。", "zh"): {"试 iphone 15的": ["试", "iPhone", "15", "的"], "我們": ["我", "们"]},
    ("我們的頭髮。", "zh-TW"): {"我们": ["我", "們"], '"头发"': ["頭", "髮。"]},
}


def test_search_ignores_case_accents_and_script_but_can_be_exact(any_tab, tmp_path):
    for (text, language), searches in SEARCHES.items():
        page = Reading(any_tab, write_page(tmp_path, sentences_of(text, language)))
        page.sees("#text p", text)
        page.sees("#dock")
        for query, found in searches.items():
            page.press("/")
            page.tab.keyboard.type(query)
            page.sees(".word.found", *found)
            page.press("Escape")
