import wave
from random import Random

import pytest
from formats.reading_aids import read

from earmark.errors import InputError
from earmark.formats import is_media, is_subtitles, load_transcript, read_turns
from earmark.formats.sources import LARGEST

CUE = "1\n00:00:01,000 --> 00:00:02,000\nhi\n\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        pytest.param(Random(0).randbytes(999), "is binary", id="noise"),
        (b"%PDF-1.4\n\x00\x01", "application/pdf"),
        ('{"colour": "red"}', "unknown layout; earmark reads those of earmark, whisper.cpp, AWS"),
        ("[1, 2, 3]", "unknown layout"),
        ('{"segments": [{"text": "hi', "cut short at line 1"),
        ('{"segments": [{"text" "hi"}]}', "not valid JSON"),
        ('{"segments": [{"text": "hi", "start": "soon"}]}', "'soon' is not a time"),
        ('{"segments": [{"text": "hi", "start": 1e99}]}', "10,000 hours"),
        ('{"segments": [{"start": 1}]}', "lacks 'text'"),
        ('{"segments": [{"text": "\\ud83d"}]}', "broken characters"),
        ('{"earmark": 2, "segments": []}', "upgrade earmark"),
        ('{"earmark": 1, "sentences": []}', "is a summary"),
        pytest.param("[" * 100_000, "nested", id="deep JSON"),
        pytest.param("<tt>" * 100_000, "nested over 100", id="deep XML"),
        ('<!DOCTYPE tt [<!ENTITY a "b">]><tt><body><p>&a;</p></body></tt>', "entities"),
        ("<tt><body><p>hi", "cut short"),
        ("<!DOCTYPE html><html><p>Not found", "web page"),
        ('<?xml version="1.0"?><rss/>', "<rss>, not TTML"),
        (CUE + "2\n00:00:03,000 --> 00:0", "cut short"),
        (CUE + "2\n00:00:0", "cut short"),
        ("1\n00:00:01,0", "line 2"),
        (CUE + CUE.replace("02,000", "xx") + CUE, "line 6"),
        ("f 1 0.0 0.5 a\nf 1 0.5 0.5 b\nf 1 1.0", "too few fields at line 3"),
        ("f 1 0.0 0.5 a\nf 1 0.5 0.5 b\nf 1 x 0.5 c", "bad time at line 3"),
        ("f 1 0.0 0.5 a\nf 1 0.5 0.5 b\nf 1 1.0 0.5 new york", "more than one word at line 3"),
        ('File type = "ooTextFile"\n"TextGrid"\n0 1 <exists> 1 "IntervalTier" "words" 0 1 2 0 1 "a"', "cut short"),
        ("[Script Info]\n[Events]\nDialogue: 0,0:00:01.00", "cut short"),
        ("start,end,text\n1,2,well, yes\n", "columns at line 2"),
    ],
)
def test_one_line_names_the_file_and_the_cause(content, cause):
    with pytest.raises(InputError) as raised:
        read(content)
    message = str(raised.value)
    assert message.startswith("talk.dat ")
    assert cause in message
    assert "\n" not in message


def test_missing_and_oversized_files(tmp_path):
    with pytest.raises(InputError, match=r"cannot read .*gone"):
        load_transcript(tmp_path / "gone")
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(LARGEST + 1)
    with pytest.raises(InputError, match="over 512 MB"):
        load_transcript(tmp_path / "huge")


def test_media_is_told_by_content(tmp_path):
    with wave.open(str(tmp_path / "a.txt"), "wb") as sound:
        sound.setparams((1, 2, 16000, 0, "NONE", ""))
        sound.writeframes(bytes(32000))
    assert is_media(tmp_path / "a.txt")
    for content in (b"", CUE.encode(), CUE.encode("utf-16"), CUE.encode("utf-16-le"), b"PK\x03\x04" + bytes(99)):
        (tmp_path / "a.wav").write_bytes(content)
        assert not is_media(tmp_path / "a.wav")
        assert is_subtitles(tmp_path / "a.wav") == (b">" in content)
    assert not is_subtitles(tmp_path / "a.txt")


PORTUGUESE = "A ação começa já, e não há informação sobre a reunião de amanhã.\n"
CHINESE = "我们下午三点开始测试，你觉得够吗？\n"


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_any_usual_encoding(encoding, ending):
    cue = CUE.replace("hi", "<i>A ação começa já.</i>").replace("\n", ending)
    assert read(cue.encode(encoding)).text == "A ação começa já."


def test_chinese_with_a_byte_missing_is_refused_with_its_place():
    with pytest.raises(InputError, match="damaged character at line 3"):
        read((CHINESE * 2).encode() + CHINESE.encode()[1:] + CHINESE.encode())


def test_a_guessed_encoding_gets_a_notice(caplog):
    read(b"Boa tarde.\n" + PORTUGUESE.encode("cp1252"))
    assert "talk.dat is not UTF-8 at line 2, so all of it is read as Windows-1252" in caplog.text


@pytest.mark.parametrize("text", [PORTUGUESE, CHINESE, "Um café.\n", "She said “no”.\n", "Это не так.\n"])
@pytest.mark.parametrize("line", [1, 2])
def test_one_stray_byte_is_refused_with_its_place(text, line):
    lines = [text.encode()]
    lines.insert(line - 1, b"it\x92s\n")
    with pytest.raises(InputError, match=f"damaged character at line {line}"):
        read(b"".join(lines))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (PORTUGUESE, "cp1252"),
        ("It’s shut, and nobody has the key.", "cp1252"),
        (CHINESE, "gbk"),
        ("我們下午三點開始測試，你覺得夠嗎？", "big5"),
        ("Мост закроют на ремонт в марте этого года.", "cp1251"),
    ],
)
def test_an_old_encoding_is_not_taken_for_damage(text, encoding):
    assert read(text.encode(encoding)).text == text.strip()


@pytest.mark.parametrize(
    "make",
    [
        lambda n: "a" + "." * n + ", b",
        lambda n: "a " + "「" * n + "。",
        lambda n: "a" + " ." * n,
        lambda n: CUE.replace("hi", "a" + "!" * n),
        lambda n: {"words": ["a", *"." * n]},
        lambda n: {"earmark": 1, "segments": [{"words": [{"word": "a" + "." * n + ","}]}]},
    ],
)
def test_a_long_run_of_signs_is_refused(make):
    assert read(make(100)).words[0].text == "a"
    with pytest.raises(InputError, match="over 300 signs in a row"):
        read(make(100_000))


def test_a_cue_that_ends_before_it_starts_gets_a_notice(caplog):
    (word,) = read("1\n00:00:07,000 --> 00:00:06,000\nBackwards.\n").words
    assert word.start == 7 < word.end
    assert "end before they start get another end: 1, from 00:00:07.000" in caplog.text


def test_turns_from_an_empty_file_get_a_notice(tmp_path, caplog):
    (tmp_path / "none.rttm").touch()
    assert read_turns(tmp_path / "none.rttm") == []
    assert "none.rttm holds no speaker's turn" in caplog.text
