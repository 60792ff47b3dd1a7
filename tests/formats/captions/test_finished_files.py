"""Someone's finished subtitles come through unharmed."""

from random import Random

import pysubs2
import pytest
from formats.reading_aids import read, times
from hypothesis import given, settings
from hypothesis import strategies as st
from subtitles.examples import FINISHED, srt

from earmark.errors import InputError
from earmark.formats import convert_subtitles, encode_transcript, render_cues, render_transcript, segment_cues
from earmark.formats.captions.display import Look, pieces, place_in
from earmark.formats.readers import parse_lines
from earmark.transcript import Face, Place, join_words

ASS = """\
[Script Info]
ScriptType: v4.00+
PlayResX: 1280
PlayResY: 720

[V4+ Styles]
Format: Name, Fontname, Fontsize, Bold, Italic, Alignment
Style: Main,Gill Sans,44,0,0,2
Style: Thought,Gill Sans,44,0,-1,8

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Comment: 0,0:00:03.50,0:00:04.00,Main,,0,0,0,,check this
Dialogue: 1,0:00:03.00,0:00:15.00,Main,,0,0,0,,{\\an7\\pos(320,180)\\fad(200,0)}HARBOUR OFFICE
Dialogue: 0,0:00:03.50,0:00:05.00,Main,Ana,0,0,20,,Is {\\i1}anyone{\\i0} in?
Dialogue: 0,0:00:06.00,0:00:08.00,Thought,Rui,0,0,0,,Not again.

[Fonts]
fontname: a.ttf
"""


def appearance(transcript):
    """Each cue's times, place, and lines of (text, face)."""
    return [
        (cue.start, cue.end, place_in(cue), [[(p.text, p.face) for p in pieces(line, Look())] for line in cue.lines])
        for cue in segment_cues(transcript)
    ]


def through(transcript, format):
    return read(encode_transcript(transcript, format))


@pytest.mark.parametrize("via", ["srt", "json", "vtt", "ass", "ttml", "imsc", "ebu-tt-d"])
def test_lines_italics_and_positions_survive_each_format(via):
    assert render_transcript(through(read(FINISHED), via), "srt") == FINISHED


def test_another_program_sees_the_lines_italics_and_position():
    events = pysubs2.SSAFile.from_string(render_transcript(read(FINISHED), "ass"))
    assert [event.text for event in events[1:4]] == [
        "- Where were you?\\N- At the docks.",
        "{\\an8}[phone ringing]",
        "{\\i1}Hello?",
    ]
    assert "00:00:08.000 line:0\n[phone ringing]" in render_transcript(read(FINISHED), "vtt")


@pytest.mark.parametrize(
    "text",
    [
        '<font color="#00ff00" face="Arial"><b>[music]</b></font>',
        "<i>Over two\nlines</i>",
        "<i>x</i>^3 is <u>not</u> R&amp;D",
        "Remember: lock the gate.",
        "...and then -\n- what ?",
        ">> Did you see it?\n>> No.",
        "A line that is a good deal longer than any broadcaster would allow.",
    ],
)
@pytest.mark.parametrize("via", ["srt", "json"])
def test_a_cue_comes_back_as_it_was_spelt(text, via):
    content = srt((1, 3, text), (4, 5, "Question: who has the key?"), (6, 7, "I do."))
    assert render_transcript(through(read(content), via), "srt") == content


def test_names_in_the_text_stay_there_and_can_be_changed():
    content = srt((1, 2, "ANA: Hi.\nRUI: Hello."), (3, 4, "ANA:\nWell?"), (5, 6, "RUI: No."), (7, 8, "ANA: Oh."))
    transcript = read(content)
    assert transcript.speakers == ["ANA", "RUI"]
    assert render_transcript(transcript, "srt") == content
    assert render_transcript(transcript.with_names({"RUI": "Eva"}), "srt") == content.replace("RUI", "Eva")


@pytest.mark.parametrize("via", ["ass", "json"])
def test_ass_keeps_its_styles_effects_and_comments(via):
    assert render_transcript(through(read(ASS), via), "ass") == ASS


def test_a_changed_word_keeps_its_style_and_its_cues_effects():
    transcript = read(ASS)
    changed = transcript.with_words(word._replace(text=word.text.swapcase()) for word in transcript.words)
    written = render_transcript(changed, "ass")
    assert ",,{\\an7\\pos(320,180)\\fad(200,0)}harbour office\n" in written
    assert "Main,Ana,0,0,20,,iS {\\i1}ANYONE {\\i0}IN?\n" in written
    assert "Thought,Rui,0,0,0,,nOT AGAIN.\n" in written


def test_a_sign_is_not_dialogue():
    transcript = read(ASS)
    assert [word.text for word in transcript.words if word.tag == "sign"] == ["HARBOUR", "OFFICE"]
    assert [segment.start for segment in transcript.segments] == [3, 3.5, 6]
    assert transcript.words[2].start == 3.5


@pytest.mark.parametrize("format", ["vtt", "ttml"])
def test_an_exact_position_and_a_styles_italics_reach_other_formats(format):
    sign, _, thought = appearance(through(read(ASS), format))
    assert sign[2] == Place(7, 0.25, 0.25)
    assert thought[2:] == (Place(8), [[("Not again.", Face(italic=True))]])


def test_what_a_format_cannot_hold_gets_a_notice(caplog):
    render_transcript(read(FINISHED), "vtt")
    render_transcript(read(ASS), "ass")
    assert caplog.text == ""
    assert "{\\an7}HARBOUR OFFICE" in render_transcript(read(ASS), "srt")
    assert "fonts" in caplog.text and "exact positions" in caplog.text


def test_webvtt_keeps_its_styles_and_settings():
    content = (
        "WEBVTT\n\nSTYLE\n::cue(.loud) { font-size: 120% }\n\n"
        "00:00:01.000 --> 00:00:02.000 line:10% size:40% align:start\n<v Ana><c.loud>Hey</c>\n\n"
    )
    assert render_transcript(read(content), "vtt") == content
    assert "<v Eva>Hey</v>" in render_transcript(read(content).with_names({"Ana": "Eva"}), "vtt")


def test_ttml_styles_are_inherited():
    content = """<tt xmlns="http://www.w3.org/ns/ttml" xmlns:s="s" s:extent="1000px 500px"><head>
      <style xml:id="a" style="b" s:fontStyle="italic"/><style xml:id="b" style="a" s:color="yellow"/>
      <region xml:id="r" s:origin="100px 25px" s:extent="800px 100px"/></head>
      <body region="r"><div style="a">
      <p begin="1s" end="2s">So <span s:fontStyle="normal">far</span></p></div></body></tt>"""
    lines = [[("So", Face(italic=True, colour="FFFF00")), ("far", Face(colour="FFFF00"))]]
    assert appearance(read(content)) == [(1, 2, Place(8), lines)]


def test_pairs_in_one_script_are_told_by_their_languages():
    pair = "The ferry is late and we will have to wait for it.\nO barco não chegou e nós vamos ter de esperar por ele."
    cues = [(3 * at, 3 * at + 2, pair.replace(" ", f" {at} ", 1)) for at in range(8)]
    assert all(word.layout.setting.paired for word in read(srt(*cues)).words)
    named = srt((1, 2, "我们测试了\niPhone 15"), (3, 4, "很好"), (5, 6, "再见"))
    assert not any(word.layout.setting.paired for word in read(named).words)


def test_cues_are_placed_by_their_times():
    transcript = read(srt((3000, 3003, "Subtitles by the night desk"), (1, 2, "First."), (3, 4, "Second.")))
    assert [
        (cue.start, join_words(cue.lines[0])) for cue in segment_cues(read(render_transcript(transcript, "vtt")))
    ] == [
        (1, "First."),
        (3, "Second."),
        (3000, "Subtitles by the night desk"),
    ]


def test_one_brief_repeat_does_not_make_a_file_roll():
    content = srt((1, 2, "Well,"), (2, 2.04, "Well,"), *((at, at + 1, f"Line {at}.") for at in range(3, 9)))
    assert render_transcript(read(content), "srt") == content


def test_a_negative_start_is_the_beginning():
    assert times(read("1\n-00:00:01,000 --> 00:00:02,000\nHi\n")) == [("Hi", 0, 2)]


@pytest.mark.parametrize(("first", "second", "count"), [("0,Ana", "0,Rui", 2), ("0,", "0,", 2), ("0,", "1,", 1)])
def test_two_people_may_say_the_same_at_once(first, second, count):
    events = "".join(f"Dialogue: {who},0:00:01.00,0:00:02.00,Yes.\n" for who in (first, second))
    assert len(read(f"[Events]\nFormat: Layer, Name, Start, End, Text\n{events}").words) == count


@pytest.mark.parametrize(
    ("parameters", "begin", "seconds"),
    [
        ('timeBase="smpte" frameRate="24" frameRateMultiplier="1000 1001"', "01:00:00:00", 3603.6),
        ('timeBase="media" frameRate="24" frameRateMultiplier="1000 1001"', "01:00:00:00", 3600),
        (
            'timeBase="smpte" frameRate="30" frameRateMultiplier="1000 1001" dropMode="dropNTSC"',
            "01:00:00:00",
            3599.996,
        ),
        ('timeBase="smpte" frameRate="25"', "00:00:01:05", 1.2),
    ],
)
def test_ttml_timecodes(parameters, begin, seconds):
    assert read(f'<tt {parameters}><body><p begin="{begin}" dur="1s">a</p></body></tt>').words[0].start == seconds


@pytest.mark.parametrize(
    ("stated", "tag"), [("Portuguese", "pt"), ("pt_BR", "pt-BR"), ("spanish", "es"), ("jpn", "ja")]
)
def test_xml_lang_is_a_tag(stated, tag):
    transcript = read({"language": stated, "segments": [{"start": 0, "end": 1, "text": "Sim"}]})
    assert f'xml:lang="{tag}"' in render_transcript(transcript, "ttml")


@pytest.mark.parametrize("line", ["9:00 -> 17:00 is the day shift", "9:00 -> 17:00", "9:00:00 --> 17:00:00 is the day"])
def test_times_of_day_are_prose(line):
    prose = read(f"We talked about many things.\n{line}\nand the night is later")
    assert not prose.timed and line in prose.text


def test_times_of_day_in_a_cue_are_its_text():
    assert read(srt((1, 3, "Shifts\n9:00 -> 17:00"))).text == "Shifts 9:00 -> 17:00"


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.sampled_from(["vtt", "ass", "ttml", "stl", "scc", "json"]), st.data())
def test_a_damaged_file_is_read_and_written_or_refused_in_one_line(format, data):
    content = bytearray(encode_transcript(read(ASS), format))
    for _ in range(3):
        at = data.draw(st.integers(0, len(content) - 1))
        content[at : at + data.draw(st.integers(0, 2))] = data.draw(
            st.sampled_from([b"9", b",", b"\n", b"", b"\xff", b"-"])
        )
    try:
        transcript = read(bytes(content))
    except InputError as error:
        assert "\n" not in str(error)
        return
    for other in ("srt", "vtt", "ass", "imsc") if transcript.timed else ():
        assert render_transcript(transcript, other) or not transcript.words


def test_a_sign_is_a_paragraph_of_its_own():
    content = srt((3, 15, "{\\an8}HARBOUR OFFICE"), (3.5, 5.5, "Where is he?"), (6, 8, "Inside."))
    assert render_transcript(read(content), "txt") == "HARBOUR OFFICE\n\nWhere is he? Inside.\n"


NOTED = """\
WEBVTT

NOTE Translated on Monday

opening
00:00:01.000 --> 00:00:03.000
Good evening.

NOTE Check this name,
and the next

00:00:04.000 --> 00:00:06.000
It is Okafor.

"""


@pytest.mark.parametrize("via", ["vtt", "json"])
def test_webvtt_keeps_its_notes_and_its_cues_names(via):
    assert render_transcript(through(read(NOTED), via), "vtt") == NOTED


def test_a_last_note_is_kept_and_a_format_without_notes_says_so(caplog):
    transcript = read(NOTED + "NOTE The end\n")
    assert "NOTE The end\n\n" in render_transcript(transcript, "vtt") and not caplog.records
    assert "NOTE" not in render_transcript(transcript, "srt")
    assert "srt does not keep the input's notes" in caplog.text


def test_a_split_cue_has_its_name_once():
    [cue, _] = segment_cues(read(NOTED))
    assert render_cues([cue, cue._replace(start=3.0, end=3.5)], "vtt").count("opening") == 1


LINE_PARTS = (
    *"the Dr. U.S. is no? 3.5 - … ♪ [music] (laughs) 我们 走吧。 R&amp;D a<b {x} \\N >> [BLANK_AUDIO]".split(),
    *(
        "shut,",
        "Ana:",
        "<i>it</i>",
        "<b>",
        '<font color="red">',
        "{\\an8}",
        "<v Rui>",
        "<00:00:01.500>",
        "\n",
        "\n",
        "  ",
    ),
)


@pytest.mark.parametrize("format", ["srt", "vtt", "ass", "ttml", "imsc"])
def test_converting_by_lines_gives_what_converting_by_words_does(format):
    chance, by_lines = Random(0), 0
    for _ in range(150):
        name = chance.choice(["", "", "Ana: "])
        texts = [f"{name}So {' '.join(chance.choices(LINE_PARTS, k=chance.randrange(7)))}" for _ in range(3)]
        cues = [
            (start, start + chance.choice([2] * 9 + [0]), text) for start, text in zip((1, 9, 4), texts, strict=True)
        ]
        data = srt(*cues).encode()
        by_lines += isinstance(parse_lines(data, ""), list)
        assert convert_subtitles(data, "", format).decode() == render_transcript(read(data), format), texts
    assert 30 < by_lines < 150
