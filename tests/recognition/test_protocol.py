"""Any recogniser gets windows and further tries."""

from itertools import count

import numpy as np
import pytest

from earmark.audio.vad import speech_spans
from earmark.errors import OptionError
from earmark.recognition import Recognizer, recognize
from earmark.recognition.recognizer import Hints, Hypothesis, Limits, Retry
from earmark.recognition.windows import CONTEXT
from earmark.transcript import Word


class Fake(Recognizer):
    """Writes one word for each stretch of speech, in clips that are no longer than `deaf_above`."""

    name, family, languages, longest, retries, batch = "fake", "fake", ("eo",), 12.0, (Retry(Limits(1, 0.5), 6),), 3

    def __init__(self, deaf_above=30):
        self.deaf_above, self.calls, self.numbers = deaf_above, [], count()

    def transcribe(self, clips, language, hints, *, quick=False):
        self.calls.append((clips, hints))
        return [Hypothesis(self.words(clip) if clip.duration <= self.deaf_above else [], "eo") for clip in clips]

    def words(self, clip):
        spans = speech_spans(clip.speech)
        return [Word(f"vorto{next(self.numbers):04}", start=a, end=b, confidence=0.9) for a, b, _ in spans]


@pytest.mark.parametrize("deaf_above", [30, 8])
def test_its_words_cover_the_speech(bulletin, turn_times, deaf_above):
    fake = Fake(deaf_above)
    found = recognize(bulletin, model=fake, hotwords="Marlow Bay, Tom")
    assert (found.language, found.marks_by) == ("eo", "fake")
    for start, end in turn_times:
        assert sum(max(0, min(end, word.end) - max(start, word.start)) for word in found.words) > 0.7 * (end - start)
    assert max(len(clips) for clips, _ in fake.calls) == 3
    assert max(clip.duration for clips, _ in fake.calls for clip in clips) <= 12 + 2 * CONTEXT
    assert {hints for _, hints in fake.calls} == {Hints("", ("Marlow Bay", "Tom"))}


def test_a_language_that_it_does_not_know_is_refused(bulletin):
    with pytest.raises(OptionError, match="does not know the language 'en': use eo"):
        recognize(bulletin, model=Fake(), language="en")


class Watchful(Fake):
    """Shows each clip's states first, and cuts its windows at a change of voice."""

    def __init__(self):
        super().__init__()
        self.heard = []  # the seconds of each clip that got words

    def shortest(self, language):
        return 2.0

    def transcribe(self, clips, language, hints, *, quick=False):
        found = []
        for clip in clips:
            times = np.arange(0.04, clip.duration, 0.08)
            is_wanted = not clip.is_wanted or clip.is_wanted(times, times[:, None])
            self.heard += [clip.duration] * is_wanted
            found.append(Hypothesis(self.words(clip) if is_wanted else [], "eo"))
        return found


def test_a_window_is_heard_in_parts_where_its_states_show_another_voice(opening, recorded):
    recording, whole, parted = recorded(opening), Watchful(), Watchful()
    expected = recognize(recording, model=whole, language="eo").words
    change = next(word.start for word in expected if word.start > 3)
    seen = []
    found = recognize(recording, model=parted, language="eo", on_states=lambda *both: seen.append(both) or [change])
    assert len(seen) == len(whole.heard) == 1
    assert parted.heard == pytest.approx([change, whole.heard[0] - change], abs=0.6)
    assert [word.start for word in found.words] == pytest.approx([word.start for word in expected], abs=0.1)
