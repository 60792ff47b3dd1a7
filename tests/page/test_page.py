"""The one-file page, opened from disk in Chromium."""

import re
import shutil
from dataclasses import replace

import av
import pytest
from audio.media_aids import write_media
from factories import EXAMPLES, sentences_of, timed
from page.browsers import write_page
from playwright.sync_api import expect

import earmark
from earmark.audio.decoding import open_recording
from earmark.settings.subtitles import SubtitleSettings
from earmark.subtitles import make_subtitles
from earmark.transcript import Span, Transcript
from earmark.wording import reword


@pytest.fixture
def show(tab, tmp_path):
    def show(*arguments, **options):
        tab.goto(write_page(tmp_path, *arguments, **options))
        return tab

    return show


@pytest.fixture
def page(show, meeting, long_speech, tmp_path):
    name = "take #1 100% é.wav"
    shutil.copy(long_speech, tmp_path / name)
    return show(replace(meeting, audio=long_speech), media=name)


def test_the_slider_sets_the_summarys_length(page):
    page.locator("#length").fill("1")
    for marks in (".picked", "#bands i", "#picks li:visible"):
        expect(page.locator(marks)).to_have_count(1)
    page.keyboard.press("End")
    assert page.locator(".picked").count() > 2


def test_the_summary_leaves_out_sounds_as_its_files_do(show):
    said = sentences_of("The bridge [laughter] will close in April.", step=0.4)
    page = show(said.with_words(word._replace(tag="sound") if "laugh" in word.text else word for word in said.words))
    expect(page.locator("#picks span")).to_have_text("The bridge will close in April.")


def test_a_sentence_shows_its_pitch_energy_and_pauses(page):
    page.click("#show-prosody")
    expect(page.locator("#cues")).to_contain_text("0.40 s pause")
    assert page.locator("#figure .pitch").get_attribute("d").count("L") > 20
    high, low = (int(label.split()[0]) for label in page.locator("#figure .axis").all_text_contents())
    assert 70 < low < 200 < high < 450  # a woman's voice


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


def test_the_page_says_that_the_browser_may_play_another_track(show, meeting, long_speech, tmp_path):
    voice = open_recording(long_speech).samples()
    film = write_media(tmp_path / "film.mkv", 0 * voice, voice)
    page = show(replace(meeting, audio=film, track=2), media=film.name)
    expect(page.locator("#missing")).to_contain_text("several sound tracks")
    page.set_input_files("#locate", long_speech)
    expect(page.locator("#missing")).to_be_hidden()


def test_a_video_shows_its_picture_under_the_subtitles(show, meeting, tmp_path):
    with av.open(tmp_path / "film.webm", "w") as film:
        stream = film.add_stream("libvpx", 1, width=64, height=36)
        for frame in (av.VideoFrame(64, 36, "yuv420p"), None):
            film.mux(stream.encode(frame))
    page = show(meeting, media="film.webm", subtitles=make_subtitles(meeting, SubtitleSettings()))
    expect(page.locator("video")).to_be_visible()
    page.keyboard.press("t")
    expect(page.locator(".caption:visible")).to_have_count(1)
    expect(page.locator("#screen .caption")).to_contain_text("Can everyone hear me?")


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
    page.evaluate("localStorage.clear()")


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
    page.keyboard.type("/line 2999\n")
    expect(page.locator(".word.now")).to_be_in_viewport()
    expect(page.locator("#now")).to_have_text("2:59:57")
    assert page.locator(".word").count() < 8000


def test_a_recording_of_another_length_gets_a_warning_and_can_be_chosen_again(show, meeting, speech, long_speech):
    page = show(meeting)
    page.set_input_files("#locate", speech)
    expect(page.locator("#missing")).to_contain_text("lasts 0:03, and the transcript 0:17")
    expect(page.get_by_text("Choose the recording")).to_be_visible()
    page.set_input_files("#locate", long_speech)
    expect(page.locator("#missing")).to_be_hidden()


def test_a_phone_has_the_speed_and_the_note_on_estimated_times(show, meeting):
    page = show(meeting.with_words(word._replace(estimated=True) for word in meeting.words))
    page.set_viewport_size({"width": 320, "height": 640})
    page.keyboard.press("p")
    for part in ("#speed", "#guessed"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    expect(page.locator("#facts")).to_contain_text("times are estimates")


def test_every_reading_of_a_long_sentence_is_reached_by_key(show):
    page = show(sentences_of(" ".join(f"item{number}," for number in range(14)) + " done.", step=0.5))
    page.keyboard.press("p")
    for number in range(14):
        page.keyboard.press("ArrowRight")
        expect(page.locator("#cues li", has_text=f"item{number},")).to_be_in_viewport(ratio=0.95)


def test_anothers_speech_is_no_pause(show):
    rows = [("Well,", 0, 0.5, "A"), ("so,", 3, 3.5, "A"), ("fine.", 4, 4.5, "A"), ("Listen.", 0.4, 2.9, "B")]
    page = show(timed(rows).with_sentences())
    page.keyboard.press("p")
    expect(page.locator("#cues li")).to_have_text([re.compile("Well,no pause"), re.compile("so,0.50 s"), "fine."])


def test_a_key_goes_through_the_doubts(show, meeting):
    words = list(meeting.words)
    words[2] = words[2]._replace(confidence=0.1)
    doubts = (Span(9, 11, "speaker"), Span(15.6, 16, "untranscribed"))
    page = show(replace(meeting.with_words(words), doubts=doubts))
    expect(page.locator(".chip")).to_have_text(["1 untranscribed stretch", "1 unsure passage", "1 doubtful speaker"])
    expect(page.locator(".gap")).to_be_visible()
    steps = [("n", "hear", "unsure"), ("n", "That", "another speaker"), ("n", "Okay,", "0:15 to 0:16")]
    for key, word, line in [*steps, ("n", "hear", "1 of 3"), ("Shift+N", "Okay,", "3 of 3")]:
        page.keyboard.press(key)
        expect(page.locator(".word.now")).to_have_text(word)
        expect(page.locator("#review")).to_contain_text(line)


def test_subtitles_show_beside_the_sound_with_their_faults(show):
    hurried = sentences_of("Nobody could read all of these words in the time that they are given here. " * 3, step=0.1)
    subtitles = make_subtitles(hurried, SubtitleSettings())
    page = show(hurried, subtitles=subtitles)
    page.click(".chip.fault")
    expect(page.locator("#dock .caption.faulty")).to_contain_text(subtitles.faults[0].detail)
    assert page.locator("#lanes .trouble").count() == 1


def test_a_switch_shows_clean_or_verbatim_text(show):
    said = "Um, the repairs cost twenty five million dollars. We will, uh, pay."
    page = show(reword(sentences_of(said, step=0.4)))
    expect(page.locator("#text p")).to_have_text("The repairs cost $25 million. We will pay.")
    for word in ("The", "repairs", "cost", "$25 million.", "We"):
        page.keyboard.press("ArrowRight")
        expect(page.locator(".word.now")).to_have_text(word)
    page.keyboard.press("v")
    expect(page.locator("#text p")).to_have_text(said)


def test_a_selection_is_copied_with_its_speakers_and_times(page):
    first, last = (page.locator(".word", has_text=word).bounding_box() for word in ("March", "shame"))
    page.mouse.move(first["x"] + 8, first["y"] + 10)
    page.mouse.down()
    page.mouse.move(last["x"] + 25, last["y"] + 10, steps=3)
    page.mouse.up()
    page.click("#copy-quote")
    page.evaluate("document.body.append(Object.assign(document.createElement('textarea'), {id: 'pasted'}))")
    page.press("#pasted", "Control+V")
    expect(page.locator("#pasted")).to_have_value(
        "“March for repairs.” — A, Meeting, 0:06\n“That is a shame.” — B, Meeting, 0:09"
    )
