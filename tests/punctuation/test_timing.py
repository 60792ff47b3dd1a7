import numpy as np
import pytest
from factories import transcript_of
from hypothesis import given, settings
from hypothesis import strategies as st

from earmark.punctuation.timing import TIMING_NAMES, spoken_size, timing_features
from earmark.transcript import Word

TEXT = "we checked the pipes on monday and found two leaks the plumber comes on friday with a new valve"
BREAK = 9  # the pause follows "leaks"


def spoken(tokens=None, pause=0.6, pace=1.0, start=0.0, speaker=None):
    words = []
    for index, token in enumerate(tokens or TEXT.split()):
        words.append(Word(token, start=start, end=start + pace * spoken_size(token), speaker=speaker))
        start = words[-1].end + pause * (index == BREAK)
    return words


def columns(words):
    return dict(zip(TIMING_NAMES, timing_features(words).T, strict=True))


def test_a_pause_stands_out_and_its_neighbours_know():
    found = columns(spoken())
    assert np.flatnonzero(found["pause"]).tolist() == [BREAK]
    assert found["previous_pause"][BREAK + 1] == found["next_pause"][BREAK - 1] == found["pause"][BREAK] > 1
    assert found["run"][BREAK] > found["run"][BREAK + 1]


def test_word_ends_that_all_come_early_change_little():
    early = [word._replace(end=word.end - 0.06) for word in spoken()]
    assert timing_features(early) == pytest.approx(timing_features(spoken()), abs=0.12)


@pytest.mark.parametrize("into", [0, 1])
def test_a_pause_folded_into_either_word_shows_as_slack(into):
    words = spoken()
    edge = {"start": words[BREAK].end} if into else {"end": words[BREAK + 1].start}
    words[BREAK + into] = words[BREAK + into]._replace(**edge)
    found = columns(words)
    assert not found["pause"].any()
    # The times cannot tell on which side of the long word the silence lay.
    assert np.flatnonzero(found["slack"]).tolist() == [BREAK + into - 1, BREAK + into]
    assert found["slack"][BREAK] > 1


def test_each_speaker_has_a_rate_of_their_own():
    tokens = TEXT.split() * 10
    words = spoken(tokens, 0, speaker="A") + spoken(tokens, 0, pace=1.6, start=60, speaker="B")
    assert np.abs(columns(words)["lengthening"]).max() < 0.05


def test_chinese_characters_are_like_words():
    chinese, english = columns(spoken(list("我们下午三点开始测试你觉得够吗"))), columns(spoken())
    for name in ("pause", "excess", "onset_excess", "slack"):
        assert chinese[name][BREAK] == pytest.approx(english[name][BREAK], abs=0.01)


def test_pauses_are_unknown_at_the_end_and_beside_estimates():
    words = spoken()
    words[BREAK + 1] = words[BREAK + 1]._replace(estimated=True)
    found = columns(words)
    assert np.flatnonzero(found["pause_known"] == 0).tolist() == [BREAK, BREAK + 1, len(words) - 1]
    assert not found["pause"].any()


def test_an_empty_follower_shows_a_live_silence():
    words = spoken()[: BREAK + 1]
    follower = Word("", start=words[-1].end + 0.6, end=words[-1].end + 0.6)
    assert timing_features([*words, follower])[BREAK] == pytest.approx(timing_features(spoken())[BREAK], abs=1e-5)


def test_without_times_only_the_speaker_counts():
    words = transcript_of("is it", speaker="A").words + transcript_of("yes", speaker="B").words
    assert np.argwhere(timing_features(words)).tolist() == [[1, TIMING_NAMES.index("speaker_change")]]
    assert timing_features([]).shape == (0, len(TIMING_NAMES))


def test_marks_and_case_do_not_leak():
    written = [word._replace(text=word.text.upper(), mark=".") for word in spoken()]
    assert (timing_features(written) == timing_features(spoken())).all()


@pytest.mark.filterwarnings("error")
@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.text(max_size=4), st.integers(0, 10**7), st.integers(0, 9000), st.booleans())))
def test_any_times_give_bounded_features(rows):
    words = [Word(text, "", at / 100, (at + size) / 100, text[:1], estimated=flag) for text, at, size, flag in rows]
    features = timing_features(words)
    assert features.dtype == np.float32 and features.shape == (len(words), len(TIMING_NAMES))
    assert (np.abs(features) <= 4).all()
