import numpy as np
import pytest
from factories import transcript_of
from hypothesis import given, settings
from hypothesis import strategies as st

from earmark.audio.pitch import Contours
from earmark.punctuation.prosody import GROUPS, PROSODY_NAMES, prosodic_features
from earmark.punctuation.prosody.tracks import Stretches, clean_pitch, statistics_of
from earmark.punctuation.prosody.units import find_units
from earmark.transcript import Span, Word

NOWHERE = Stretches(np.zeros(0, int), np.zeros(0, int))


def speech(count=30, hertz=120.0, speaker=None):
    """Words of 0.4 s, and contours that waver about a level."""
    waver = np.sin(np.arange(40 * count) / 9)
    contours = Contours((hertz * 2 ** (waver / 24)).astype(np.float32), (3 * waver - 20).astype(np.float32))
    return list(transcript_of("lama " * count, step=0.4, speaker=speaker).words), contours


def two_voices(names):
    words, low = speech(60)
    low.pitch[1200:] *= 1.8
    return [word._replace(speaker=names[index >= 30]) for index, word in enumerate(words)], low


def columns(words, contours):
    return dict(zip(PROSODY_NAMES, prosodic_features(words, "pt", contours).T, strict=True))


def test_statistics_match_numpy():
    track = np.random.default_rng(0).normal(0, 5, 400) + np.arange(400) / 10
    track[::7] = np.nan
    found = statistics_of(track, Stretches(np.array([0, 50, 7, 9]), np.array([200, 400, 8, 9])))
    for index, part in enumerate((track[:200], track[50:])):
        known = np.flatnonzero(~np.isnan(part))
        expected = [np.nanmax(part), np.nanmin(part), np.nanmedian(part), np.polyfit(known, part[known], 1)[0]]
        assert [figure[index] for figure in found] == pytest.approx(expected, rel=1e-3)
    assert np.isnan(np.array(found)[:, 2:]).all()


@pytest.mark.parametrize("factor", [0.5, 2])
def test_an_octave_jump_is_undone(factor):
    hertz = np.full(200, 200, np.float32)
    hertz[90:110] *= factor
    assert clean_pitch(hertz, NOWHERE)[1:-1] == pytest.approx(12)


def test_a_true_rise_of_an_octave_stays():
    hertz = np.concatenate((np.full(150, 100), np.geomspace(100, 210, 15), np.zeros(5), np.full(15, 210)))
    assert clean_pitch(hertz.astype(np.float32), NOWHERE)[-3] == pytest.approx(12 * np.log2(2.1))


def test_micro_intonation_is_removed():
    hertz = np.array([0, 115, *[100] * 8, 108, 93, *[100] * 8, *[90] * 6, *[100] * 6, 88, 0], np.float32)
    cleaned = clean_pitch(hertz, Stretches(np.array([20]), np.array([26])))
    assert set(cleaned[~np.isnan(cleaned)]) == {0}


def test_units_are_found_in_the_signal():
    #  frames   0    10 17        38    45     62      100
    #  sound    .....p..a.........t.....a......|.......      and the word is said to last from 0 to 100
    energy = np.repeat([-70, -40, -15, -38, -20, -70], [10, 7, 21, 7, 17, 38]).astype(np.float32)
    units = find_units([Word("pata", start=0, end=1)], "pt", Contours(np.zeros(100, np.float32), energy))
    assert np.ravel(units.words).tolist() == [10, 62]
    assert np.array(units.syllables).T.tolist() == [[10, 38], [38, 62]]
    assert units.phones.first.tolist() == [10, 17, 38, 45]


def test_a_word_that_ends_early_is_followed_to_its_silence():
    energy = np.repeat([-20, -70, -20], [42, 58, 20]).astype(np.float32)
    words = [Word("lá", start=0, end=0.3), Word("vai", start=1, end=1.2)]
    assert find_units(words, "pt", Contours(np.zeros(120, np.float32), energy)).words.stop.tolist() == [42, 120]


def test_timed_phones_are_used_as_they_are():
    words, contours = speech(3)
    phones = (Span(0.4, 0.43, "AH0"), Span(0.43, 0.5, "B"), Span(0.5, 0.55, "AW1"), Span(0.55, 0.78, "T"))
    words[1] = words[1]._replace(text="about", phones=(*phones, Span(0.78, 0.8, "sp")))
    units = find_units(words, "en", contours)
    assert np.ravel(units.syllables.take(units.stressed[1:2])).tolist() == [43, 78]
    assert np.ravel(units.phones.take(units.last_phone[1:2])).tolist() == [55, 78]
    assert columns(words, contours)["last_phone_duration"][1] > 1


@pytest.mark.parametrize("direction", [1, -1])
def test_a_boundary_tone_and_the_reset_after_it(direction):
    words, contours = speech()
    contours.pitch[575:600] *= 2 ** (direction * np.linspace(0, 0.5, 25))
    found = columns(words, contours)
    for name in ("pitch_end", "pitch_end_slope", "post_stressed_pitch_median", "last_phone_pitch_median"):
        assert (direction * found[name]).argmax() == 14, name
    assert (direction * found["pitch_reset"]).argmin() == 14


def test_register_level_and_clock_make_no_difference():
    words, contours = speech()
    later = [word._replace(start=word.start + 500, end=word.end + 500) for word in words]
    other = Contours(contours.pitch * 2, contours.energy - 16, 500.0)
    assert prosodic_features(later, "pt", other) == pytest.approx(prosodic_features(words, "pt", contours), abs=0.01)


@pytest.mark.parametrize("names", [("A", "B"), (None, None)])
def test_a_new_voice_changes_the_register_and_gets_its_own_level(names):
    found = columns(*two_voices(names))
    assert np.flatnonzero(found["register_change"]).tolist() == [29]
    assert np.abs(found["word_pitch_median"]).max() < 1


def test_what_is_unknown_is_zero():
    words, contours = speech()
    assert not prosodic_features(transcript_of("no times").words, "en", contours).any()
    assert not prosodic_features(words, "pt", contours._replace(start=900.0)).any()
    assert prosodic_features([], "pt", contours).shape == (0, len(PROSODY_NAMES))
    whispered = prosodic_features(words, "pt", contours._replace(pitch=0 * contours.pitch))
    assert not whispered[:, GROUPS["W_P"] + GROUPS["SP_P"]].any() and whispered[:, GROUPS["W_E"]].any()
    cut = prosodic_features(words, "pt", Contours(contours.pitch[:400], contours.energy[:400]))
    assert cut[9].any() and not cut[10:].any()
    assert not any(column[-1] for name, column in columns(words, contours).items() if "next" in name)


def test_the_groups_cover_the_columns():
    assert len(set(PROSODY_NAMES)) == len(PROSODY_NAMES) == prosodic_features(speech()[0], "pt", speech()[1]).shape[1]
    assert GROUPS["ALL"] == tuple(range(len(PROSODY_NAMES)))
    assert set(GROUPS["W_PE"]) & set(GROUPS["SP_PED"]) == set(GROUPS["BASELINE"])


TIMES = st.integers(0, 400).map(lambda frames: frames / 100)
PHONES = st.lists(st.builds(Span, TIMES, TIMES, st.sampled_from(["a", "T", "sil", "ˈ", "N_E"])), max_size=3)


@pytest.mark.filterwarnings("error")
@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.text("aent好1-", max_size=9), TIMES, TIMES, PHONES), max_size=8), st.integers(0, 300))
def test_any_words_give_bounded_features(rows, frames):
    words = [Word(text, "", at, at + size, text[:1], phones=tuple(phones)) for text, at, size, phones in rows]
    random = np.random.default_rng(frames)
    pitch = np.repeat(random.choice([0, 80, 170, 500], 50), 6)[:frames].astype(np.float32)
    features = prosodic_features(words, "en", Contours(pitch, random.uniform(-100, 0, frames).astype(np.float32)))
    assert features.dtype == np.float32 and features.shape == (len(words), len(PROSODY_NAMES))
    assert (np.abs(features) <= 4).all()
