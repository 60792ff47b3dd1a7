import numpy as np
import pytest

from earmark.audio.vad import STEP
from earmark.recognition.doubts import untranscribed
from earmark.recognition.speech import with_loud_steps
from earmark.recognition.windows import pack
from earmark.transcript import Span, Word


@pytest.mark.parametrize(
    ("probability", "level", "is_heard", "is_missed"),
    [(0.15, 0.1, True, False), (0.15, 0.3, True, True), (0.15, 0.005, False, False), (0.01, 0.3, False, False)],
    ids=["distorted", "drowned", "a pause", "applause"],
)
def test_a_gap_in_what_the_vad_found(probability, level, is_heard, is_missed):
    steps = round(4 / STEP)
    speech = with_loud_steps(np.repeat([0.9, probability, 0.9], steps), np.repeat([0.1, level, 0.1], steps))
    windows = pack(speech, Span(0, 12), 20)
    assert any(piece.start < 6 < piece.end for piece in windows[0].pieces) == is_heard
    words = [Word("before", start=0, end=4), Word("after", start=8, end=12)]
    assert bool(untranscribed(words, windows, speech, 1.2)) == is_missed
