import pytest
from factories import timed
from formats.reading_aids import read, times, turns_of

from earmark.errors import InputError, OptionError
from earmark.formats import cue_header, read_cues, render_cue, render_cues, render_transcript
from earmark.transcript import Cue, join_words

ROLLING = """\
WEBVTT
Kind: captions
Language: en

00:00:01.000 --> 00:00:02.990 align:start position:0%
␠
row<00:00:01.500><c> the</c><00:00:02.000><c> boat</c>

00:00:02.990 --> 00:00:03.000 align:start position:0%
row the boat
␠

00:00:03.000 --> 00:00:04.990 align:start position:0%
row the boat
row<00:00:03.500><c> the</c><00:00:04.000><c> boat</c>

00:00:04.990 --> 00:00:05.000 align:start position:0%
row the boat
␠

00:00:05.000 --> 00:00:06.000 align:start position:0%
row the boat
gently
"""
SRT = "1\n00:00:01,000 --> 00:00:03,000\nIt was\n42\n\n2\n00:00:04,000 --> 00:00:05,000\n7\n"
TTML = '<tt xmlns="http://www.w3.org/ns/ttml" xmlns:p="p" p:frameRate="25" p:tickRate="100"><body>{}</body></tt>'


def srt_of(*texts):
    return "\n".join(f"{i}\n00:00:0{i},000 --> 00:00:0{i},900\n{text}\n" for i, text in enumerate(texts, 1))


@pytest.mark.parametrize("space", [" ", ""])
def test_rolling_captions_give_each_word_once(space):
    transcript = read(ROLLING.replace("␠", space))
    assert transcript.text == "row the boat row the boat gently"
    assert [word.start for word in transcript.words] == [1, 1.5, 2, 3, 3.5, 4, 5]
    assert transcript.language == "en"


def test_scrolling_lines_are_dropped_and_real_repeats_kept():
    assert read(srt_of("one", "one\ntwo", "two\nthree", "three\nfour")).text == "one two three four"
    assert read(srt_of("Go!", "Go!", "Go!", "Stop.")).text == "Go! Go! Go! Stop."


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding, line_end):
    content = "1\n00:00:01,000 --> 00:00:03,000\n<i>A ação começa já.</i>\n".replace("\n", line_end)
    transcript = read(content.encode(encoding))
    assert (transcript.text, transcript.words[0].start, transcript.words[-1].end) == ("A ação começa já.", 1, 3)


@pytest.mark.parametrize(
    "changed",
    [
        SRT,
        SRT.replace("\n\n", "\n"),
        SRT.replace("\n", "\r\r\n"),
        SRT.replace("\n", " \n"),
        SRT.replace(",", "."),
        SRT.replace(" --> ", "->"),
        SRT.replace("It was", "{\\an8}It\n\n<font color='red'>was</font>"),
        "My film\n\n" + SRT,
        SRT.replace("1\n", "", 1).replace("\n2\n", "\n"),
    ],
)
def test_srt_as_people_leave_it(changed):
    assert turns_of(read(changed)) == [(None, "It was 42"), (None, "7")]


def test_teams():
    transcript = read("WEBVTT\n\nab-12/3-0\n0:1:4.140 --> 0:1:5.70\n<v Lima, Ana>Hello</v>\n")
    assert (times(transcript), transcript.speakers) == ([("Hello", 64.14, 65.07)], ["Lima, Ana"])
    assert turns_of(read("0:0:0.0 --> 0:0:1.250\nAna\nHello\n0:0:2.90 --> 0:0:4.480\nRui\nHi\n")) == [
        ("Ana", "Hello"),
        ("Rui", "Hi"),
    ]


def test_names_in_most_cues_are_speakers_and_in_a_few_are_text():
    assert turns_of(read(srt_of("Ana Lima: Hi", "iPad (2): Note: no", "Ana Lima: Oh", "Ana Lima: Yes")))[:2] == [
        ("Ana Lima", "Hi"),
        ("iPad (2)", "Note: no"),
    ]
    assert turns_of(read(srt_of("[SPEAKER_00]: Hi"))) == [("SPEAKER_00", "Hi")]
    assert read(srt_of("MAN: Hi", "Who is it?", "Me")).text == "MAN: Hi Who is it? Me"


def test_webvtt_notes_names_and_voices():
    content = (
        "WEBVTT\n\nSTYLE\n::cue { color: red }\n\nfirst\n00:01.000 --> 00:02.000 line:0\n<v.loud A>Hi <v B>R&amp;D"
        "\n\nNOTE a remark\non two lines\n\nsecond\n00:03.000 --> 00:04.000\n<ruby>漢<rt>kan</rt></ruby> a?b&copy=1\n"
    )
    transcript = read(content)
    assert transcript.text == "Hi R&D 漢 a?b&copy=1"
    assert [word.speaker for word in transcript.words] == ["A", "B", None, None]


def test_ass():
    content = (
        "[Script Info]\n[Events]\nFormat: Marked, Start, End, Name, Text\n"
        "Dialogue: 0,0:00:03.00,0:00:04.00,,{\\p1}m 0 0 l 9 9{\\p0}la{\\i1}te\n"
        "Comment: 0,0:00:00.00,0:00:01.00,,never shown\n"
        + "Dialogue: 0,0:00:01.00,0:00:02.00,Ana,{\\pos(1,2)}Well,\\Nyes\\hthen\n"
        * 2
    )
    assert turns_of(read(content)) == [("Ana", "Well, yes then"), (None, "late")]


@pytest.mark.parametrize(
    "body",
    [
        '<div><p begin="00:00:11:05" end="1250t">a<metadata>no</metadata></p></div>',
        '<div begin="10s"><p begin="1200ms" dur="1.3s">\n <span>a</span> </p></div>',
        '<div><p begin="11.2s" end="12.5s"><span begin="11.2s" end="12.5s">a</span></p></div>',
        '<div timeContainer="seq"><p dur="280f"/><p dur="1.3s">a</p></div>',
    ],
)
def test_ttml_times(body):
    assert times(read(TTML.format(body))) == [("a", 11.2, 12.5)]


def test_cues_keep_their_lines(tmp_path):
    (tmp_path / "a").write_text(srt_of("- <i>Who is\nit?</i>\nANA: Me."))
    (cue,) = read_cues(tmp_path / "a")
    assert (cue.start, cue.end, list(map(join_words, cue.lines))) == (1, 1.9, ["- Who is", "it?", "ANA: Me."])
    (tmp_path / "a").write_text("just text")
    with pytest.raises(InputError, match="not a subtitle file"):
        read_cues(tmp_path / "a")


def test_segments_become_cues_with_their_times():
    segments = [
        {"start": 1, "end": 1.9, "text": "When the ferry reached the harbour, they all went ashore."},
        {"start": 2, "end": 2.9, "text": "- Who? - Me."},
    ]
    expected = srt_of("When the ferry reached the\nharbour, they all went ashore.", "- Who?\n- Me.")
    assert render_transcript(read({"segments": segments}), "srt") == expected + "\n"


WORDS = timed([("Hi", 0.9, 1.2, "A"), ("you", 1.5, 2, "A"), ("Yes", 2, 2.5, "B")]).words
CUE = Cue(1, 3, (WORDS[:2], WORDS[2:]))


@pytest.mark.parametrize(
    ("format", "options", "expected"),
    [
        ("srt", {}, "1\n00:00:01,000 --> 00:00:03,000\nHi you\nYes\n\n"),
        ("vtt", {}, "WEBVTT\n\n00:00:01.000 --> 00:00:03.000\n<v A>Hi you</v>\n<v B>Yes</v>\n\n"),
        ("srt", {"colours": True}, '\nHi you\n<font color="#FFFF00">Yes</font>\n'),
        ("vtt", {"colours": True}, "<v A>Hi you</v>\n<v B><c.yellow>Yes</c></v>"),
        ("ass", {"colours": True}, ",Hi you\\N{\\c&H00FFFF&}Yes\n"),
        ("ttml", {"colours": True}, 'xml:id="text2" tts:color="#FFFF00"'),
        ("vtt", {"highlight": True}, "<v A><c>Hi</c> <00:00:01.500><c>you</c></v>\n<v B><00:00:02.000><c>Yes</c>"),
        ("ass", {"highlight": True}, ",{\\k20}Hi {\\k30}{\\k50}you\\N{\\k50}Yes\n"),
    ],
)
def test_looks(format, options, expected):
    assert expected in render_cues([CUE], format, **options)


@pytest.mark.parametrize("format", ["srt", "vtt"])
def test_a_stream_is_the_same_as_a_file(format):
    assert cue_header(format) + render_cue(CUE, 1, format) + render_cue(CUE, 2, format) == render_cues(
        [CUE] * 2, format
    )
    with pytest.raises(OptionError, match="srt, vtt"):
        cue_header("ttml")
