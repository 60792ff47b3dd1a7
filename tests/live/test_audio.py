import subprocess
from itertools import pairwise

import numpy as np
import pytest
from factories import COMMAND, EXAMPLES, timed

import earmark
from earmark._base.hub import DownloadError
from earmark.audio.decoding import RATE, open_recording
from earmark.languages.tokens import split_words
from earmark.live import LiveCaptioner, pacing
from earmark.live.agreement import Agreement
from earmark.live.language import SpokenLanguage
from earmark.live.listener import Listener, Update
from earmark.recognition.recognizer import Clip, Hypothesis, Recognizer
from earmark.scoring.words import score_words
from earmark.settings import LIVE, Settings
from earmark.transcript import join_words
from earmark.words.repair import spread


def heard(text, shift=0.0):
    return timed([(token, shift + i, shift + i + 0.9) for i, token in enumerate(text.split())]).words


def test_a_word_is_committed_when_two_passes_agree_and_only_once():
    agreement = Agreement()
    passes = [
        heard("the whether"),
        heard("the weather is"),
        heard("The weather is turning"),
        heard("the wea ther is turning cold", -0.5),
    ]
    assert [join_words(agreement.update(words)) for words in passes] == ["", "the", "weather is", "turning"]
    assert join_words(agreement.update(passes[-1], sure_before=99)) == "cold"


def test_a_word_that_is_really_said_twice_is_kept():
    agreement = Agreement()
    agreement.update(heard("no no"), sure_before=99)
    assert join_words(agreement.update(heard("no no no no"), sure_before=99)) == "no no"


def test_the_bulletin_as_it_airs():
    samples, words = open_recording(EXAMPLES / "bulletin.opus").samples(0, 30.5), []
    captioner = LiveCaptioner(model="tiny", on_words=words.extend)
    cues = [cue for at in range(0, len(samples), RATE) for cue in captioner.feed_audio(samples[at : at + RATE])]
    assert cues[-1].end > 20
    captioner.close()
    script = earmark.load(EXAMPLES / "bulletin.json").words
    assert score_words([word for word in script if word.end < 30.5], words).wer < 0.2
    assert words[0].start > 3.3 and words[0].speaker != words[-1].speaker


def test_speech_that_was_called_music_is_captioned(opening, monkeypatch):
    monkeypatch.setattr("earmark.live.listener.JingleFinder.is_music", lambda *_: True)
    words = []
    captioner = LiveCaptioner(model="tiny", language="en", speakers="off", on_words=words.extend)
    captioner.feed_audio(opening[: 4 * RATE])
    captioner.close()
    assert join_words(words).startswith("Good evening")


def test_audio_on_standard_input():
    audio = (EXAMPLES / "bulletin.opus").read_bytes()
    done = subprocess.run(
        [*COMMAND, "live", "-m", "tiny", "-f", "srt"], input=audio[: len(audio) // 8], capture_output=True, check=True
    )
    assert done.stdout.startswith(b"1\n00:00:03") and b"music from" in done.stderr


class Deaf(Recognizer):
    """Finds no words. Its passes take `seconds` on the `clock`."""

    family, languages, longest, retries, batch = "deaf", ("en", "zh"), 20.0, (), 1

    def __init__(self, name, seconds=0.0, clock=None):
        self.name, self.seconds, self.clock = name, seconds, clock or [0.0]

    def transcribe(self, clips, language, hints, *, quick=False):
        self.clock[0] += self.seconds
        return [Hypothesis([], language)]


@pytest.fixture
def machine(monkeypatch):
    """Give it each model's seconds a pass, for those on the disk and, as `hub`, for those that can be downloaded."""
    clock = [0.0]

    def build(hub=(), **seconds):
        def load(name):
            if name not in seconds:
                if name not in hub:
                    raise DownloadError(f"{name} is not there")
                seconds[name] = hub.pop(name)
            return Deaf(name, seconds[name], clock)

        monkeypatch.setattr(pacing, "monotonic", lambda: clock[0])
        monkeypatch.setattr(pacing, "load_model", load)
        monkeypatch.setattr(pacing, "fetch", load)
        monkeypatch.setattr(pacing, "is_at_hand", seconds.__contains__)
        return clock

    return build


@pytest.mark.parametrize(
    ("language", "seconds", "chosen", "notices"),
    [
        ("en", {"parakeet": 0.2, "base": 0.1}, "parakeet", 0),
        ("en", {"parakeet": 1.0, "base": 0.7, "tiny": 0.3}, "base", 1),
        ("en", {"parakeet": 9.0, "base": 6.0, "tiny": 3.0}, "tiny", 1),
        ("en", {"parakeet": 1.0}, "parakeet", 0),
        ("zh", {"turbo": 0.4, "small": 0.1}, "turbo", 0),
        ("zh", {"small": 0.1}, "small", 0),
        ("zh", {"turbo": 2.0, "small": 0.5}, "small", 0),
        ("zh", {"turbo": 2.0, "tiny": 0.1}, "tiny", 1),
        ("en", {"hub": {"parakeet": 1.0, "base": 0.7, "tiny": 0.3}}, "base", 1),
    ],
)
def test_the_best_model_that_keeps_up_is_taken(machine, caplog, language, seconds, chosen, notices):
    machine(**seconds)
    assert pacing.Pacing("auto", language).recognizer.name == chosen
    assert len(caplog.records) == notices


@pytest.mark.parametrize(("small", "chosen"), [(0.1, "small"), (1.5, "tiny")])
def test_nothing_is_downloaded_once_the_stream_has_begun(machine, small, chosen):
    hub = {"parakeet": 0.2, "small": small, "base": 0.1, "turbo": 0.2}
    machine(hub, tiny=0.1)
    paced = pacing.Pacing("auto", None)
    assert hub.keys() == {"base", "turbo"}
    paced.choose("zh")
    assert (paced.recognizer.name, hub.keys()) == (chosen, {"base", "turbo"})


def play(paced, clock, work, blocks=10):
    """Sound that comes as it plays: each block holds what came during the work on the last."""
    for _ in range(blocks):
        with paced.working_on(min(work, 6)):
            clock[0] += work


def test_falling_behind_is_told_once_and_a_quicker_model_goes_on(machine, caplog):
    clock = machine(parakeet=0.2, base=0.1)
    paced = pacing.Pacing("auto", "en")
    play(paced, clock, 0.6)
    assert not caplog.records
    clock[0] += 1
    play(paced, clock, 4, blocks=5)
    assert paced.recognizer.name == "base"
    assert [record.message for record in caplog.records] == [
        "the captions have fallen 4 s behind the sound: going on with base"
    ]


def test_a_chosen_model_stays_and_the_notice_names_the_cure(machine, caplog):
    clock = machine(tiny=0.1)
    paced = pacing.Pacing(Deaf("mine"), "en")
    play(paced, clock, 7)
    assert paced.recognizer.name == "mine"
    assert len(caplog.records) == 1 and "--model" in caplog.text


def test_a_file_read_faster_than_it_plays_is_not_behind(machine, caplog):
    clock = machine(parakeet=0.2, base=0.1)
    paced = pacing.Pacing("auto", "en")
    for _ in range(20):
        with paced.working_on(6):
            clock[0] += 4
    assert not caplog.records


def test_words_that_follow_a_dropped_stretch_are_not_taken_for_it():
    agreement = Agreement()
    agreement.update(heard("the weather is"), sure_before=99)
    assert join_words(agreement.update(heard("the feather is here", shift=4), sure_before=99)) == "the feather is here"


def test_a_number_is_committed_whole():
    agreement = Agreement()
    passes = [
        "it costs four million",
        "it costs four million pounds",
        "it costs £4 million so",
        "it costs £4 million so we",
    ]
    assert [join_words(agreement.update(heard(text))) for text in passes] == ["", "it costs", "", "£4 million so"]


@pytest.mark.parametrize("cut", [0.0, 3.0])
def test_the_last_word_is_committed_once_if_a_pass_opens_with_it(cut):
    agreement = Agreement()
    agreement.update(heard("for repairs the"), sure_before=99)
    agreement.forget_before(cut)
    assert join_words(agreement.update(heard("The town library", shift=3.2), sure_before=99)) == "town library"


def test_a_short_word_that_has_moved_is_not_committed_again():
    agreement = Agreement()
    agreement.update(timed([("for", 3.41, 3.57), ("a", 3.57, 3.65)]).words, sure_before=99)
    later = timed([("for", 3.49, 3.65), ("a", 3.65, 3.81), ("few", 3.81, 4.13)]).words
    assert join_words(agreement.update(later, sure_before=99)) == "few"


def test_a_word_that_has_moved_across_a_pause_is_not_committed_again():
    agreement = Agreement()
    agreement.update(timed([("repairs", 10.0, 10.54), ("the", 10.54, 10.56)]).words, sure_before=99)
    later = timed([("repairs", 10.0, 10.6), ("the", 10.82, 10.86), ("town", 10.86, 11.1)]).words
    assert join_words(agreement.update(later, sure_before=99)) == "town"


def test_a_pass_that_finds_nothing_loses_no_guess():
    agreement = Agreement()
    passes = [heard("out of his life"), [], []]
    assert [agreement.update(words) for words in passes] == [[], [], []]
    assert join_words(agreement.update([], sure_before=99)) == "out of his life"
    agreement.update(heard("amen", shift=4))
    assert join_words(agreement.update(heard("next we", shift=6), sure_before=99)) == "amen next we"


def test_a_new_language_must_be_heard_twice():
    class Scout:
        answers = iter([{"cy": 0.5, "en": 0.4}, {"en": 0.9}, {"de": 0.9}, {"en": 0.9}, {"de": 0.9}, {"de": 0.95}])

        def identify(self, clip):
            return next(self.answers)

    language, clip = SpokenLanguage(None, Scout()), Clip(np.zeros(4 * RATE, np.float32), np.ones(125, np.float32))
    states = []
    for spoken in (1, 3, 4, 13, 22, 31, 40):
        language.listen(clip, spoken, last=False)
        states.append(language.code if language.settled else None)
    assert states == [None, None, "en", "en", "en", "en", "de"]


def test_wording_follows_a_change_of_language(monkeypatch):
    words = []
    captioner = LiveCaptioner(language="en", model="tiny", speakers="off", on_words=words.extend)
    listener = captioner.listen()
    monkeypatch.setattr(listener.buffer, "contours", lambda: None)
    for code, said in (("en", heard("We bought um a car.")), ("pt", heard("Ele comprou um carro novo.", 10))):
        listener.language.code = code
        monkeypatch.setattr(listener, "feed", lambda _, said=said: [Update(said, silent=True)])
        captioner.feed_audio(np.zeros(RATE, np.float32))
    assert [(word.language, word.shown) for word in words if word.text == "um"] == [(None, ""), ("pt", None)]


def test_the_subtitle_style_follows_a_change_of_language(monkeypatch):
    captioner = LiveCaptioner(language="en", model="tiny", speakers="off")
    listener = captioner.listen()
    monkeypatch.setattr(listener.buffer, "contours", lambda: None)
    english = "The harbour bridge will close in March."
    cues = []
    for start, code, text in (
        (0, "en", english),
        (9, "zh", "我们明天下午三点开始测试新的电池，然后写报告。"),
        (18, "en", english),
    ):
        listener.language.code = code
        said = spread(split_words(text), start, start + 5)
        monkeypatch.setattr(listener, "feed", lambda _, said=said: [Update(said, silent=True)])
        cues += captioner.feed_audio(np.zeros(RATE, np.float32))
    first, *chinese, last = [join_words(line) for cue in cues for line in cue.lines]
    assert first == last == english
    assert len(chinese) > 1 and max(map(len, chinese)) <= 16 and "。" not in "".join(chinese)


def test_speech_that_gives_no_words_is_reported(caplog):
    listener = Listener(Settings.of({"language": "en", "model": "tiny", "speakers": "off"}, LIVE))
    listener.pacing.recognizer = Deaf("deaf")
    updates = [*listener.feed(open_recording(EXAMPLES / "bulletin.opus").samples(3.4, 7.3)), listener.close()]
    assert not any(update.words for update in updates)
    assert "no words were found in the speech from 0." in caplog.text


@pytest.fixture(scope="module")
def aired_by_parakeet():
    samples, words = open_recording(EXAMPLES / "bulletin.opus").samples(0, 30.5), []
    captioner = LiveCaptioner(model="parakeet", on_words=words.extend)
    for at in range(0, len(samples), RATE // 2):
        captioner.feed_audio(samples[at : at + RATE // 2])
    captioner.close()
    return captioner, words


@pytest.mark.models
def test_with_parakeet_a_stream_has_few_word_errors(aired_by_parakeet):
    captioner, words = aired_by_parakeet
    script = [word for word in earmark.load(EXAMPLES / "bulletin.json").words if word.end < 30.5]
    assert captioner.language == "en" and score_words(script, words).wer < 0.12


@pytest.mark.models
def test_with_parakeet_every_sentence_is_aired_once(aired_by_parakeet):
    captioner, words = aired_by_parakeet
    keys = [word.text.lower() for word in words]
    phrases = ["good evening", "the town library has been saved", "seals are back", "for six weeks", "cross the bridge"]
    assert captioner.language == "en"
    assert [" ".join(keys).count(phrase) for phrase in phrases] == [1] * len(phrases)
    assert all(key != following for key, following in pairwise(keys))
    assert sum(key in ("four", "4", "£4") for key in keys) == 1
