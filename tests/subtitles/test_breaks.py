import pytest
from factories import timed, transcript_of

from earmark.languages.tokens import split_words
from earmark.settings.subtitles import SubtitleSettings
from earmark.subtitles import check_cues, make_subtitles
from earmark.transcript import Transcript, join_words
from earmark.words.repair import spread

FERRY = "When the ferry finally reached the harbour, the passengers who had slept on deck were the first to go ashore."
BATTERY = "我们下午三点开始测试。iPhone 15的电池续航提高了3.5小时，你觉得够吗？"


def texts(transcript, **options):
    return [
        [join_words(line) for line in cue.lines]
        for cue in make_subtitles(transcript, SubtitleSettings.of(options)).cues
    ]


def lines(transcript, **options):
    return [line for cue in texts(transcript, **options) for line in cue]


def test_a_long_sentence_breaks_at_its_comma():
    assert texts(transcript_of(FERRY, step=0.36)) == [
        ["When the ferry finally", "reached the harbour,"],
        ["the passengers who had slept on deck", "were the first to go ashore."],
    ]


@pytest.mark.parametrize("width", [24, 28, 32, 37, 42, 50])
@pytest.mark.parametrize("count", [1, 2, 3])
def test_no_line_dangles_and_no_word_is_orphaned(width, count):
    cues = texts(transcript_of(FERRY, step=0.36), max_line_width=width, max_line_count=count)
    assert " ".join(line for cue in cues for line in cue) == FERRY
    for cue in cues:
        assert len(cue) <= count and len(" ".join(cue).split()) > 1
        assert all(len(line) <= width and line.split()[-1] not in ("the", "on", "to") for line in cue)


def test_one_line_is_used_if_the_text_fits():
    assert texts(transcript_of("The bridge, they said, will close in May.", step=0.4)) == [
        ["The bridge, they said, will close in May."]
    ]


def test_a_sentence_has_a_cue_to_itself():
    assert texts(transcript_of("The bridge is shut. A ferry will run.", step=0.4)) == [
        ["The bridge is shut."],
        ["A ferry will run."],
    ]


def test_a_quoted_cry_ends_no_sentence():
    assert texts(transcript_of('"Stop the boat!" she cried.', step=0.5)) == [['"Stop the boat!" she cried.']]


@pytest.mark.parametrize(("sign", "after"), [("pause", 5), ("pause", 6), ("boundary", 5)])
def test_a_pause_or_the_punctuator_moves_the_break(sign, after):
    plain = transcript_of("We bought milk bread eggs rice beans fruit soap tea jam.", step=0.35)
    words = list(plain.words)
    if sign == "pause":
        words[after + 1 :] = [w._replace(start=w.start + 0.5, end=w.end + 0.5) for w in words[after + 1 :]]
    else:
        words[after] = words[after]._replace(boundary=0.5)
    assert lines(plain.with_words(words))[0] == join_words(words[: after + 1]) != lines(plain)[0]


@pytest.mark.parametrize("width", range(24, 44, 3))
def test_no_line_ends_at_an_abbreviation(width):
    text = "Last year our old friend Dr. Vale moved to the U.S. in May with Mrs. Vale and their dog."
    assert not [line for line in lines(transcript_of(text), max_line_width=width)[:-1] if line.endswith(".")]


@pytest.mark.parametrize("width", range(24, 44, 3))
def test_portuguese_keeps_its_phrases(width):
    text = "Ontem a Sra. Lima percorreu mais de 6 km pela estrada nacional e não se queixou do frio da manhã."
    ends = {line.split()[-1] for line in lines(transcript_of(text, "pt-PT"), max_line_width=width)}
    assert not ends & {"a", "Sra.", "de", "6", "pela", "e", "não", "se", "do", "da"}


def test_an_unknown_language_breaks_at_its_marks():
    text = "Als die Fähre endlich den Hafen erreichte, gingen alle Fahrgäste sofort an Land."
    assert lines(transcript_of(text, "de"))[0] == "Als die Fähre endlich den Hafen erreichte,"


def test_a_token_longer_than_a_line_stands_whole_and_is_reported(caplog):
    address = "example.org/" + "a" * 50
    transcript = transcript_of(f"Read all about it at {address} before the end of the week.")
    assert address in lines(transcript)
    assert [fault.rule for fault in check_cues(make_subtitles(transcript, SubtitleSettings()).cues, "en")] == ["width"]
    assert "62 characters, over 42" in caplog.text


def test_words_joined_by_a_dash_stay_on_one_line():
    text = "The plan that they brought was simple—nobody in the room believed it."
    assert " ".join(lines(transcript_of(text))) == text


def test_an_accent_stored_apart_adds_no_width():
    assert len(lines(transcript_of("Na\u0303o ha\u0301 pa\u0303o nem cafe\u0301.", "pt"), max_line_width=20)) == 1


def test_words_a_line():
    assert max(len(line.split()) for line in lines(transcript_of(FERRY), max_words_per_line=3)) == 3


def test_chinese_takes_spaces_for_commas_and_stops():
    assert texts(transcript_of(BATTERY, "zh")) == [
        ["我们下午三点开始测试"],
        ["iPhone 15的电池续航", "提高了3.5小时 你觉得够吗？"],
    ]


def test_chinese_keeps_its_marks_for_the_bbc():
    assert "".join(lines(transcript_of(BATTERY, "zh"), style="bbc")) == BATTERY


@pytest.mark.parametrize("width", range(9, 17))
@pytest.mark.parametrize(
    ("text", "whole"),
    [
        (BATTERY, ["开始", "电池", "iPhone 15", "3.5小时", "提高了"]),
        (
            "臺灣的計劃會在明年春天開始影響我們每個人的生活與經濟發展。",
            ["臺灣的", "計劃", "開始", "影響", "經濟", "發展"],
        ),
    ],
)
def test_chinese_words_stay_whole_in_either_script(text, whole, width):
    found = lines(transcript_of(text, "zh"), max_line_width=width)
    assert max(map(len, found)) <= width
    assert [word for word in whole if word not in "\n".join(found)] == []


def test_a_timed_chinese_phrase_is_cut_like_its_characters():
    spelt = transcript_of("今天早上天气很好所以我们决定一起去海边看看那座新修的大桥。", "zh", step=0.2)
    phrase = spelt.words[0]._replace(text=spelt.text[:-1], mark="。", end=spelt.words[-1].end)
    assert texts(Transcript((phrase,), language="zh")) == texts(spelt)


def test_chinese_lists_digits_and_pauses():
    assert lines(transcript_of("苹果、香蕉、葡萄、西瓜都有１２个!", "zh"), max_line_width=9) == [
        "苹果、香蕉、葡萄",
        "西瓜都有12个！",
    ]
    assert lines(timed([("我想", 0, 0.5), ("算了吧。", 2.7, 3.5)], "zh"))[0].startswith("我想…")


QUICK = [("Ready?", 0.0, 0.3, "A"), ("Yes.", 0.4, 0.7, "B")]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [["-Ready?", "-Yes."]]),
        ({"style": "bbc"}, [["Ready?", "Yes."]]),
        ({"style": "bbc", "colours": False}, [["– Ready?", "– Yes."]]),
        ({"max_speakers": 1}, [["Ready?"], ["Yes."]]),
        ({"max_line_count": 1}, [["Ready?"], ["Yes."]]),
    ],
)
def test_two_speakers_in_a_cue(options, expected):
    assert texts(timed(QUICK), **options) == expected


def test_speakers_with_time_enough_have_a_cue_each():
    assert texts(timed([("Ready?", 0, 1, "A"), ("Yes.", 1.2, 2, "B")])) == [["Ready?"], ["Yes."]]


def test_the_dashes_of_the_input_mark_turns():
    transcript = transcript_of("- Ready? - Yes.", step=0.3)
    assert texts(transcript) == [["-Ready?", "-Yes."]]
    assert texts(transcript, style="bbc") == [["– Ready?", "– Yes."]]


def test_a_long_text_is_cut_as_its_sentences_are_alone():
    assert texts(transcript_of(" ".join([FERRY] * 200), step=0.36)) == texts(transcript_of(FERRY, step=0.36)) * 200


@pytest.mark.parametrize("language", ["en", "zh"])
def test_each_language_of_a_recording_keeps_its_own_limits(language):
    texts = {"en": "The harbour bridge will close in March.", "zh": "我们明天下午三点开始测试新的电池，然后写报告。"}
    words = [
        word._replace(language=None if code == language else code)
        for start, code in ((0, "en"), (5.1, "zh"))
        for word in spread(split_words(texts[code]), start, start + 5)
    ]
    subtitles = make_subtitles(Transcript(tuple(words), language=language).with_sentences(), SubtitleSettings())
    english, *chinese = [join_words(line) for cue in subtitles.cues for line in cue.lines]
    assert (english, subtitles.faults) == (texts["en"], ())
    assert len(chinese) > 1 and max(map(len, chinese)) <= 16 and "。" not in "".join(chinese)
