import pytest

from earmark.languages.tokens import split_words
from earmark.settings.subtitles import SubtitleSettings
from earmark.subtitles import check_cues
from earmark.subtitles.styles import style_for
from earmark.transcript import Cue


def cue(start, end, text="Hello there."):
    return Cue(start, end, tuple(tuple(split_words(line)) for line in text.split("|")))


@pytest.mark.parametrize(
    ("cues", "language", "options", "rules"),
    [
        ([], None, {}, []),
        ([cue(0, 0.833), cue(0.917, 7.917, "x" * 42)], "en", {}, []),
        ([cue(0, 0.8)], "en", {}, ["short"]),
        ([cue(2, 1)], "en", {}, ["short"]),
        ([cue(0, 7.1)], "en", {}, ["long"]),
        ([cue(0, 4, "x" * 43)], "en", {}, ["width"]),
        ([cue(0, 4, "x" * 38)], "en", {"style": "bbc"}, ["width"]),
        ([cue(0, 4, "x" * 43)], "en", {"max_line_width": 43}, []),
        ([cue(0, 4, "a|b|c")], "en", {}, ["lines"]),
        ([cue(0, 4, "a b c")], "en", {"max_words_per_line": 2}, ["words"]),
        ([cue(0, 4, "-Yes.|-No.")], "en", {"max_speakers": 1}, ["speakers"]),
        ([cue(0, 1, "x" * 20)], "en", {}, []),
        ([cue(0, 1, "x" * 21)], "en", {}, ["speed"]),
        ([cue(0, 1, "x" * 18)], "pt", {}, ["speed"]),
        ([cue(0, 1, "好" * 10)], None, {}, ["speed"]),
        ([cue(0, 1, "a b c")], "en", {"style": "bbc"}, []),
        ([cue(0, 1, "a b c d")], "en", {"style": "bbc"}, ["speed"]),
        ([cue(0, 1, "a b c d")], "en", {"style": "bbc", "max_cps": 15}, []),
        ([cue(0, 4, "好" * 17)], "zh-TW", {}, ["width"]),
        ([cue(0, 4, "你好，朋友|苹果、")], "zh", {}, ["punctuation", "punctuation"]),
        ([cue(0, 2), cue(1.9, 4)], "en", {}, ["overlap"]),
        ([cue(0, 2), cue(2, 4)], "en", {}, ["gap"]),
        ([cue(0, 2), cue(2.08, 4)], "en", {}, []),
        ([cue(0, 2), cue(2.067, 4)], "en", {"frame_rate": 24}, ["gap"]),
        ([cue(0, 2), cue(2.3, 4)], "en", {}, ["gap"]),
        ([cue(0, 2), cue(2, 4), cue(5, 7)], "en", {"style": "bbc"}, []),
        ([cue(0, 2), cue(2.8, 4)], "en", {"style": "bbc"}, ["gap"]),
    ],
)
def test_each_limit(cues, language, options, rules):
    assert [fault.rule for fault in check_cues(cues, language, **options)] == rules


def test_a_fault_is_one_line_with_its_cue_and_time():
    [fault] = check_cues([cue(0, 2), cue(61.5, 70)], "en")
    assert str(fault) == "cue 2 at 00:01:01.500: lasts 8.500 s, over 7 s"


@pytest.mark.parametrize(
    ("language", "options", "width", "speed"),
    [
        ("en", {}, 42, 20),
        ("en", {"children": True}, 42, 17),
        ("de", {}, 42, 17),
        ("pt", {"children": True}, 42, 13),
        ("pt", {"sdh": True}, 42, 20),
        ("ja", {}, 13, 4),
        ("ko", {}, 16, 12),
        ("ko", {"style": "bbc"}, 16, 12),
        ("zh", {"sdh": True}, 18, 11),
    ],
)
def test_limits_by_language(language, options, width, speed):
    style = style_for(language, SubtitleSettings(**options))
    assert (style.max_line_width, style.max_cps) == (width, speed)


def test_korean_counts_spaces_and_latin_letters_as_halves():
    assert check_cues([cue(0, 4, "가나다라마바사 아자차카타파하 TV.")], "ko") != []
    assert check_cues([cue(0, 4, "가나다라마바사 아자차카타파하 TV")], "ko") == []


def test_cues_are_checked_in_order_of_time():
    assert check_cues([cue(3000, 3003), cue(1, 3), cue(4, 6)], "en") == []
