"""The digest and prominence, on a recording in which each sentence is a tone of its own."""

from dataclasses import replace

import av
import numpy as np
import pytest
from factories import sentences_of, timed

from earmark.audio.decoding import RATE, open_recording
from earmark.errors import InputError, OptionError, OutputError
from earmark.settings.summary import SummarySettings
from earmark.summary import make_summary
from earmark.summary.digest import CODECS, save_clip, save_span
from earmark.summary.document import Document
from earmark.summary.ranker.delivery import prominence

# seconds  0    1====2.5    3==3.5    4====5.5    6==6.5   7
# hertz          200         300        400        500
SAID = [
    ("The footbridge will close in March for repairs.", 1, 2.5, 200),
    ("Yes, yes.", 3, 3.5, 300),
    ("A free ferry will run while the footbridge is closed.", 4, 5.5, 400),
    ("Okay, bye.", 6, 6.5, 500),
]


def recorded(path, codec="pcm_s16le", rate=44100, late=0.0, levels=(0.3, 0.3, 0.3, 0.3)):
    """Each tone has an overtone at 10 kHz. The words' times end `late` before the sound does."""
    time = np.arange(7 * rate) / rate
    sound, rows = np.zeros(len(time), np.float32), []
    for (text, start, end, hertz), level in zip(SAID, levels, strict=True):
        tone = level * (np.sin(2 * np.pi * hertz * time) + 0.1 * np.sin(2 * np.pi * 10_000 * time))
        sound += tone * ((time >= start) & (time < end))
        edges = np.linspace(start, end - late, len(text.split()) + 1)
        rows += zip(text.split(), edges, edges[1:], strict=False)
    with av.open(path, "w") as container:
        stream = container.add_stream(codec, rate=rate, layout="stereo")
        frame = av.AudioFrame.from_ndarray(np.stack([sound, sound]), "fltp", "stereo")
        frame.sample_rate, frame.pts = rate, 0
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return replace(timed(rows).with_sentences(), audio=path)


def tones(path):
    """The seconds for which each tone sounds."""
    samples = open_recording(path).samples()
    spectra = np.abs(np.fft.rfft(samples[: len(samples) // 160 * 160].reshape(-1, 160))) / 80
    heard = spectra.argmax(1)[spectra.max(1) > 0.15] * 100
    return [(heard == hertz).sum() / 100 for *_, hertz in SAID]


@pytest.fixture(scope="module")
def summary(tmp_path_factory):
    return make_summary(recorded(tmp_path_factory.mktemp("sound") / "talk.wav"), SummarySettings(sentences=2))


@pytest.mark.parametrize("suffix", CODECS)
def test_the_digest_is_the_chosen_sentences_whole(summary, suffix, tmp_path):
    summary.save(path := tmp_path / f"digest.{suffix}")
    assert tones(path) == pytest.approx([1.5, 0, 1.5, 0], abs=0.021)
    assert 3.2 < open_recording(path).duration < 4.3
    with av.open(path) as container:
        sound = np.concatenate([frame.to_ndarray()[0] for frame in container.decode(audio=0)])
        spectrum = np.abs(np.fft.rfft(sound[: container.streams.audio[0].rate]))
    assert spectrum[9900:10100].max() > 0.02 * spectrum.max()


@pytest.mark.parametrize(("name", "codec"), [("talk.mp3", "libmp3lame"), ("talk.mkv", "aac"), ("talk.ogg", "libopus")])
def test_no_word_is_clipped_when_its_time_ends_early(name, codec, tmp_path):
    make_summary(recorded(tmp_path / name, codec, 48000, late=0.15), SummarySettings(sentences=2)).save(
        tmp_path / "digest.wav"
    )
    assert tones(tmp_path / "digest.wav") == pytest.approx([1.5, 0, 1.5, 0], abs=0.021)


def test_a_cut_through_sound_is_faded_and_neighbours_stay_joined(summary, tmp_path):
    transcript = sentences_of("Footbridge repairs begin in March. Ferry trips are free then.", step=0.09)
    words = [word._replace(start=word.start + 1.3, end=word.end + 1.3) for word in transcript.words]
    transcript = replace(transcript.with_words(words).with_sentences(), audio=summary.transcript.audio)
    make_summary(transcript, SummarySettings(ratio=1)).save(tmp_path / "digest.wav")
    samples = np.abs(open_recording(tmp_path / "digest.wav").samples())
    assert max(samples[:16].max(), samples[-16:].max()) < 0.03
    assert samples[RATE // 50 : RATE].reshape(-1, 160).max(1).min() > 0.25


def test_a_digest_needs_its_recording_and_never_replaces_it(summary, meeting, tmp_path):
    with pytest.raises(InputError, match="--audio"):
        make_summary(meeting, SummarySettings()).save(tmp_path / "digest.mp3")
    with pytest.raises(OutputError, match="overwritten"):
        summary.save(summary.transcript.audio)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("seconds", [2.3, 3.6, 4.5, 6])
def test_the_digest_is_no_longer_than_the_seconds_asked_for(summary, seconds, tmp_path):
    summary.resized(seconds=seconds).save(tmp_path / "digest.mp3")
    assert 1.5 < open_recording(tmp_path / "digest.mp3").duration <= seconds


def test_a_clip_is_any_words_or_any_times(summary, tmp_path):
    transcript, path = summary.transcript, tmp_path / "clip.wav"
    save_clip(transcript, transcript.segments[1].first, transcript.segments[2].stop, path)
    assert tones(path) == pytest.approx([0, 0.5, 1.5, 0], abs=0.021)
    recording = open_recording(transcript.audio)
    save_span(recording, 5, 60, path)
    assert tones(path) == pytest.approx([0, 0, 0.5, 0.5], abs=0.021)
    with pytest.raises(OptionError, match=r"lasts 7\.0 s"):
        save_span(recording, 8, 9, path)
    with pytest.raises(OptionError, match=r"\.mp3"):
        save_span(recording, 1, 2, tmp_path / "clip.aiff")


def test_no_sentences_give_a_moment_of_silence(summary, tmp_path):
    make_summary(replace(summary.transcript, words=(), segments=()), SummarySettings()).save(tmp_path / "digest.mp3")
    assert not open_recording(tmp_path / "digest.mp3").samples().any()


def test_a_louder_sentence_is_more_prominent_and_scores_higher(tmp_path):
    loud, quiet = (recorded(tmp_path / f"{level}.wav", levels=(0.3, 0.3, level, 0.3)) for level in (0.8, 0.1))
    assert prominence(Document(loud))[2] > prominence(Document(quiet))[2] + 0.5
    assert (
        make_summary(loud, SummarySettings(sentences=2)).sentences[1].score
        > make_summary(quiet, SummarySettings(sentences=2)).sentences[1].score
    )
