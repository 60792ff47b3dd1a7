"""From tokens to timed words, without running a model."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from earmark.languages.tokens import split_words
from earmark.recognition.recognizer import Clip
from earmark.recognition.script import in_script, with_whole_days, without_lone_quotes, without_stubs
from earmark.recognition.whisper.attention import timed_pieces, token_times
from earmark.recognition.whisper.engine import Decoded, loop_at_end
from earmark.recognition.whisper.features import log_mel
from earmark.recognition.word_times import timed_words, trim
from earmark.transcript import join_words


@pytest.mark.parametrize("bands", [80, 128])
def test_the_spectrogram_is_faster_whispers(opening, bands):
    from faster_whisper.feature_extractor import FeatureExtractor

    expected = FeatureExtractor(bands)(np.pad(opening, (0, 480000 - len(opening))))[:, :3000]
    assert np.abs(log_mel(opening, bands) - expected).max() < 1e-3


def test_tokens_take_the_frames_that_they_look_at():
    attention = np.zeros((3, 400), np.float32)
    attention[0, :10], attention[1, 10:25], attention[2, 25:] = 0.1, 0.06, 0.001
    attention[0, 20] = 0.08  # a glance ahead
    assert token_times(attention) == pytest.approx(np.array([[0, 0.2], [0.2, 0.5], [0.5, 1.5]]))


def test_a_pause_leaves_the_word_that_swallowed_it():
    # heard   |one-----|two---------------------|three-|
    # signal  |one------|. . . . . . . . |tw.o--|three-|
    times = np.array([[0, 0.45], [0.45, 1.8], [1.8, 2.2]])
    assert trim(times, [(0.5, 1.4), (1.55, 1.63)], 2.2) == pytest.approx(np.array([[0, 0.5], [1.4, 1.8], [1.8, 2.2]]))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(*[st.lists(st.floats(0, 6), min_size=2, max_size=40).map(lambda times: sorted(times[len(times) % 2 :]))] * 2)
def test_trimmed_words_are_in_order_and_have_a_length(words, silences):
    times = trim(np.reshape(words, (-1, 2)), np.reshape(silences, (-1, 2)).tolist(), 5)
    assert (times[:, 1] - times[:, 0] > 0.019).all()
    assert (np.diff([0, *times.ravel(), 5]) > -1e-9).all()


def test_characters_share_their_token_and_signs_alone_are_no_word():
    def words(*pieces):
        attention = np.repeat(np.eye(len(pieces) + 1, dtype=np.float32), 20, axis=1)
        decoded = Decoded([], np.array([0.9, 0.5, 0.1]), attention, 0)
        texts = [(text, i, i + 1) for i, text in enumerate(pieces)]
        return timed_words(timed_pieces(decoded, texts, 2), Clip(np.ones(32000), np.ones(0)))

    found = [(w.written, w.start, w.confidence) for w in words("我们", "好", "。")]
    assert found == [("我", 0.06, 0.9), ("们", 0.26, 0.9), ("好。", 0.46, 0.5)]
    assert words(" .", " ♪", " ...") == []


def test_only_paired_quotes_stay():
    words = split_words('Go," he said. "Now, please." She said "no')
    assert join_words(without_lone_quotes(words)) == 'Go, he said. "Now, please." She said no'


def test_a_sound_that_broke_off_is_no_word():
    text = "W w when I tr had vitamin D, 5 g of it, plan b, spelt s t e m"
    words = [word._replace(confidence=0.6) for word in split_words(text)]
    assert join_words(without_stubs(words)) == "W when I had vitamin D, 5 g of it, plan b, spelt s t e m"
    assert join_words(without_stubs([word._replace(confidence=0.99) for word in words])) == text


def test_a_loop_is_told_from_emphasis():
    assert loop_at_end([9, 8] + [1, 2, 3, 4] * 6 + [1, 2]) == 22
    assert loop_at_end([9, 8] + [1, 2] * 5) == 0
    assert loop_at_end([*range(30)] * 2) == 0


@pytest.mark.parametrize(
    ("tag", "text"),
    [
        ("zh", "我们发现头发3.5米长，对吗？"),
        ("zh-Hans-HK", "我们发现头发3.5米长，对吗？"),
        ("zh_tw", "我們發現頭髮3.5米長，對嗎？"),
        ("zh-Hant", "我們發現頭髮3.5米長，對嗎？"),
        ("ja", "我們发现 头发 3.5米長,對吗?"),
    ],
)
def test_the_script_follows_the_tag(tag, text):
    assert join_words(in_script(split_words("我們发现 头发 3.5米長,對吗?"), tag)) == text


@pytest.mark.parametrize(
    ("heard", "written"),
    [
        ("Rain will come from the west to night, with wind.", "Rain will come from the west tonight, with wind."),
        ("To day, we rest, and to morrow we go.", "Today, we rest, and tomorrow we go."),
        ("To-night and to-morrow.", "Tonight and tomorrow."),
        ("It varies from day to day.", None),
        ("Dusk turned to night.", None),
        ("She went to night school, and back to day-to-day work.", None),
        ("He promised to, night or day.", None),
        ("To night owls it is early.", None),
        ("night", None),
    ],
)
def test_old_spellings_of_the_days_are_joined(heard, written):
    assert join_words(with_whole_days(split_words(heard))) == (written or heard)
