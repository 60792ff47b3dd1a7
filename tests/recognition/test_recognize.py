from itertools import pairwise

import numpy as np
import pytest
from factories import EXAMPLES
from recognition.recognizer_aids import quick_pass

from earmark import progress
from earmark._base.files import cache_folder
from earmark.audio.decoding import RATE, open_recording
from earmark.errors import OptionError
from earmark.recognition import load_recognizer, recognize
from earmark.recognition.recognizer import Hints
from earmark.scoring.words import score_words
from earmark.transcript import Span


@pytest.fixture
def tiny():
    return load_recognizer("tiny")


def test_the_bulletin(heard, script):
    assert heard.language == "en"
    assert score_words(script, heard.words).wer < 0.12  # "harbor" and "9,000" count as errors
    assert "weekend?" in heard.text
    assert all(0 < word.confidence <= 1 for word in heard.words)
    assert all(a.start < a.end <= b.start for a, b in pairwise(heard.words))


def test_words_start_and_end_with_their_turns(heard, turn_times):
    for start, end in turn_times:
        inside = [word for word in heard.words if start - 0.1 < (word.start + word.end) / 2 < end + 0.1]
        assert (inside[0].start, inside[-1].end) == pytest.approx((start, end), abs=0.25)


def test_nothing_is_invented(recorded, tiny):
    noise = np.random.default_rng(0).normal(0, 0.1, 5 * RATE).astype(np.float32)
    music = np.tile(open_recording(EXAMPLES / "jingle.opus").samples(), 3)
    for index, samples in enumerate((np.zeros(10 * RATE, np.float32), noise, music, noise[:5], noise[:0])):
        assert not recognize(recorded(samples, f"{index}.wav"), model="tiny", hotwords="Marlow Bay").words


def test_skipped_speech_and_long_silence(opening, recorded):
    length = len(opening) / RATE
    samples = np.concatenate([opening, opening, np.zeros(40 * RATE), opening])
    found = recognize(recorded(samples), model="tiny", language="en-GB", skip=[Span(0, length)])
    assert found.language == "en-GB"
    starts = [word.start for word in found.words if word.text == "Good"]
    assert starts == pytest.approx([length + 0.1, 2 * length + 40.1], abs=0.2)


@pytest.mark.parametrize("fault", ["stops", "loops"])
def test_what_the_decoder_misses_is_heard_again(opening, recorded, tiny, monkeypatch, fault):
    recording = recorded(opening)
    expected = recognize(recording, model="tiny", language="en")
    decode = tiny.engine.decode

    def faulty(*arguments):
        monkeypatch.undo()
        [whole] = decode(*arguments)
        rows = [*range(6), *([3, 4, 5] * 30 if fault == "loops" else [])]
        tokens = [whole.tokens[row] for row in rows]
        return [
            whole._replace(
                tokens=tokens, probabilities=whole.probabilities[rows], attention=whole.attention[[*rows, 6]]
            )
        ]

    monkeypatch.setattr(tiny.engine, "decode", faulty)
    assert score_words(expected.words, recognize(recording, model="tiny", language="en").words).errors <= 2


def test_hotwords_and_the_prompt_set_spellings(opening, recorded, tiny):
    assert "Marleau" not in quick_pass(tiny, opening).text
    assert "Marleau Bay" in recognize(recorded(opening), model="tiny", hotwords="Marleau Bay,, Tom").text
    assert "Marleau Bay" in quick_pass(tiny, opening, prompt="This is Radio Marleau Bay.").text


def test_a_prompt_is_text_and_a_long_one_is_cut_with_a_notice(tiny, caplog):
    vocabulary = tiny.vocabulary
    assert vocabulary.end not in vocabulary.prompt("en", "<|endoftext|>")
    assert len(vocabulary.prompt("en", vocabulary.hint(Hints("word " * 999)))) < 200
    assert "only their end is used" in caplog.text


def test_an_unknown_language(bulletin):
    with pytest.raises(OptionError, match="does not know the language 'xx'"):
        recognize(bulletin, model="tiny", language="xx")


def test_an_interrupted_run_goes_on_where_it_stopped(bulletin, heard, tiny, monkeypatch):
    def interrupt(task, done, total):
        if done == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(tiny, "batch", 2)
    with pytest.raises(KeyboardInterrupt), progress.listening(interrupt):
        recognize(bulletin, model="tiny")
    [journal] = (cache_folder() / "runs").iterdir()
    journal.write_bytes(journal.read_bytes() + b'\n[2, [{"text": "torn')
    transcribe, clips = tiny.transcribe, []
    monkeypatch.setattr(
        tiny, "transcribe", lambda new, *rest, **how: clips.extend(new) or transcribe(new, *rest, **how)
    )
    assert recognize(bulletin, model="tiny") == heard
    assert sum(clip.duration for clip in clips) < bulletin.duration - 45
    assert not journal.exists()


def test_hearing_does_not_depend_on_what_was_heard_before(opening, bulletin, script, tiny):
    quick_pass(tiny, bulletin.samples(40, 45), language="en")
    fresh = quick_pass(tiny, opening, language="en")
    assert score_words(script[: len(fresh.words)], fresh.words).wer < 0.15
    quick_pass(tiny, opening[: 5 * RATE], language="en")
    assert [quick_pass(tiny, opening, language="en").text for _ in range(2)] == [fresh.text] * 2
