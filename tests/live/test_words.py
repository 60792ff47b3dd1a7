import io
import json
import re
import signal
import subprocess
from itertools import pairwise
from threading import Event

import pytest
from factories import COMMAND, earmark_command, timed, transcript_of
from hypothesis import given, settings
from hypothesis import strategies as st

import earmark
from earmark.languages.tokens import split_words
from earmark.live import LiveCaptioner
from earmark.live.display import CueWriter, RollingView
from earmark.live.pump import pump
from earmark.live.sources import Source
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
    captioner = LiveCaptioner(on_words=settled.extend, lookahead=lookahead, punctuator="maxent", wording="verbatim")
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


@pytest.mark.parametrize(("text", "ends"), [("we found two leaks", True), ("we found two leaks and um", False)])
def test_a_silence_ends_a_sentence_unless_the_speaker_only_hesitates(text, ends):
    stream = PunctuationStream(Settings(language="en"))
    settled = stream.feed(transcript_of(text, step=0.3).words) + stream.flush("silence")
    assert settled[-1].ends_sentence == ends


def test_a_streams_own_marks_are_kept():
    stream, text = (
        PunctuationStream(Settings(language="en")),
        "Well; we did it, at last! Did we not? We surely did it all in one go.",
    )
    settled = [word for given in transcript_of(text).words for word in stream.feed([given])]
    assert join_words(settled + stream.flush("end")) == text


def test_captions_do_not_wait_for_the_summary():
    running, released, published = RunningSummary(1), Event(), []

    def publish(summary):
        assert released.wait(60)
        published.append(summary)

    for start in (0, 10):
        running.add(timed([("Valves", start, start + 1), ("leak.", start + 1, start + 2)]).words)
        running.publish_if_due("en", publish)
    assert not published
    released.set()
    running.wait()
    assert len(published) == 1


def test_the_running_summary_forgets_all_but_the_key_sentences():
    running = RunningSummary(60)
    for hour in range(4):
        running.add(transcript_of(" ".join(f"Valve {n} on deck {hour} was checked today." for n in range(700))).words)
        assert running.summary("en").sentences
    assert len(running._words) < 1.5 * MOST_WORDS


@pytest.mark.parametrize(
    ("stream", "words"),
    [
        (b"good evening\nthe caf\xe9 is open\nand so are we\n", "good evening the café is open and so are we"),
        (b"{laughs} hello there\nhow are you\n", "hello there how are you"),
        (b"Listening...\n" + STREAM.encode(), "the weather is turning cold"),
        (json.dumps(FINAL["result"], indent=1).encode(), "the weather is turning cold"),
        (b"1\n00:00:01,000 --> 00:00:03,000\nthe weather is\nturning cold\n", "the weather is turning cold"),
        ("the weather is\r\nturning cold\r\n".encode("utf-16"), "the weather is turning cold"),
    ],
)
def test_only_words_go_on_air(stream, words, tmp_path):
    (tmp_path / "stream").write_bytes(stream)
    aired = captions(tmp_path / "stream", "txt").replace("{laughs}", "")
    assert re.findall(r"\w+", aired.lower()) == words.split()


def captions(path, format, **options):
    output = io.StringIO()
    writer = CueWriter(output, format)
    captioner = LiveCaptioner(on_words=writer.words, **{"language": "en", "punctuator": "maxent"} | options)
    for cues in pump(Source(str(path)), captioner, Event()):
        for cue in cues:
            writer.cue(cue)
    writer.close()
    return output.getvalue()


def test_marks_that_come_as_tokens_join_their_words(tmp_path):
    tokens = ["Hello", ",", "it", "is", "late", "."]
    lines = (json.dumps({"word": token, "start": at, "end": at + 0.9}) for at, token in enumerate(tokens))
    (tmp_path / "stream").write_text("\n".join(lines))
    assert captions(tmp_path / "stream", "txt") == "Hello, it is late.\n"


def test_an_invented_segment_is_dropped_with_a_notice(tmp_path, caplog):
    invented = {"start": 30, "end": 59, "text": " Thanks for watching!", "no_speech_prob": 0.93}
    (tmp_path / "stream").write_text(STREAM + json.dumps(invented))
    assert captions(tmp_path / "stream", "txt") == SENTENCE + "\n"
    assert len(caplog.records) == 1


def test_text_keeps_chinese_words_that_cues_split(tmp_path):
    said = ["我们", "下午", "三点", "开始", "测试。", "电池", "续航", "提高了", "很多。"]
    lines = (json.dumps({"word": word, "start": at / 2, "end": at / 2 + 0.5}) for at, word in enumerate(said))
    (tmp_path / "stream").write_text("\n".join(lines))
    assert captions(tmp_path / "stream", "txt", language="zh").split() == [
        "我们下午3点开始测试。",
        "电池续航提高了很多。",
    ]


def test_captions_are_clean_and_the_json_keeps_what_was_said(tmp_path):
    said = "um the the bridge will cost uh four million dollars says monroe".split()
    lines = (json.dumps({"word": word, "start": at / 3, "end": at / 3 + 0.3}) for at, word in enumerate(said))
    (tmp_path / "stream").write_text("\n".join(lines))
    (tmp_path / "names.txt").write_text("Monro = Monroe\n")

    def keys(text):
        return re.findall(r"[\w$]+", text.lower())

    shown = captions(tmp_path / "stream", "txt", glossary=tmp_path / "names.txt")
    assert keys(shown) == "the bridge will cost $4 million says monro".split() and shown.startswith("The")
    assert keys(captions(tmp_path / "stream", "txt", wording="verbatim")) == said
    segments = map(json.loads, captions(tmp_path / "stream", "json").splitlines())
    assert keys(" ".join(word["word"] for segment in segments for word in segment["words"])) == said


def test_a_rolling_line_of_chinese_fits_the_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    screen = io.StringIO()
    RollingView(screen, 42).words(split_words("好" * 60))
    assert [len(line) for line in re.findall("好+", screen.getvalue())] == [39, 21]
