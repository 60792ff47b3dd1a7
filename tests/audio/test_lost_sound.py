"""Sound that a plain decoder loses or misplaces."""

import numpy as np
import pytest
from audio.media_aids import likeness, write_media

from earmark.audio.decoding import RATE, open_recording, recording_of, stream_blocks
from earmark.audio.vad import speech_probabilities, speech_spans
from earmark.errors import OptionError
from earmark.transcript import Transcript


@pytest.fixture
def voices(speech):
    return [samples[: 6 * RATE] for samples in speech]


@pytest.fixture
def in_turn(voices):
    """Two tracks of 12 s, each with one voice and a little of the other."""
    first, second = np.pad(voices[0], (0, 6 * RATE)), np.pad(voices[1], (6 * RATE, 0))
    return first + 0.05 * second, second + 0.05 * first


@pytest.mark.parametrize("turned", [0, 3.03])
def test_an_inverted_channel_does_not_cancel_the_other(tmp_path, voices, turned):
    left = voices[0]
    right = np.where(np.arange(len(left)) < turned * RATE, left, -left)
    path = write_media(tmp_path / "a.wav", np.stack([left, right], axis=1))
    assert np.mean(np.abs(open_recording(path).samples() - left) > 1e-4) < 0.001
    streamed = np.concatenate(list(stream_blocks(path)))
    assert np.sum(np.abs(streamed - left) > 1e-4) < 0.1 * RATE  # a stream cannot look back past its block


def test_two_voices_on_two_channels_are_mixed_as_they_are(tmp_path, voices):
    recording = open_recording(write_media(tmp_path / "a.wav", np.stack(voices, axis=1)))
    assert recording.samples() == pytest.approx(np.mean(voices, axis=0), abs=1e-4)


@pytest.mark.parametrize(("count", "used"), [(6, 3), (8, 7)])
def test_every_channel_is_heard_even_the_one_for_bass(tmp_path, voices, count, used):
    recording = open_recording(write_media(tmp_path / "a.wav", np.outer(voices[0], np.arange(count) == used)))
    assert likeness(recording.samples(), voices[0]) > 0.99
    assert likeness(recording.channel(used).samples(), voices[0]) > 0.99


@pytest.mark.parametrize("first", ["silence", "hiss", "tone"])
def test_a_track_with_no_speech_is_passed_over(tmp_path, voices, caplog, first):
    hiss = np.random.default_rng(0).normal(0, 0.003, 6 * RATE)
    empty = {"silence": 0 * hiss, "hiss": hiss, "tone": 0.1 * np.sin(np.arange(6 * RATE) * np.pi / 8)}[first]
    recording = open_recording(write_media(tmp_path / "a.mkv", empty, voices[0]))
    assert likeness(recording.samples(), voices[0]) > 0.99
    assert recording.track == 2
    assert caplog.messages == [f"{recording.name}: using sound track 2, not track 1; --track N or --track all chooses"]


def test_tracks_that_take_turns_are_mixed_and_are_channels(tmp_path, in_turn, caplog):
    recording = open_recording(write_media(tmp_path / "a.mkv", *in_turn))
    assert likeness(recording.samples(), sum(in_turn)) > 0.99
    assert (recording.track, recording.channels) == ("all", 2)
    assert likeness(recording.channel(1).samples(), in_turn[1]) > 0.99
    assert len(caplog.messages) == 1
    assert "tracks 1, 2 take turns" in caplog.text


def test_an_untagged_dub_or_a_copy_is_not_mixed_in(tmp_path, voices, caplog):
    recording = open_recording(write_media(tmp_path / "a.mkv", voices[0], voices[1], voices[0] / 3))
    assert recording.samples() == pytest.approx(voices[0], abs=1e-4)
    assert "not tracks 2, 3" in caplog.text


@pytest.mark.parametrize(("language", "track"), [("en", 2), ("pt-PT", 1), ("zh", 1), (None, 1)])
def test_the_language_chooses_among_tagged_tracks(tmp_path, in_turn, caplog, language, track):
    path = write_media(tmp_path / "a.mkv", *in_turn, languages=("por", "eng"))
    recording = open_recording(path, language=language)
    assert recording.samples() == pytest.approx(in_turn[track - 1], abs=1e-4)
    assert "1 (por)" in caplog.text
    assert "2 (eng)" in caplog.text


def test_a_track_that_is_named_is_used_without_a_notice(tmp_path, voices, caplog):
    path = write_media(tmp_path / "a.mkv", voices[0], voices[1][: 4 * RATE])
    assert recording_of(Transcript(audio=path, track=2)).samples() == pytest.approx(voices[1][: 4 * RATE], abs=1e-4)
    assert np.concatenate(list(stream_blocks(path, 2))) == pytest.approx(voices[1][: 4 * RATE], abs=1e-4)
    both = voices[0] + np.pad(voices[1][: 4 * RATE], (0, 2 * RATE))
    assert open_recording(path, track="all").samples() == pytest.approx(both / 2, abs=1e-4)
    assert not caplog.messages
    with pytest.raises(OptionError, match=r"no sound track 3 .* it has tracks 1, 2"):
        open_recording(path, track=3)


def test_another_rate_has_the_same_sound(tmp_path, in_turn):
    recording = open_recording(write_media(tmp_path / "a.mkv", *in_turn))
    assert likeness(np.concatenate(list(recording.stream(48000)))[::3] / 32768, recording.samples()) > 0.99


@pytest.mark.parametrize(("name", "codec"), [("a.mkv", "pcm_s16le"), ("a.ts", "mp2"), ("a.mkv", "aac")])
@pytest.mark.parametrize("lost", [lambda time: 0.5 <= time % 1 < 0.6, lambda time: time < 0.15])
def test_lost_packets_and_a_late_start_keep_the_players_times(tmp_path, name, codec, lost):
    times = np.arange(6 * RATE) / RATE
    beep = 0.5 * np.sin(2 * np.pi * 1000 * times) * (times >= 5) * (times < 5.3)
    whole, holed = (
        open_recording(write_media(tmp_path / f"{n}{name}", beep, codec=codec, lost=losing, picture=True))
        for n, losing in enumerate([lambda time: False, lost])
    )
    starts = [np.argmax(recording.samples() > 0.2) / RATE for recording in (whole, holed)]
    assert starts[1] == pytest.approx(5, abs=0.07)
    assert starts[1] == pytest.approx(starts[0], abs=0.07)


@pytest.mark.parametrize("decibels", [-50, -55])
def test_quiet_speech_after_loud_is_found(speech, recorded, decibels):
    loud, quiet = speech[0][: 12 * RATE], speech[1][: 11 * RATE]
    samples = np.concatenate([0.1 * loud / loud.std(), 10 ** (decibels / 20) * quiet / quiet.std()])
    spans = speech_spans(speech_probabilities(recorded(samples)), min_pause=0.7)
    assert [span[:2] for span in spans] == [pytest.approx((0, 23), abs=0.3)]
