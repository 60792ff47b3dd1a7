import numpy as np

from earmark.speakers.roster import Roster
from earmark.speakers.voiceprints import FRAME, as_prints


def recognised(clusters, most=4):
    """Each cluster is its seconds, the angle of its voice, and the seconds that each speaker has had of it."""
    seconds, angles, credits = map(np.array, zip(*clusters, strict=True))
    prints = as_prints(np.column_stack([np.cos(angles), np.sin(angles)])) * seconds[:, None] / FRAME
    return Roster(most).recognise(prints, credits).tolist()


def test_of_two_who_were_taken_for_one_the_name_stays_with_who_said_more():
    assert recognised([(8, 0, [8, 0, 0, 0]), (30, 1, [30, 0, 0, 0])]) == [1, 0]


def test_a_moment_of_an_unknown_voice_goes_to_the_likest_speaker():
    assert recognised([(9, 0, [9, 0, 0, 0]), (9, 2, [0, 9, 0, 0]), (0.5, 1.5, [0, 0, 0, 0])]) == [0, 1, 1]


def test_a_newcomer_takes_the_name_of_a_passing_mistake_but_not_of_one_who_has_spoken():
    assert recognised([(40, 0, [28, 10, 2, 0]), (3, 2, [0, 0, 0, 0])]) == [0, 2]


def test_a_given_number_is_not_exceeded():
    assert recognised([(9, 0, [9, 0]), (9, 2, [0, 9]), (5, 0.5, [0, 0])], most=2) == [0, 1, 0]
