import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from earmark.audio.decoding import RATE
from earmark.audio.vad import STEP, SpeechDetector, speech_probabilities, speech_spans, without
from earmark.recognition.windows import pack, steps_of
from earmark.transcript import Span

quick = settings(derandomize=True, max_examples=40, deadline=None)


@pytest.mark.parametrize("gain", [1, 0.01])
def test_speech_is_found_between_silences(opening, recorded, gain):
    [span] = speech_spans(speech_probabilities(recorded(np.pad(opening * gain, 3 * RATE))), min_pause=1)
    assert span[:2] == pytest.approx((3.1, 2.8 + len(opening) / RATE), abs=0.3)


def test_a_stream_gives_the_same_however_it_is_cut(opening):
    detector = SpeechDetector()
    parts = [detector.feed(block) for block in np.split(opening, [0, 1, 500, 513, 9000, 9001])]
    assert np.concatenate(parts) == pytest.approx(SpeechDetector().feed(opening), abs=1e-4)


def test_a_murmur_counts_only_beside_speech():
    spans = speech_spans(np.array([0.4, 0.4, 0, 0.3, 0.9, 0.3, 0]), min_pause=0)
    assert spans == [Span(3 * STEP, 6 * STEP)]


@quick
@given(st.lists(st.tuples(st.integers(0, 30), st.integers(1, 12))))
def test_holes_in_any_order(holes):
    def points(spans):
        return {point for span in spans for point in range(span.start, span.end)}

    spans, holes = [Span(2, 9), Span(9, 12), Span(20, 33)], [Span(start, start + size) for start, size in holes]
    assert points(without(spans, holes)) == points(spans) - points(holes)


@quick
@given(st.lists(st.tuples(st.booleans(), st.integers(1, 1500)), max_size=12), st.integers(0, 99), st.integers(0, 20))
def test_windows_hold_all_speech_once_and_nothing_skipped(stretches, start, length):
    speech = np.array([loud for loud, steps in stretches for _ in range(steps)], np.float32)
    skip = Span(start, start + length)
    covered = np.zeros(len(speech), int)
    for window in pack(speech, Span(0, 9999), 29.5, [skip]):
        assert 0 < sum(piece.end - piece.start for piece in window.pieces) < 30
        for piece in window.pieces:
            covered[steps_of(piece)] += 1
    speech[steps_of(skip)] = 0
    assert (covered[speech > 0] == 1).all()
    assert not covered[steps_of(skip)].any()


def test_a_window_ends_in_a_pause():
    speech = np.ones(round(50 / STEP), np.float32)
    speech[steps_of(Span(25, 25.3))] = 0
    assert 25 < pack(speech, Span(0, 50), 29.5)[0].pieces[-1].end < 25.3
