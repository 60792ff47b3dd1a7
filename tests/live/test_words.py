import json
import signal
import subprocess
from itertools import pairwise

import pytest
from factories import COMMAND, earmark_command, timed, transcript_of
from hypothesis import given, settings
from hypothesis import strategies as st

import earmark
from earmark.live import LiveCaptioner
from earmark.live.summary import MOST_WORDS, RunningSummary
from earmark.punctuation.stream import PunctuationStream
from earmark.settings import Settings
from earmark.transcript import join_words

TIMES = [("the", 0.2, 0.3), ("weather", 0.3, 0.7), ("is", 0.7, 0.8), ("turning", 0.8, 1.2), ("cold", 1.2, 1.6)]
FINAL = {"text": "the weather is turning cold", "result": [{"word": w, "start": a, "end": b} for w, a, b in TIMES]}
VOSK = [{"partial": "the whether"}, {"partial": "the weather is"}, FINAL, {"partial": ""}]
STREAM = "".join(json.dumps(message) + "\n" for message in VOSK)
SENTENCE = "The weather is turning cold."
TALK = "we checked the pipes on monday and found two leaks did anyone call the plumber i think she comes on friday"


@pytest.mark.parametrize(
    "stream",
    [
        STREAM,
        "\ufeff" + STREAM.replace("\n", "\r\n"),
        "\n".join(json.dumps(message, indent=2) for message in VOSK),
        "".join(json.dumps(word) + "\n" for word in FINAL["result"]),
        "the weather is\nturning cold\n",
    ],
)
def test_each_kind_of_stream_gives_the_sentence_once(stream):
    assert earmark_command("live", stdin=stream).stdout == SENTENCE + "\n"


def test_output_comes_before_the_input_ends_and_an_interrupt_leaves_it_valid():
    process = subprocess.Popen(
        [*COMMAND, "live", "-f", "json"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )
    with process:
        process.stdin.write(STREAM)
        process.stdin.flush()
        segment = json.loads(process.stdout.readline())
        process.send_signal(signal.SIGINT)
        assert process.stdout.read() == "" and process.wait() == 0
    assert (segment["text"], segment["start"], segment["end"]) == (SENTENCE, 0.2, 1.6)


def test_a_damaged_message_is_skipped_and_reported(tmp_path):
    done = earmark_command("live", "-o", tmp_path / "a.vtt", "--summary-every", 60, stdin='{"word": "cut sh\n' + STREAM)
    assert done.returncode == 1 and len(done.stderr.splitlines()) == 1
    assert earmark.load(tmp_path / "a.vtt").text == SENTENCE
    assert SENTENCE in (tmp_path / "a.summary.md").read_text()


def test_a_missing_source_does_not_wipe_the_last_broadcast(tmp_path):
    (tmp_path / "a.srt").write_text("kept")
    assert earmark_command("live", tmp_path / "gone", "-o", tmp_path / "a.srt").returncode == 1
    assert (tmp_path / "a.srt").read_text() == "kept"


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.lists(st.integers(1, 7), min_size=20, max_size=20), st.integers(0, 6))
def test_no_word_waits_longer_than_the_lookahead_or_is_lost(sizes, lookahead):
    words = transcript_of(f"{TALK} {TALK} {TALK}", step=0.3).words
    settled = []
    captioner = LiveCaptioner(on_words=settled.extend, lookahead=lookahead, punctuator="maxent")
    cues, fed = [], 0
    for size in sizes:
        cues += captioner.feed_words(words[fed : fed + size])
        fed = min(len(words), fed + size)
        assert fed - len(settled) <= lookahead
    cues += captioner.close()
    assert [word.written for cue in cues for line in cue.lines for word in line] == [word.written for word in settled]
    assert [word.text.lower() for word in settled] == [word.text for word in words[:fed]]
    assert all(a.end <= b.start for a, b in pairwise(cues))


def test_a_long_pause_settles_what_came_before_it():
    stream = PunctuationStream(Settings(language="en"))
    assert (
        join_words(stream.feed(timed([("thank", 0, 0.3), ("you", 0.3, 0.6), ("next", 3, 3.3)]).words)) == "Thank you."
    )


def test_a_streams_own_marks_are_kept():
    stream, text = (
        PunctuationStream(Settings(language="en")),
        "Well; we did it, at last! Did we not? We surely did it all in one go.",
    )
    settled = [word for given in transcript_of(text).words for word in stream.feed([given])]
    assert join_words(settled + stream.flush("end")) == text


def test_the_running_summary_forgets_all_but_the_key_sentences():
    running = RunningSummary(60)
    for hour in range(4):
        running.add(transcript_of(" ".join(f"Valve {n} on deck {hour} was checked today." for n in range(700))).words)
        assert running.summary("en").sentences
    assert len(running._words) < 1.5 * MOST_WORDS
