"""The default recogniser on real sound, hard cases included."""

import numpy as np
import pytest

from earmark.audio.decoding import RATE
from earmark.recognition import align, listen_to, recognize
from earmark.scoring.words import score_words
from earmark.transcript import Mark, Transcript

pytestmark = pytest.mark.models


def at_level(samples, decibels):
    return samples / samples.std() * 10 ** (decibels / 20)


def test_the_bulletin(bulletin, script, turn_times):
    heard = recognize(bulletin)
    assert (heard.language, heard.marks_by, heard.doubts) == ("en", "parakeet", ())
    assert score_words(script, heard.words).wer < 0.08  # "9,000" and "to night" count as errors
    weekend = next(word for word in heard.words if word.text == "weekend")
    assert np.argmax(weekend.heard.probabilities) + 1 == Mark.QUESTION
    for start, end in turn_times:
        inside = [word for word in heard.words if start - 0.1 < (word.start + word.end) / 2 < end + 0.1]
        assert (inside[0].start, inside[-1].end) == pytest.approx((start, end), abs=0.25)


@pytest.mark.parametrize("level", [-50, -52, -55])
@pytest.mark.parametrize("model", ["auto", "tiny"])
def test_quiet_speech_after_loud(bulletin, recorded, level, model):
    loud, quiet = bulletin.samples(17, 29), bulletin.samples(29, 40)
    expected = recognize(recorded(np.concatenate([loud, quiet]), "even.wav"), model=model)
    found = recognize(recorded(np.concatenate([at_level(loud, -20), at_level(quiet, level)])), model=model)
    counts = score_words(expected.words, found.words)
    assert counts.errors <= 4
    assert abs(len(found.words) - len(expected.words)) <= 1


def test_speech_under_heavy_noise_is_reported(bulletin, recorded):
    samples = bulletin.samples(3.5, 40) / 2
    samples[10 * RATE : 25 * RATE] += np.random.default_rng(0).normal(0, 5 * samples.std(), 15 * RATE)
    doubts = recognize(recorded(samples), model="parakeet").doubts
    doubted = {second for second in range(37) if any(start <= second + 0.5 <= end for start, end, _ in doubts)}
    assert set(range(12, 24)) <= doubted <= set(range(9, 26))


def test_hotwords_and_the_prompt_set_spellings(opening, recorded):
    recording = recorded(opening)
    assert "Marleau" not in recognize(recording).text
    assert "Marleau Bay" in recognize(recording, hotwords="Marleau Bay, Tom").text
    assert "Marleau Bay" in recognize(recording, prompt="This is Radio Marleau Bay.").text


def test_given_words_get_the_marks_that_were_heard(opening, recorded, script):
    bare = Transcript(tuple(word._replace(mark="") for word in script[:10]), language="en").with_sentences()
    timed = align(bare, recorded(opening))
    assert [word.heard.mark for word in timed.words[:2]] == ["", ","]
    later = timed.with_words(word._replace(start=word.start + 0.01, heard=None) for word in timed.words)
    assert listen_to(later, recorded(opening)).words == tuple(w._replace(start=w.start + 0.01) for w in timed.words)
