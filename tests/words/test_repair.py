"""From tokens and segments to words: marks, pieces, Chinese, missing and impossible times, invented text."""

from itertools import pairwise

import pytest
from factories import transcript_of
from formats.reading_aids import read, times, turns_of
from hypothesis import given, settings
from hypothesis import strategies as st

from earmark.formats import render_transcript
from earmark.transcript import Word, join_words
from earmark.words.hallucinations import flag_loops, heard_in_silence
from earmark.words.repair import repair_times
from earmark.words.tokens import Token, timed_words


def words_from(*texts, text=""):
    """Each token lasts a second."""
    return [(w.written, w.start, w.end) for w in timed_words([Token(t, i, i + 1) for i, t in enumerate(texts)], text)]


def test_words_without_times_lie_between_their_neighbours():
    given = {"crates": (1.5, 1.9), "cost": (1.9, 2.2), "in": (3.8, 3.9)}
    text = " 40 crates cost $1,250 in 2031."
    words = [
        {"word": word} | ({"start": given[word][0], "end": given[word][1], "speaker": "S"} if word in given else {})
        for word in text.split()
    ]
    transcript = read({"segments": [{"start": 1.0, "end": 5.0, "text": text, "speaker": "S", "words": words}]})
    expected = given | {"40": (1.0, 1.5), "$1,250": (2.2, 3.8), "2031.": (3.9, 5.0)}
    assert times(transcript) == [(word, *expected[word]) for word in text.split()]
    assert [word.written for word in transcript.words if word.estimated] == ["40", "$1,250", "2031."]
    assert {word.speaker for word in transcript.words} == {"S"}


def test_pieces_and_signs_join_their_words():
    assert words_from(" ¿", "Ed", "ição", "?", " well", "-known", " 3", ".", "5") == [
        ("¿Edição?", 1, 3),
        ("well-known", 4, 6),
        ("3.5", 6, 9),
    ]
    assert words_from("so", ",", "(", "yes", ")", "-", "no") == [("so,", 0, 1), ("(yes) -", 3, 4), ("no", 6, 7)]


def test_one_stray_space_glues_nothing():
    assert [word for word, _, _ in words_from(*"abc", " d", *"efgh")] == list("abcdefgh")


def test_the_text_gives_marks_and_spelling():
    assert words_from("it", "cost", "twenty", "five", "dollars", "then", text="It cost $25, then.") == [
        ("It", 0, 1),
        ("cost", 1, 2),
        ("$25,", 2, 5),
        ("then.", 5, 6),
    ]
    assert words_from("Yes,", "fine.", text="yes fine") == [("Yes,", 0, 1), ("fine.", 1, 2)]


def test_chinese_keeps_timed_words_and_loses_spaces():
    assert words_from("我们", "下午", "开始", text="我们 下午，开始。") == [
        ("我们", 0, 1),
        ("下午，", 1, 2),
        ("开始。", 2, 3),
    ]
    assert len(words_from("今天天气很好")) == 6
    for text in ("", "测试 电池"):
        assert join_words(timed_words([Token("测试", 0, 1), Token("电池", 1, 2)], text)) == "测试电池"
    assert read("f 1 0.0 1.0 测试\nf 1 1.0 1.0 iPhone\nf 1 2.0 1.0 15\nf 1 5.0 1.0 的\n").text == "测试iPhone 15的"
    assert [word.text for word in read("我们好\n你呢").words] == list("我们好你呢")
    assert read("我们好\n你呢").text == "我们好你呢"


def test_segments_of_a_meeting_may_overlap_or_be_empty():
    rows = [(0, 4, "A", "we could go"), (1, 2, "B", "yes"), (2, 3, "B", ""), (1.5, 5, "C", "or stay")]
    transcript = read({"segments": [dict(zip(("start", "end", "speaker", "text"), row, strict=True)) for row in rows]})
    assert turns_of(transcript) == [("A", "we could go"), ("B", "yes"), ("C", "or stay"), (None, "")]
    assert [(segment.start, segment.end) for segment in transcript.segments] == sorted(row[:2] for row in rows)
    assert times(transcript)[3] == ("yes", 1, 2)


def test_text_alone_has_no_times_unless_something_has():
    assert not read({"segments": [{"text": "one"}, {"text": "two"}]}).timed
    mixed = [{"text": "one", "start": 1, "end": 2}, {"text": "two"}, {"text": "six", "start": 3, "end": 4}]
    assert times(read({"segments": mixed})) == [("one", 1, 2), ("two", 2, 3), ("six", 3, 4)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([(0, 1.2), (1, 2)], [(0, 1), (1, 2)]),
        ([(0, 1), (1.5, 1.5), (2, 3)], [(0, 1), (1.5, 1.54), (2, 3)]),
        ([(1, 1), (1, 1.96)], [(1, 1.038), (1.038, 1.96)]),
        ([(1, 2), (1, 2)], [(1, 1.5), (1.5, 2)]),
        ([(2, 1)], [(2, 2.04)]),
        ([(8, 9), (0, 1)], [(8, 9), (0, 1)]),
    ],
)
def test_repair(before, after):
    assert [(w.start, w.end) for w in repair_times([Word("a", "", *span) for span in before])] == after


def test_two_speakers_may_overlap():
    words = [Word("a", "", 0, 2, "A"), Word("b", "", 1, 3, "B")]
    assert repair_times(words) == words


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from([0, 1, 5, 300]), st.sampled_from([-50, 0, 1, 200, 900])), max_size=30))
def test_repaired_words_have_a_length_and_never_overlap(steps):
    words, clock = [], 100
    for step, length in steps:
        clock += step
        words.append(Word("a", "", clock / 1000, (clock + length) / 1000))
    repaired = repair_times(words)
    assert len(repaired) == len(words)
    assert all(word.start < word.end for word in repaired)
    assert all(a.end <= b.start for a, b in pairwise(repaired))
    assert repair_times(repaired) == repaired


def test_invented_text_is_flagged_with_a_notice_and_stays_flagged(caplog):
    rows = [
        (0, 3, " The kettle is on.", 0.02),
        (30, 59, " Thanks for watching!", 0.93),
        (60, 61, " See the list." * 6, 0.4),
        (70, 73, " No, no, no, thanks for watching the dog.", 0.01),
    ]
    keys = ("start", "end", "text", "no_speech_prob")
    transcript = read({"segments": [dict(zip(keys, row, strict=True)) for row in rows]})
    assert [word.suspect for word in transcript.words] == [False] * 4 + [True] * 3 + [False] * 3 + [True] * 15 + [
        False
    ] * 8
    assert "18 words" in caplog.text
    assert read(render_transcript(transcript, "json")) == transcript


def test_sure_speech_after_silence_is_not_invented():
    assert not heard_in_silence(0.95, -0.17, 30, 15)
    assert heard_in_silence(0.67, -0.9, 3, 3)


@pytest.mark.parametrize(
    ("text", "flagged"),
    [
        ("row the boat " * 3, 0),
        ("no " * 7, 0),
        ("so " + "you " * 9 + "see", 8),
        ("a b c d e f g h i " * 3 + "j", 18),
        ("", 0),
    ],
)
def test_loops(text, flagged):
    assert sum(word.suspect for word in flag_loops(transcript_of(text).words)) == flagged
