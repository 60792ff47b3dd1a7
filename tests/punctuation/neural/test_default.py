"""The shipped neural model on the faults that users report most."""

import re

import pytest
from factories import earmark_command, transcript_of

import earmark
from earmark.transcript import join_words


def punctuated(text):
    return earmark.punctuate(earmark.from_text(text))


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        (
            "We left at dawn, tired The road was empty Nobody spoke",
            "We left at dawn, tired. The road was empty. Nobody spoke.",
        ),
        (
            "she bought an iphone before nato met in lisbon",
            "She bought an iPhone before NATO met in Lisbon.",
        ),
    ],
)
def test_exact_results(given, wanted):
    assert punctuated(given).text == wanted


@pytest.mark.parametrize(
    "question", ["how are you", "where did they put the keys", "onde fica a estação", "你吃饭了吗"]
)
def test_a_question_at_the_very_end_is_one(question):
    assert punctuated(question).segments[-1].question


PORTUGUESE = "bom dia a reunião em coimbra foi adiada quem avisa a equipa"


def test_portuguese_keeps_its_words():
    assert punctuated(PORTUGUESE).text.startswith("Bom dia. A reunião em Coimbra foi adiada. Quem avisa a equipa")


@pytest.mark.xfail(strict=True, reason="the model ends it with a stop")
def test_a_portuguese_question_is_found():
    assert punctuated(PORTUGUESE).text.endswith("Quem avisa a equipa?")


def test_a_list_has_its_commas_in_every_language():
    assert "pão, leite, ovos e" in punctuated("fomos ao mercado e comprámos pão leite ovos e manteiga").text
    assert "中国、美国、日本" in punctuated("来自中国美国日本和韩国的代表出席了会议").text


def test_portuguese_numbers_and_abbreviations_come_out_whole():
    given = "a Sra. Lima pagou 3,5 milhões na 2.ª fase e disse-lhe isso"
    assert punctuated(given).text.replace(", ", " ") == "A" + given[1:] + "."


def test_numbers_addresses_and_abbreviations_come_out_whole():
    given = (
        "Dr. Vale moved to the U.S. in May version 3.5 costs $1,200.50 see example.org/a?b=1 or write to "
        "help@example.org by 10:30 the C++ build is well-tested the total was 64."
    )
    result = punctuated(given)
    assert [token.lower().rstrip(".,") for token in result.text.split()] == [
        t.rstrip(".") for t in given.lower().split()
    ]
    assert ".." not in result.text and " example.org/a?b=1" in result.text and " help@example.org" in result.text
    ends = [result.words[segment.stop - 1].text for segment in result.segments]
    assert len(ends) >= 3 and not {"Dr.", "U.S."} & set(ends)


def test_chinese_is_the_same_however_it_is_spaced():
    spaced = "我们 下午 三点 开始 测试 iPhone 15 的 电池 续航 提高 了 3.5 小时 你 觉得 够 吗"
    text = punctuated(spaced).text
    assert all(part in text for part in ("开始", "电池", "iPhone 15", "3.5小时")) and text.endswith("你觉得够吗？")
    assert text.count(" ") == 1 and not re.search(r"[,?]|\.(?!5)", text)
    assert punctuated(re.sub("([\u4e00-\u9fff])", r" \1 ", spaced)).text == text


def test_no_mark_parts_a_sign_from_what_it_follows():
    assert "女儿%" in punctuated("他在外面有了情人且生了一个女儿%崔泰源拒绝所以现在还在法庭上争论").text


def test_traditional_stays_traditional():
    assert re.sub("[，。？]", "", punctuated("我們下午開會你覺得這樣夠嗎").text) == "我們下午開會你覺得這樣夠嗎"


def test_cues_and_their_times_are_kept(tmp_path):
    given = "1\n00:00:01,000 --> 00:00:02,500\nthe train to leeds\n\n2\n00:00:02,600 --> 00:00:04,000\nleaves at noon\n"
    done = earmark_command("punctuate", "-", "-f", "srt", stdin=given)
    assert done.stdout.strip() == given.strip().replace("the train to leeds", "The train to Leeds") + "."


def test_a_turn_snaps_to_the_pause_and_the_speaker_can_be_renamed(tmp_path):
    rows = [
        (0, 3, "did"),
        (3, 2, "you"),
        (5, 3, "lock"),
        (8, 1, "the"),
        (9, 4, "gate"),
        (19, 3, "yes"),
        (22, 1, "i"),
        (23, 3, "did"),
    ]
    (tmp_path / "m.ctm").write_text("".join(f"m 1 {start / 10} {length / 10} {word}\n" for start, length, word in rows))
    (tmp_path / "m.rttm").write_text(
        "SPEAKER m 1 0.00 1.00 <NA> <NA> A <NA> <NA>\nSPEAKER m 1 1.00 1.60 <NA> <NA> B <NA> <NA>\n"
    )
    result = earmark.punctuate(tmp_path / "m.ctm", rttm=tmp_path / "m.rttm", rename=["A=Ann"])
    turns = [(result.words[segment.first].speaker, join_words(result.words_of(segment))) for segment in result.segments]
    assert turns == [("Ann", "Did you lock the gate?"), ("B", "Yes, I did.")]


def test_a_long_input_with_nonsense_in_it_comes_back_whole():
    lines = [f"the valve on line {number} was checked before the shift ended" for number in range(290)]
    lines[150:150] = ["zqx" * 400, *("".join(chr(97 + (n * k) % 26) for k in range(25)) for n in range(20))]
    given = transcript_of(" ".join(lines))
    result = earmark.punctuate(given)
    assert [word.text.lower() for word in result.words] == [word.text for word in given.words]
    assert len(result.segments) > 100
