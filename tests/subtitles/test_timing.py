import pytest
from factories import EXAMPLES, timed, transcript_of

from earmark.errors import OptionError
from earmark.settings.subtitles import SubtitleSettings
from earmark.subtitles import check_cues, make_subtitles
from earmark.transcript import Transcript, join_words
from earmark.words.hallucinations import flag_loops


def shown(transcript, **options):
    cues = make_subtitles(transcript, SubtitleSettings.of(options)).cues
    return [(cue.start, cue.end, " ".join(map(join_words, cue.lines))) for cue in cues]


def test_short_cues_join_and_a_stray_word_goes_to_its_sentence():
    # Wait. Look.  Then ......... we went home.
    # 1     1.5    3              41      41.9
    rows = [("Wait.", 1, 1.15), ("Look.", 1.5, 1.5), ("Then", 3, 3.2)]
    rows += [("we", 41, 41.1), ("went", 41.1, 41.4), ("home.", 41.4, 41.9)]
    assert shown(timed(rows)) == [(1, 2, "Wait. Look."), (40.8, 42.4, "Then we went home.")]


def test_a_last_word_is_never_shown_before_it_is_said():
    rows = [("The winner is", 0, 1.5), ("Maria.", 8, 8.5)]
    assert shown(timed(rows)) == [(0, 2, "The winner is"), (8, 9, "Maria.")]


@pytest.mark.parametrize(
    ("following", "options", "end"),
    [
        (4.9, {}, 4.816),
        (4.9, {"style": "bbc"}, 4.9),
        (4.9, {"frame_rate": 50}, 4.86),
        (4.9, {"min_gap": 0.15}, 4.75),
        (5.5, {}, 4.999),  # lingering in full would leave a flicker of 0.3 s
        (5.5, {"style": "bbc"}, 5.5),
        (9.0, {}, 5.2),
        (9.0, {"max_linger": 0}, 4.7),
    ],
)
def test_the_gap_before_the_next_cue(following, options, end):
    cues = shown(timed([("Stop there.", 3, 4.7), ("Why not?", following, following + 1)]), **options)
    assert (cues[0][1], cues[1][0]) == (end, following)


def test_the_bbc_lingers_for_a_cue_to_be_read():
    quick = transcript_of("We all ran as fast as we could go.", step=0.2)
    assert [shown(quick, style=style)[0][1] for style in ("netflix", "bbc")] == [2.3, 3.0]


def test_times_fall_on_frames():
    cues = shown(transcript_of("One more time. And then we stop for the night.", step=0.437), frame_rate=25)
    assert len(cues) == 2
    assert all(round(time * 1000) % 40 == 0 for cue in cues for time in cue[:2])


@pytest.mark.parametrize("style", ["netflix", "bbc"])
def test_untimed_text_is_paced_within_every_limit(style):
    script = (EXAMPLES / "bulletin.txt").read_text(encoding="utf-8") + " No. Yes. No. Oh."
    cues = make_subtitles(transcript_of(script), SubtitleSettings(style=style)).cues
    assert cues[0].start == 0 and 100 < cues[-1].end < 160
    assert check_cues(cues, "en", style=style) == []


def test_fast_speech_keeps_its_words_and_its_time_and_is_reported(caplog):
    transcript = transcript_of("The horses are coming round the final bend together now. " * 20, step=0.12)
    cues = make_subtitles(transcript, SubtitleSettings()).cues
    assert [word for cue in cues for line in cue.lines for word in line] == list(transcript.words)
    assert all(cue.start == cue.lines[0][0].start for cue in cues)
    assert {fault.rule for fault in check_cues(cues, "en")} == {"speed"}
    assert "characters a second" in caplog.text


def test_one_word_at_a_time_keeps_up_with_the_speech():
    transcript = transcript_of("Here is one word at a time for a short film.", step=0.25)
    assert [cue[0] for cue in shown(transcript, max_words_per_line=1, max_line_count=1)] == [
        word.start for word in transcript.words
    ]


@pytest.mark.parametrize(
    "rows",
    [
        [("Then", 0, 41), ("we", 41, 41.2), ("went.", 41.2, 42)],
        [("Then", 40, 41), ("we", 41, 41.2), ("went.", 41.2, 90)],
        [("Then", 40, 41), ("we", 500, 501), ("went.", 41.2, 42)],
    ],
)
def test_one_badly_timed_word_moves_no_cue(rows):
    [(start, end, text)] = shown(timed(rows))
    assert (start, text) == (40, "Then we went.") and end < 45


def test_estimated_times_spread_over_silence_make_one_cue():
    spread = transcript_of("The kettle is on.", step=7)
    [(start, end, _)] = shown(spread.with_words(word._replace(estimated=True) for word in spread.words))
    assert start == 0 and end < 5


def looped(text, step):
    transcript = transcript_of(text, step=step)
    return transcript.with_words(flag_loops(transcript.words))


def said(transcript, **options):
    return " ".join(text for *_, text in shown(transcript, **options))


def test_a_loop_too_fast_to_be_said_is_left_out_with_a_notice(caplog):
    assert said(looped("See the list. " * 6, 0.05)) == "See the list."
    assert "leave out 15 words" in caplog.text
    assert said(looped("See the list. " * 6, 0.05), keep_suspect=True).count("list") == 6


def test_a_chant_is_kept():
    chant = looped("We want more! " * 6, 0.4)
    assert any(word.suspect for word in chant.words)
    assert said(chant) == chant.text


def test_words_heard_in_silence_are_left_out():
    transcript = transcript_of("Thanks for watching!", step=0.4)
    assert shown(transcript.with_words(word._replace(suspect=True) for word in transcript.words)) == []


def test_no_words_make_an_empty_file():
    subtitles = make_subtitles(Transcript(), SubtitleSettings())
    assert (subtitles.render("srt"), subtitles.render("vtt").strip()) == ("", "WEBVTT")


def test_the_style_reaches_the_file(tmp_path):
    talk = timed([("Are", 0, 0.5, "A"), ("you there?", 0.5, 1, "A"), ("Yes.", 2, 3, "B")])
    make_subtitles(talk, SubtitleSettings(style="bbc", highlight_words=True)).save(tmp_path / "talk.vtt")
    written = (tmp_path / "talk.vtt").read_text()
    assert "<00:00:00.500>" in written and "yellow" in written


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"style": "hbo"}, "netflix or bbc"),
        ({"max_line_width": 0}, "--max-line-width takes a whole number"),
        ({"max_line_count": 1.5}, "--max-line-count takes a whole number"),
        ({"max_cps": float("nan")}, "--max-cps takes a number"),
        ({"frame_rate": 0}, "--frame-rate"),
        ({"min_duration": 8}, "is over --max-duration 7"),
        ({"colours": "no"}, "true or false"),
        ({"width": 30}, "unknown option 'width'"),
    ],
)
def test_bad_options_are_refused_even_without_words(options, message):
    with pytest.raises(OptionError, match=message):
        make_subtitles(Transcript(), SubtitleSettings.of(options))


def test_ttml_for_the_bbc_is_ebu_tt_d():
    subtitles = make_subtitles(transcript_of("Hello there.", step=1), SubtitleSettings(style="bbc"))
    assert subtitles.render("ttml") == subtitles.render("ebu-tt-d")


def test_overlapping_talk_without_speakers_is_reported_when_it_waits():
    rows = [("We", 0, 2), ("start", 2, 4), ("today.", 4, 6), ("Good idea.", 0.5, 1.5)]
    assert [fault.rule for fault in make_subtitles(timed(rows), SubtitleSettings()).faults] == ["late"]
