import shutil
from pathlib import Path

import numpy as np
import pytest
from factories import EXAMPLES
from hypothesis import given, settings
from hypothesis import strategies as st

from earmark.audio.decoding import RATE, Recording
from earmark.audio.jingle_matcher import read_jingles
from earmark.audio.jingles import JingleFinder, find_jingles, speechless
from earmark.audio.music import probability_stream
from earmark.errors import InputError
from earmark.training.music.synthesis import levelled_to, make_music
from earmark.transcript import Span

JINGLE = EXAMPLES / "jingle.opus"
AIRINGS = [(0.32, 3.32), (44.1, 47.1), (74.2, 77.2), (100.53, 103.53)]


def times(spans, label):
    return np.array([span[:2] for span in spans if span.label == label]).reshape(-1, 2)


def tune(seed, seconds, decibels=-26):
    return levelled_to(make_music(np.random.default_rng(seed), seconds), decibels)


def silence(seconds):
    return np.zeros(int(seconds * RATE), np.float32)


def test_each_airing_is_named_once(bulletin):
    spans = find_jingles(bulletin, [JINGLE, JINGLE])
    assert len(spans) == 4
    np.testing.assert_allclose(times(spans, "jingle"), AIRINGS, atol=0.05)
    assert speechless(bulletin, spans, [JINGLE]) == spans


def test_a_sample_that_has_been_read_is_not_read_again(bulletin, tmp_path):
    copy = Path(shutil.copy(JINGLE, tmp_path))
    jingles = read_jingles([copy])
    copy.unlink()
    spans = find_jingles(bulletin, jingles)
    np.testing.assert_allclose(times(speechless(bulletin, spans, jingles), "jingle"), AIRINGS, atol=0.05)


def test_without_a_sample_the_airings_are_music(bulletin):
    np.testing.assert_allclose(times(find_jingles(bulletin), "music"), AIRINGS, atol=0.4)


def test_airings_are_found_under_noise(bulletin, record):
    samples = bulletin.samples()
    noisy = samples + np.random.default_rng(0).normal(0, samples.std(), len(samples))
    np.testing.assert_allclose(times(find_jingles(record(noisy / 3), [JINGLE]), "jingle"), AIRINGS, atol=0.2)


def test_jingles_back_to_back_and_cut_by_the_ends(record):
    # 0   2.7   5.7    9.7  12.4
    # |-J--|--J--|--K---|-J--|
    jingle, other = Recording(JINGLE).samples(), tune(1, 4)
    sample = record(np.concatenate([silence(2), other, silence(1)]), name="other").path
    spans = find_jingles(record(np.concatenate([jingle[4800:], jingle, other, jingle[:-4800]])), [JINGLE, sample])
    assert [span.label for span in spans] == ["jingle", "jingle", "other", "jingle"]
    np.testing.assert_allclose([s[:2] for s in spans], [(0, 2.7), (2.7, 5.7), (5.7, 9.7), (9.7, 12.4)], atol=0.1)


def test_other_music_is_not_the_jingle(record):
    spans = find_jingles(record(np.concatenate([tune(seed, 6) for seed in range(10)])), [JINGLE])
    assert {span.label for span in spans} == {"music"}
    assert np.diff(times(spans, "music")).sum() > 45


def test_words_over_a_jingle_are_not_skipped(speech, record):
    music = tune(2, 8)
    sample = record(music, name="theme").path
    recording = record(music + np.concatenate([silence(5), speech[0][: 3 * RATE]]))
    spans = find_jingles(recording, [sample])
    np.testing.assert_allclose(times(spans, "theme"), [(0, 8)], atol=0.05)
    assert 4 < np.diff(times(speechless(recording, spans, [sample]), "theme")).sum() < 5.3


def test_a_jingles_own_voice_is_skipped_with_it(speech, record):
    recording = record(tune(2, 4) + speech[1][: 4 * RATE], name="station")
    spans = find_jingles(recording, [recording.path])
    assert speechless(recording, spans, [recording.path]) == spans == [(0, 4, "station")]


@pytest.mark.parametrize("jingle_gain", [1, 0], ids=["talked over", "false airing"])
def test_another_voice_is_not_taken_for_a_jingles_own(speech, record, jingle_gain):
    jingle = tune(2, 4) + speech[1][: 4 * RATE]
    recording = record(jingle_gain * jingle + speech[0][: 4 * RATE])
    skipped = speechless(recording, [Span(0, 4, "station")], [record(jingle, name="station").path])
    assert sum(end - start for start, end, _ in skipped) < 1


def test_speech_that_was_called_music_is_not_skipped(bulletin, turn_times):
    skipped = speechless(bulletin, [Span(0, turn_times[0][1], "music")])
    assert skipped[0][:2] == pytest.approx((0, turn_times[0][0]), abs=0.3)
    assert sum(end - start for start, end, _ in skipped[1:]) < 1


@pytest.mark.parametrize(("stem", "names"), [("sting", ["sting", "sting-2"]), ("music", ["music-2", "music-3"])])
def test_jingles_of_one_name_each_have_their_own_voice(speech, record, tmp_path, stem, names):
    plain, sung = tune(3, 4), tune(2, 4) + speech[1][: 4 * RATE]
    samples = []
    for folder, sound in (("plain", plain), ("sung", sung)):
        (tmp_path / folder).mkdir()
        samples.append(Path(shutil.copy(record(sound, name=folder).path, tmp_path / folder / f"{stem}.wav")))
    recording = record(plain + speech[0][: 4 * RATE])  # a presenter, where the other jingle has its voice
    assert [jingle.name for jingle in read_jingles(samples)] == names
    spans = find_jingles(recording, samples)
    assert [span.label for span in spans] == names[:1]
    assert sum(end - start for start, end, _ in speechless(recording, spans, samples)) < 1.5


@pytest.mark.parametrize("decibels", [-15, -5, 0])
def test_speech_over_a_bed_is_kept(speech, record, decibels):
    voice = levelled_to(np.concatenate([speech[0][: 12 * RATE], speech[1][: 12 * RATE]]), -26)
    bed = np.concatenate([tune(seed, 4, decibels - 26) for seed in range(6)])
    assert find_jingles(record(voice + bed)) == []


def test_one_word_in_the_music_is_kept(speech, record):
    word = levelled_to(speech[0][: RATE // 2], -22)
    spans = find_jingles(record(tune(2, 10) + np.concatenate([silence(5), word, silence(4.5)])))
    assert len(spans) == 2
    assert spans[0].end < 5.1 < 5.4 < spans[1].start


@pytest.mark.parametrize("kind", ["nothing", "silence", "hiss", "hum"])
def test_silence_and_noise_are_not_music(record, kind):
    hiss, time = np.random.default_rng(0).normal(0, 0.03, 8 * RATE), np.arange(8 * RATE) / RATE
    hum = hiss / 10 + sum(np.sin(2 * np.pi * 50 * n * time) / 20 / n for n in range(1, 8))
    samples = {"nothing": silence(0.001), "silence": silence(8), "hiss": hiss, "hum": hum}[kind]
    assert find_jingles(record(samples), [JINGLE]) == []


@pytest.mark.parametrize("samples", [[], [JINGLE]])
def test_a_stream_gives_the_files_spans_soon_after_they_end(bulletin, samples):
    finder, spans = JingleFinder(samples), []
    for number, block in enumerate(bulletin.blocks(0.1), 1):
        found = finder.feed(block)
        assert all(number * 0.1 < span.end + 3 for span in found)
        spans += found
    assert spans + finder.close() == find_jingles(bulletin, samples)
    assert finder.is_music(45, 46)
    assert not finder.is_music(50, 50.3)


@pytest.mark.parametrize(
    ("seconds", "level", "cause"), [(3, 0, "less than"), (0.2, 0.1, "less than"), (121, 0.1, "longer")]
)
def test_unusable_samples_are_refused(record, seconds, level, cause):
    sample = record(np.random.default_rng(0).normal(0, level, int(seconds * RATE)), name="sting")
    with pytest.raises(InputError, match=rf"sting\.wav .*{cause}"):
        JingleFinder([sample.path])


@settings(derandomize=True, max_examples=20, deadline=None)
@given(cuts=st.lists(st.integers(0, 48000), max_size=8))
def test_blocks_of_any_size_give_the_rows_of_a_whole_file(bulletin, cuts):
    samples = bulletin.samples(2, 5.01)
    whole = np.concatenate([*probability_stream().over([samples])])
    pieces = np.concatenate([*probability_stream().over(np.split(samples, sorted(cuts)))])
    assert len(whole) == 76
    np.testing.assert_allclose(pieces, whole, atol=1e-3)


def test_a_missing_sample_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.wav"):
        JingleFinder([tmp_path / "gone.wav"])
