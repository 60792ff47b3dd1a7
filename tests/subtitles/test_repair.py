from dataclasses import replace

import pytest
from formats.reading_aids import read
from hypothesis import given, settings
from hypothesis import strategies as st
from subtitles.examples import FINISHED, FINISHED_CUES, srt

from earmark.errors import InputError
from earmark.formats import read_cues, render_transcript
from earmark.settings.subtitles import SubtitleSettings
from earmark.subtitles import check_cues, make_subtitles
from earmark.transcript import join_words

SOUND = (60, 62, "<b>Fine as</b>\nit is.")
SIGN = """\
[Events]
Format: Start, End, Text
Dialogue: 0:00:03.00,0:00:15.00,{\\an8}HARBOUR OFFICE
Dialogue: 0:00:03.50,0:00:05.00,Is anyone in?
Dialogue: 0:00:06.00,0:00:08.00,I suppose not.
"""


def fixed(content, format="srt", **options):
    return make_subtitles(read(content), SubtitleSettings(fix=True, **options), format)


def rows(subtitles):
    return [(cue.start, cue.end, "\n".join(map(join_words, cue.lines))) for cue in subtitles.cues]


@pytest.mark.parametrize(
    ("broken", "mended", "change"),
    [
        ([(1, 1.4, "Wait.")], [(1, 1.834, "Wait.")], "ends 0.434 s later"),
        ([(1, 2, "This is much too fast to be read.")], [(1, 2.65, "This is much too fast to be read.")], "later"),
        ([(1, 1.3, "[bang]"), (1.384, 3, "Oh!")], [(0.466, 1.3, "[bang]"), (1.384, 3, "Oh!")], "0.534 s earlier"),
        ([(1, 20, "Yes.")], [(1, 8, "Yes.")], "ends 12.000 s earlier"),
        ([(1, 3.3, "Who?"), (3, 5, "Me.")], [(1, 2.916, "Who?"), (3, 5, "Me.")], "earlier"),
        ([(1, 3, "One\ntwo\nthree")], [(1, 3, "One two three")], "refolded"),
        (
            [(1, 5, "<i>The passengers who had slept on deck were the first to go ashore.</i>")],
            [(1, 5, "<i>The passengers who had slept on deck</i>\n<i>were the first to go ashore.</i>")],
            "refolded",
        ),
        ([(1, 1.4, "Wait for"), (1.45, 2.5, "the boat.")], [(1, 2.5, "Wait for the boat.")], "joined with cue 2"),
        ([(1, 3, "Hello there."), (1, 3, "Hi.")], [(1, 3, "-Hello there.\n-Hi.")], "joined with cue 2"),
        (
            [(1, 6, "- Where were you all this time, my dear old friend?\n- At the docks.")],
            [(1, 4.804, "Where were you all this time,\nmy dear old friend?"), (4.887, 6, "At the docks.")],
            "split into 2",
        ),
    ],
)
def test_each_fault_gets_the_least_change(broken, mended, change):
    subtitles = fixed(srt(*broken, SOUND))
    assert subtitles.render() == srt(*mended, SOUND)
    assert subtitles.changes[0].number == 1 and change in subtitles.changes[0].detail
    assert subtitles.faults == ()


def test_a_long_cue_full_of_speech_is_split_and_keeps_its_start_and_end():
    text = "The passengers who had slept on deck were the first to go ashore, and the crew followed them later."
    first, second = rows(fixed(srt((2, 11, text))))
    assert (first[0], second[1], second[2]) == (2, 11, "and the crew followed them later.")


def test_chinese_takes_the_houses_marks():
    assert rows(fixed(srt((1, 4, "你好，朋友。"))))[0][2] == "你好 朋友"


def test_a_sound_is_never_joined_to_dialogue_and_what_is_left_is_reported(caplog):
    subtitles = fixed(srt((0, 0.3, "[gunshot]"), (0.384, 1.3, "Get down!")))
    assert [text for *_, text in rows(subtitles)] == ["[gunshot]", "Get down!"]
    assert "left, in the new cue 1 at 00:00:00.000: lasts 0.300 s" in caplog.text


def test_a_sound_cue_does_not_give_way_to_a_fast_neighbour():
    content = srt((0, 1.6, "This is much too fast to be read."), (1.684, 5, "Is it?"))
    assert fixed(content).render() == content


@pytest.mark.parametrize("fix", [False, True])
def test_finished_cues_keep_their_text_and_their_starts(fix):
    subtitles = make_subtitles(read(FINISHED), SubtitleSettings(fix=fix))
    closed = [(start, round(end + 0.116, 3), text) for start, end, text in FINISHED_CUES[:3]]
    assert subtitles.render() == srt(*closed, *FINISHED_CUES[3:])
    assert subtitles.faults == ()


@pytest.mark.parametrize("options", [{}, {"fix": True}, {"max_line_width": 8}])
def test_dialogue_keeps_its_times_under_a_sign(options):
    cues = make_subtitles(read(SIGN), SubtitleSettings(**options)).cues
    assert (cues[0].start, cues[0].end, cues[1].start) == (3, 15, 3.5) and 6 in [cue.start for cue in cues]


def test_a_recognisers_segments_are_cut_afresh_but_sounds_stay_apart():
    content = srt(
        (0, 1, "[door slams]"),
        (1, 5, "When the ferry finally reached the harbour, the passengers who"),
        (5, 9, "had slept on deck were the first to go ashore. <i>All of them.</i>"),
    )
    subtitles = make_subtitles(read(content), SubtitleSettings())
    assert [text for *_, text in rows(subtitles)][:2] == [
        "[door slams]",
        "When the ferry finally\nreached the harbour,",
    ]
    assert "<i>All of them.</i>" in subtitles.render()


def test_only_subtitles_can_be_mended():
    with pytest.raises(InputError, match="only a subtitle file"):
        fixed("Just some text.")


TEXTS = [
    "No.",
    "and then",
    "[thunder]",
    "♪ Row me over the river, row me home again, my love ♪",
    "- Who is it?\n- The harbour master, with the papers you asked for.",
    "<i>The ferry is late,</i>\nso we will wait\nuntil noon.",
    "{\\an8}It was the first boat to cross since the storm had brought the old bridge down in the night.",
    "x" * 50,
]
CUES = st.lists(
    st.tuples(
        st.sampled_from([-2, -0.3, 0, 0.04, 0.084, 0.3, 0.7, 3]),
        st.sampled_from([0, 0.2, 0.6, 1, 2.5, 4, 7.3, 12]),
        st.sampled_from(TEXTS),
    ),
    min_size=1,
    max_size=10,
)
OPTIONS = [{}, {"style": "bbc"}, {"frame_rate": 23.976}, {"max_line_count": 1, "max_line_width": 30}]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(CUES, st.sampled_from(OPTIONS), st.sampled_from(["srt", "vtt", "ass"]))
def test_no_word_is_lost_the_report_is_true_and_a_second_run_changes_nothing(tmp_path_factory, steps, options, format):
    cues, start, end = [], 0, 0
    for gap, seconds, text in steps:
        start = max(start, end + gap)
        end = start + seconds
        cues.append((start, end, text))
    content = render_transcript(read(srt(*cues, (end + 20, end + 22, "The end of it."))), format)
    before = replace(read(content), language="en")
    once = make_subtitles(before, SubtitleSettings(fix=True, **options))
    after = replace(read(once.render(format)), language="en")
    assert sorted(word.text for word in after.words) == sorted(word.text for word in before.words)
    assert make_subtitles(after, SubtitleSettings(fix=True, **options)).render(format) == once.render(format)
    path = tmp_path_factory.getbasetemp() / "mended"
    once.save(path, format)
    assert [f[::2] for f in check_cues(read_cues(path), "en", **options)] == [f[::2] for f in once.faults]
