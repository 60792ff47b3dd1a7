from dataclasses import replace

import pytest
from factories import timed, transcript_of
from hypothesis import given, settings
from hypothesis import strategies as st

from earmark.settings.subtitles import SubtitleSettings
from earmark.subtitles import check_cues, make_subtitles
from earmark.transcript import Picture, join_words

FERRY = "When the ferry reached the harbour, they all went ashore. Nobody spoke. The crew followed an hour later. "


def cut(transcript, cuts, **options):
    return make_subtitles(replace(transcript, picture=Picture(25, tuple(cuts))), SubtitleSettings(**options))


@pytest.mark.parametrize(
    ("cuts", "options", "times"),
    [
        ([], {}, (4, 6.52)),
        ([3.72], {}, (3.72, 6.52)),  # speech starts just after the cut: the cue starts with the shot
        ([4.08], {}, (4.08, 6.52)),  # or a moment before it
        ([4.4], {}, (3.88, 6.52)),  # or earlier: the cue is half a second clear of it
        ([6.8], {}, (4, 6.72)),  # the cue stays until two frames before the cut
        ([6.8], {"style": "bbc"}, (4, 6.8)),
        ([6.2], {}, (4, 6.12)),  # and does not linger over one that its speech does not cross
        ([3.72], {"shots": "off"}, (4, 6.52)),
    ],
)
def test_a_cue_changes_with_the_shot_or_well_away_from_it(cuts, options, times):
    subtitles = cut(timed([("Stop there.", 4, 6)]), cuts, **options)
    assert [cue[:2] for cue in subtitles.cues] == [times] and subtitles.faults == ()


def test_a_check_names_each_breach():
    cues = cut(timed([("Stop there.", 4, 6)]), []).cues
    assert [fault.detail for fault in check_cues(cues, "en", picture=Picture(25, (3.96, 6.52)))] == [
        "starts 1 frame after the shot change at 00:00:03.960",
        "ends on the shot change at 00:00:06.520",
    ]


def test_a_sentence_is_parted_at_a_shot_change_if_it_can_be():
    transcript = transcript_of("The bridge will close in March, and a ferry will run instead.", step=0.4)
    assert len(cut(transcript, []).cues) == 1
    first, second = cut(transcript, [2.48]).cues
    assert (join_words(first.lines[0]), first.end, second.start) == ("The bridge will close in March,", 2.4, 2.48)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.sets(st.integers(1, 600), max_size=30), st.sampled_from(["netflix", "bbc"]), st.sampled_from([0.25, 0.4]))
def test_no_shot_change_costs_a_limit_or_moves_a_cue_far(frames, style, step):
    subtitles = cut(transcript_of(FERRY * 3, step=step), sorted(frame / 25 for frame in frames), style=style)
    assert {fault.rule for fault in subtitles.faults} <= {"speed", "shot"}
    assert all(abs(cue.start - cue.lines[0][0].start) <= 1 for cue in subtitles.cues)
