from dataclasses import replace

import numpy as np
import pytest
from factories import timed, transcript_of

from earmark.audio.decoding import RATE
from earmark.errors import InputError, OptionError
from earmark.speakers.diarization import choose_diarizer, label_speakers
from earmark.speakers.diarizer import Diarization
from earmark.speakers.paths import change_costs
from earmark.speakers.tracker import SpeakerTracker
from earmark.transcript import Span, Transcript


@pytest.fixture(params=[False, pytest.param(True, marks=pytest.mark.models)], ids=["light", "parakeet"], autouse=True)
def _has_parakeet(request, monkeypatch):
    monkeypatch.setattr("earmark.speakers.embeddings.is_at_hand", lambda _: request.param)


def agreement(truth, names):
    """The share of words whose speaker is right, the true ones being named in order of appearance."""
    expected = {name: f"S{n}" for n, name in enumerate(truth.speakers, 1)}
    return np.mean([expected[word.speaker] == name for word, name in zip(truth.words, names, strict=True)])


def names_of(transcript):
    return [word.speaker for word in transcript.words]


def streamed(samples, transcript, size=8000, **options):
    """Each word is asked about 1.5 s after its end."""
    tracker, names, words = SpeakerTracker(**options), [], transcript.words
    for first in range(0, len(samples), size):
        tracker.feed(samples[first : first + size])
        while len(names) < len(words) and (word := words[len(names)]).end + 1.5 < first / RATE:
            names.append(tracker.speaker_at(word.start, word.end))
    tracker.close()
    return names + [tracker.speaker_at(word.start, word.end) for word in words[len(names) :]]


@pytest.mark.parametrize("speakers", ["auto", 2])
def test_the_bulletin_has_its_two_voices(bulletin, turns, words_in, speakers):
    truth = words_in(turns)
    result = label_speakers(truth, bulletin, speakers=speakers)
    assert agreement(truth, names_of(result)) == 1
    assert [w._replace(speaker=None) for w in result.words] == [w._replace(speaker=None) for w in truth.words]


def test_a_recording_alone_gives_turns(bulletin, turns):
    found = choose_diarizer(bulletin).diarize(bulletin).turns
    assert [turn.label for turn in found] == ["S1", "S2"] * (len(turns) // 2) + ["S1"] * (len(turns) % 2)
    np.testing.assert_allclose([turn[:2] for turn in found], [turn[:2] for turn in turns], atol=0.5)


def test_any_diariser_cuts_segments_and_has_its_near_ties_told(bulletin, monkeypatch, caplog):
    class Fixed:
        def diarize(self, recording, words):
            return Diarization([Span(0, 2, "A"), Span(2, 4, "B")], [Span(1, 2, "speaker")], other_count=3)

    monkeypatch.setattr("earmark.speakers.diarization.choose_diarizer", lambda *_, **__: Fixed())
    earlier = (Span(0, 1, "unsure"), Span(3, 4, "speaker"))
    result = label_speakers(replace(transcript_of("a b c d", step=1), doubts=earlier), bulletin)
    assert [segment[:2] for segment in result.segments] == [(0, 2), (2, 4)]
    assert result.doubts == ((0, 1, "unsure"), (1, 2, "speaker"))
    assert caplog.messages == [
        f"{bulletin.name}: found 2 speakers, but there may be 3; who speaks is a near tie at 0:01;"
        " if you know the number of speakers, give it with --speakers N"
    ]


def test_a_word_that_no_voice_speaks_between_two_speakers_is_doubted(speech, record, words_in):
    # 0     6  7  8  9     15
    # |--A--|  |?|   |--B--|
    recording = record(np.concatenate([speech[0][: 6 * RATE], np.zeros(3 * RATE), speech[1][: 6 * RATE]]))
    result = label_speakers(words_in([(0, 6, "A"), (7.5, 7.5, "A"), (9, 15, "B")]), recording)
    assert result.speakers == ["S1", "S2"]
    assert result.doubts == ((7.5, 7.5, "speaker"),)


def test_turns_without_a_pause_or_a_mark(speech, record, words_in):
    # 0    4    8    12   16   20   24
    # |-B--|-A--|-B--|-A--|-B--|-A--|
    samples = np.concatenate([speech[1 - n % 2][n * 4 * RATE : (n + 1) * 4 * RATE] for n in range(6)])
    truth = words_in([(4 * n, 4 * n + 4, "BA"[n % 2]) for n in range(6)])
    assert agreement(truth, names_of(label_speakers(truth, record(samples)))) > 0.93


@pytest.mark.parametrize("voice", [0, 1])
def test_one_voice_stays_one_however_loud(speech, record, words_in, voice):
    samples = np.concatenate([speech[voice], speech[voice] / 8])
    words = words_in([(0, len(samples) / RATE, None)])
    assert label_speakers(words, record(samples)).speakers == ["S1"]
    assert set(streamed(samples, words, RATE)) == {"S1"}


@pytest.mark.parametrize("count", [1, 3])
def test_a_given_number_is_obeyed(bulletin, turns, words_in, count):
    assert label_speakers(words_in(turns), bulletin, speakers=count).speakers == ["S1", "S2", "S3"][:count]


@pytest.mark.parametrize("speakers", ["auto", 5])
@pytest.mark.parametrize("rows", [[("a", 0, 0)], [("a", 0.1, 0.4), ("b", 0.2, 0.3)], [("a", 0, 900), ("b", 950, 951)]])
@pytest.mark.parametrize("length", [1, RATE])
def test_odd_words_over_silence_have_one_speaker(record, rows, speakers, length):
    assert label_speakers(timed(rows), record(np.zeros(length)), speakers=speakers).speakers == ["S1"]


def test_no_words(bulletin):
    assert label_speakers(Transcript(), bulletin) == Transcript()


def test_untimed_words_are_refused(bulletin):
    with pytest.raises(InputError, match="times"):
        label_speakers(transcript_of("no times here"), bulletin)


@pytest.mark.parametrize("speakers", [0, -1, 100, 2.5, "two", True])
def test_bad_numbers_are_refused(bulletin, speakers):
    with pytest.raises(OptionError, match="--speakers"):
        choose_diarizer(bulletin, speakers=speakers)


def test_a_change_is_cheapest_after_a_sentence_in_a_pause_and_after_a_question():
    words = timed([("so", 0, 1), ("yes,", 1, 2), ("fine.", 2, 3), ("Good.", 3, 4), ("You?", 5, 6), ("Me", 6, 7)])
    plain, comma, stop, pause, question = change_costs(words.words)[1:]
    assert plain > comma > stop > pause > question > 0


@pytest.mark.parametrize("gain", [1, 0.1])
def test_channels_are_speakers_despite_crosstalk_and_gain(speech, record, words_in, gain):
    # One voice for both, so only the channels can tell. The right channel starts.
    samples = speech[0][: 12 * RATE]
    right = np.repeat([1, 0, 1, 0], 3 * RATE)
    recording = record(samples * np.where(right, 0.2, 1), gain * samples * np.where(right, 1, 0.2))
    truth = words_in([(3 * n, 3 * n + 3, "RL"[n % 2]) for n in range(4)])
    assert agreement(truth, names_of(label_speakers(truth, recording, speakers="channels"))) > 0.94


@pytest.mark.parametrize("gain", [1, 0.5, 0])
def test_channels_that_hold_the_same_sound_fall_back_on_voices(bulletin, turns, record, words_in, caplog, gain):
    samples, truth = bulletin.samples(0, 44), words_in(turns[:4])
    result = label_speakers(truth, record(samples, gain * samples), speakers="channels")
    assert agreement(truth, names_of(result)) > 0.98
    assert "do not hold separate speakers" in caplog.text


def test_channels_of_a_mono_file_are_refused(bulletin):
    with pytest.raises(InputError, match="has 1: use --speakers auto"):
        choose_diarizer(bulletin, speakers="channels")


def test_a_stream_finds_the_two_voices(bulletin, turns, words_in):
    truth = words_in(turns)
    names = streamed(bulletin.samples(), truth)
    assert set(names) == {"S1", "S2"}
    assert agreement(truth, names) > 0.9  # a newcomer's first seconds go to the voice before


def test_a_stream_keeps_to_a_given_number(bulletin, turns, words_in):
    assert set(streamed(bulletin.samples(0, 31), words_in(turns[:2]), RATE, speakers=1)) == {"S1"}


def test_a_silent_stream_has_no_speaker():
    tracker = SpeakerTracker()
    assert tracker.speaker_at(0, 1) is None
    tracker.feed(np.zeros(5 * RATE, np.float32))
    tracker.close()
    assert tracker.speaker_at(0, 1) is None


def test_a_stream_forgets_old_moments_but_not_voices(bulletin, turns, words_in, monkeypatch):
    truth = words_in(turns[:6])
    monkeypatch.setattr("earmark.speakers.tracker._REMEMBERED", 20)
    assert agreement(truth, streamed(bulletin.samples(0, 65), truth, RATE)) > 0.9
