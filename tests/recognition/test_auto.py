"""Choosing by language and losing no speech, with recognisers that read their words from a script.

The recording is a tone whose pitch tells the time, so a recogniser knows which part of it a clip holds.
"""

import logging
from itertools import cycle

import numpy as np
import pytest

from earmark import progress
from earmark._base.files import cache_folder
from earmark._base.hub import DownloadError
from earmark.audio.decoding import RATE
from earmark.audio.vad import STEP
from earmark.errors import OptionError
from earmark.recognition import Recognizer, choice, journal, recognize, speech, transcription
from earmark.recognition.parakeet.recognizer import LANGUAGES, Parakeet
from earmark.recognition.recognizer import Hypothesis
from earmark.transcript import Word

SENTENCES = {
    "en": "They said that the bridge would be closed with luck.",
    "de": "Die alte Brücke wird im März für Reparaturen geschlossen sein.",
    "fr": "Le vieux pont sera fermé en mars pour des travaux.",
    "zh": "大 桥 将 在 三 月 关 闭 维 修。",
}
SENTENCE, PAUSE = 5, 1  # seconds, with the pause


def pitch_at(time):
    return 200 + 60 * time


class Scripted(Recognizer):
    longest, retries, batch = 20.0, Parakeet.retries, 2

    def __init__(self, family, spoken, fault=None):
        """`fault` is given a word, its sentence's number and the clip's length, and returns what is heard."""
        self.name = self.family = family
        self.identifies = family == "whisper"
        self.languages = {*LANGUAGES, "zh"} if self.identifies else LANGUAGES
        self.spoken, self.fault, self.seconds = spoken, fault or (lambda word, *_: word), 0

    def times(self, clip):
        """The recording's time at each tenth of a second of the clip."""
        blocks = clip.samples[: len(clip.samples) // 1600 * 1600].reshape(-1, 1600)
        return (np.abs(np.fft.rfft(blocks * np.hanning(1600), RATE)).argmax(axis=1) - pitch_at(0)) / 60

    def identify(self, clip):
        spoken = [self.spoken[int(time // SENTENCE)] for time in self.times(clip)]
        return {language: spoken.count(language) / len(spoken) for language in SENTENCES}

    def transcribe(self, clips, language, hints, *, quick=False):
        self.seconds += sum(clip.duration for clip in clips)
        told = language if language or not self.identifies else max(SENTENCES, key=self.identify(clips[0]).get)
        return [Hypothesis(list(self.words(clip)), told) for clip in clips]

    def words(self, clip):
        times = self.times(clip)
        for number, language in enumerate(self.spoken):
            for index, text in enumerate(SENTENCES[language].split()):
                distances = np.abs(times - (number * SENTENCE + 0.4 * index + 0.2))
                if len(times) and distances.min() < 0.08 and language in self.languages:
                    middle, bare = distances.argmin() / 10 + 0.05, text.rstrip(".。")
                    word = Word(bare, text[len(bare) :], max(0, middle - 0.19), middle + 0.19, confidence=0.95)
                    if word := self.fault(word, number, clip.duration):
                        yield word


@pytest.fixture
def hear(recorded, monkeypatch):
    """Recognises sentences in the given languages. Returns the transcript and the models."""

    def run(spoken, fault=None, missing=(), whisper_fault=None, **options):
        time = np.arange(len(spoken) * SENTENCE * RATE) / RATE
        recording = recorded(0.3 * np.sin(2 * np.pi * np.cumsum(pitch_at(time)) / RATE))
        spoken_steps = (np.arange(int(recording.duration / STEP)) * STEP % SENTENCE < SENTENCE - PAUSE).astype(
            np.float32
        )
        models = {name: Scripted("whisper", spoken, whisper_fault) for name in ("turbo", "small", "tiny")}
        for name, model in models.items():
            model.name = name
        models["parakeet"] = Scripted("parakeet", spoken, fault)

        def load(name):
            if name in missing:
                raise DownloadError(f"no {name}")
            return models[name]

        monkeypatch.setattr(speech, "_doubting_the_vad", lambda _: spoken_steps)
        monkeypatch.setattr(transcription, "sound_changes", lambda _: [])
        monkeypatch.setattr(choice, "load_model", load)
        monkeypatch.setattr(choice, "is_at_hand", lambda name: name in models and name not in missing)
        return recognize(recording, **options), models

    return run


def texts(spoken):
    return [text.rstrip(".。") for language in spoken for text in SENTENCES[language].split()]


def languages_of(transcript):
    return [word.language or transcript.language for word in transcript.words[::10]]


@pytest.mark.parametrize(
    "spoken",
    [
        ["de"] * 4,
        ["zh"] * 4,
        ["en"] * 7 + ["de"] * 6,
        ["zh"] * 9 + ["en"] * 7,
        ["en"] * 2 + ["fr"] + ["en"] * 6,
        ["de"] * 2 + ["zh"] + ["de"] * 6,
        ["zh"] * 2 + ["en"] + ["zh"] * 9,
        ["zh"] * 3 + ["en", "fr"] + ["zh"] * 5 + ["en"] + ["zh"] * 4,
    ],
    ids="-".join,
)
def test_each_part_stays_in_its_language(hear, spoken):
    found, models = hear(spoken)
    assert [word.text for word in found.words] == texts(spoken)
    assert (languages_of(found), found.language, found.doubts) == (spoken, max(spoken, key=spoken.count), ())
    assert models["turbo"].seconds <= 1.3 * SENTENCE * spoken.count("zh")


def test_the_scout_alone_cannot_open_an_aside(hear, monkeypatch):
    def identify(model, clip, truly=Scripted.identify):
        is_misled = model.name == "tiny" and 10 < model.times(clip).mean() < 15
        return {"fr": 0.99, "zh": 0.01} if is_misled else truly(model, clip)

    monkeypatch.setattr(Scripted, "identify", identify)
    found, models = hear(["zh"] * 12)
    assert (languages_of(found), models["parakeet"].seconds) == (["zh"] * 12, 0)


def test_dropped_speech_is_heard_again_before_whisper_is_called(hear):
    found, models = hear(["en"] * 8, lambda word, number, seconds: None if number in (2, 5) and seconds > 9 else word)
    assert [word.text for word in found.words] == texts(["en"] * 8)
    assert not models["turbo"].seconds


def test_a_slip_into_english_is_mended(hear):
    english = cycle(SENTENCES["en"][:-1].split())
    found, _ = hear(["fr"] * 6, lambda word, number, _: word._replace(text=next(english)) if number == 2 else word)
    assert [word.text for word in found.words] == texts(["fr"] * 6)
    assert (set(languages_of(found)), found.doubts) == ({"fr"}, ())


@pytest.mark.parametrize(("confidence", "label"), [(None, "untranscribed"), (0.3, "unsure")])
def test_what_nobody_makes_out_is_reported(hear, caplog, confidence, label):
    def fault(word, number, _):
        return word if number != 3 else confidence and word._replace(confidence=confidence)

    [doubt] = hear(["en"] * 6, fault, whisper_fault=fault)[0].doubts
    assert doubt == (pytest.approx(15, abs=0.2), pytest.approx(19, abs=0.2), label)
    assert len(caplog.records) == 1
    assert "-0:19" in caplog.text or "-0:20" in caplog.text


def test_a_missing_second_model_costs_one_notice(hear, caplog):
    found, _ = hear(["en"] * 20, lambda word, number, _: word if number % 9 else None, missing=("turbo", "small"))
    assert (len(found.words), len(found.doubts)) == (170, 3)
    assert caplog.text.count("no second opinion: no turbo") == 1


@pytest.mark.parametrize("language", ["de", "zh"])
def test_small_alone_gives_a_result(hear, caplog, language):
    found, _ = hear([language] * 3, missing=("parakeet", "turbo", "tiny"))
    assert ([word.text for word in found.words], found.language) == (texts([language] * 3), language)
    assert [record.levelno for record in caplog.records if "stands in" in record.getMessage()] == [logging.WARNING]


def test_an_unknown_language_is_refused_before_any_download(hear):
    with pytest.raises(OptionError, match="does not know the language 'xx'"):
        hear(["en"], missing=("parakeet", "turbo", "small", "tiny"), language="xx")


def test_with_no_model_at_all_the_first_is_named(hear):
    with pytest.raises(DownloadError, match="no parakeet"):
        hear(["en"], missing=("parakeet", "turbo", "small", "tiny"))


def test_a_jobs_journal_lies_in_its_folder_and_never_remakes_it(hear, tmp_path):
    def cancel(_, done, total):
        if done == 4:
            raise KeyboardInterrupt

    kept, deleted = tmp_path / "kept", tmp_path / "deleted"
    kept.mkdir()
    for folder in (kept, deleted):
        with pytest.raises(KeyboardInterrupt), progress.listening(cancel), journal.kept_in(folder):
            hear(["en"] * 20)
    assert b"bridge" in next(kept.rglob("*.jsonl")).read_bytes()
    assert not deleted.exists()
    assert not [path for path in cache_folder().glob("runs/*") if b"luck" in path.read_bytes()]
