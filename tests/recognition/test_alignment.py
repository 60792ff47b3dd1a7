import random
from itertools import pairwise

import pytest
from factories import transcript_of
from hypothesis import given, settings
from hypothesis import strategies as st

from earmark.errors import InputError
from earmark.languages.tokens import split_words
from earmark.recognition import align, alignment
from earmark.recognition.alignment import carry_times
from earmark.transcript import Transcript, Word


def starts(text, heard):
    """Each heard word lasts one second."""
    words = split_words(text) if isinstance(text, str) else text
    return [word.start for word in carry_times(words, transcript_of(heard, step=1).words, 999)]


@pytest.fixture
def aligned(bulletin, heard, monkeypatch):
    monkeypatch.setattr(alignment, "recognize", lambda *_, **__: heard)
    return lambda words: align(Transcript(tuple(words), language="en").with_sentences(), bulletin)


def test_the_script_gets_the_times_of_its_turns(aligned, script, turn_times, bulletin):
    result = aligned(script)
    assert [word.written for word in result.words] == [word.written for word in script]
    assert result.audio == bulletin.path
    for start, _ in turn_times:
        assert min(abs(segment.start - start) for segment in result.segments) < 0.25


def test_passages_missing_from_the_text(aligned, script):
    whole = aligned(script)
    kept = [i for n in (2, 3, 9, 10, 11, -2) for i in range(whole.segments[n].first, whole.segments[n].stop)]
    part = aligned(script[i] for i in kept)
    assert [word.start for word in part.words] == pytest.approx([whole.words[i].start for i in kept], abs=0.01)


def test_a_passage_that_was_never_said_moves_nothing(aligned, script):
    extra = split_words("The minister for the arts and the sciences was not to be reached. " * 9)
    whole = aligned(script)
    at = whole.segments[4].first
    words = aligned([*script[:at], *extra, *script[at:]]).words
    assert [w.start for w in words[:at] + words[at + len(extra) :]] == pytest.approx(
        [w.start for w in whole.words], abs=0.3
    )
    assert all(word.estimated for word in words[at + 1 : at + len(extra)])


def test_another_text_is_refused_and_none_is_fine(aligned):
    with pytest.raises(InputError, match="not what is said"):
        aligned(split_words("Call me when the parcel is here, and leave the key under a stone by the door. " * 3))
    assert not aligned([]).words


def test_spelling_accents_and_numbers():
    assert starts("A AÇÃO custou 25 euros, disse-lhe.", "a acao custou vinte e cinco euros disselhe") == [
        0,
        1,
        2,
        3,
        6,
        7,
    ]


def test_chinese_in_either_script_with_homophones_and_any_cut():
    assert starts("我們下午三點開始", "我们夏五三点开始") == list(range(8))
    assert starts([Word("我们"), Word("下午"), Word("开始")], "我们下午开始") == [0, 2, 4]


def test_three_hours_of_words():
    heard = [f"w{n * n % 9973}" for n in range(30_000)]
    kept = [n for n in range(len(heard)) if not 10_000 < n < 11_000]
    assert starts([Word("x" if n % 17 == 5 else heard[n]) for n in kept], " ".join(heard))[::1000] == kept[::1000]


def test_an_excerpt_of_a_long_recording_with_few_different_words():
    heard = [f"w{n}" for n in random.Random(0).choices(range(12), k=30_000)]
    excerpt = [Word("w0" if n % 17 == 5 else heard[n]) for n in range(20_000, 21_500)]
    assert starts(excerpt, " ".join(heard))[50::100] == list(range(20_050, 21_500, 100))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(*[st.lists(st.sampled_from(["a", "b.", "longer", "好", "&", "e"]), min_size=1, max_size=25)] * 2)
def test_every_word_is_kept_and_timed_in_order(text, heard):
    words = [Word(token) for token in ["we", "all", "say", "the", "same", "words", *text]]
    found = carry_times(words, transcript_of("we all say the same words " + " ".join(heard), step=0.3).words, 10)
    assert [word.text for word in found] == [word.text for word in words]
    assert all(0 <= a.start < a.end <= b.start for a, b in pairwise(found))
