"""Each delivery format, read back by ttconv, FFmpeg or lxml, and the timecodes."""

import io
import os
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import av
import pysubs2
import pytest
from formats.reading_aids import read
from hypothesis import given, settings
from hypothesis import strategies as st
from subtitles.examples import FINISHED, FINISHED_CUES, srt
from ttconv.imsc import reader as imsc_reader
from ttconv.scc import reader as scc_reader
from ttconv.srt import writer as srt_writer
from ttconv.stl import reader as stl_reader
from ttconv.time_code import SmpteTimeCode

from earmark.errors import InputError, OptionError
from earmark.formats import encode_transcript, render_transcript
from earmark.formats.clock import Timebase, exact_rate
from earmark.settings.subtitles import DeliverySettings

CUES = [(2, 4, "A ação começa já,\nnão é, Conceição?"), (4.08, 6, "<i>Hello?</i>"), (7, 9, "{\\an8}♪ £5 or $6 ♪")]
TEXTS = ["A ação começa já,\nnão é, Conceição?", "Hello?", "♪ £5 or $6 ♪"]
READERS = {
    "stl": lambda data: stl_reader.to_model(io.BytesIO(data)),
    "scc": lambda data: scc_reader.to_model(data.decode()),
    "imsc": lambda data: imsc_reader.to_model(ElementTree.parse(io.BytesIO(data))),
}


def written(content, format, **options):
    return encode_transcript(read(content), format, delivery=DeliverySettings(**options))


def by_ttconv(data, format):
    return pysubs2.SSAFile.from_string(srt_writer.from_model(READERS.get(format, READERS["imsc"])(data)))


@pytest.mark.parametrize("format", ["ttml", "imsc", "ebu-tt-d", "stl", "scc"])
def test_another_tool_reads_the_text_italics_and_times(format):
    events = by_ttconv(written(srt(*CUES), format), format)
    assert [event.plaintext.strip() for event in events] == TEXTS
    assert ["\\i1" in event.text for event in events] == [False, True, False]
    expected = [time for cue in CUES for time in cue[:2]]
    assert [time / 1000 for event in events for time in (event.start, event.end)] == pytest.approx(expected, abs=0.07)


@pytest.mark.parametrize("format", ["stl", "scc"])
def test_our_own_reader_gets_the_lines_italics_and_places_back(format):
    again = render_transcript(read(written(srt(*FINISHED_CUES[:5]), format)), "srt")
    assert [cue.split("\n", 2)[2] for cue in again.strip().split("\n\n")] == [text for *_, text in FINISHED_CUES[:5]]


def test_ffmpeg_decodes_scc():
    with av.open(io.BytesIO(written(srt(*CUES), "scc")), format="scc") as container:
        texts = [bytes(each.dialogue).decode() for packet in container.demux() for each in packet.decode()]
    assert "não é, Conceição?" in texts[0] and "Hello?" in texts[1]


def test_scc_sends_one_word_a_frame_and_loses_no_crowded_caption(caplog):
    texts = [f"Caption number {number} is too wide for a row and comes fast" for number in range(12)]
    data = written(srt(*((number, number + 0.9, text) for number, text in enumerate(texts))), "scc")
    assert [event.plaintext.split() for event in by_ttconv(data, "scc")] == [text.split() for text in texts]
    assert "folded again" in caplog.text and "come late" in caplog.text
    free = 0
    for line in data.decode().strip().split("\n\n")[1:]:
        timecode, *words = line.split()
        frame = SmpteTimeCode.parse(timecode, Fraction(30000, 1001)).to_frames()
        assert frame >= free and all(byte.bit_count() % 2 for byte in bytes.fromhex("".join(words)))
        free = frame + len(words)


def test_scc_shows_a_very_long_cue_in_parts():
    words = [f"word{number}" for number in range(90)]
    events = by_ttconv(written(srt((5, 45, " ".join(words))), "scc"), "scc")
    assert [word for event in events for word in event.plaintext.split()] == words
    assert max(len(event.plaintext.splitlines()) for event in events) == 4


def test_scc_shows_overlapping_cues_together():
    events = by_ttconv(written(srt((2, 9, "{\\an8}OFFICE"), (4, 6, "Hello.")), "scc"), "scc")
    assert [event.plaintext.split() for event in events] == [["OFFICE"], ["OFFICE", "Hello."], ["OFFICE"]]


def test_stl_is_teletext_with_colours_unless_it_cannot_be(caplog):
    content = srt((1, 3, 'Who?\n<font color="#FFFF00">Me.</font>'))
    data = written(content, "stl")
    assert data[:12] == b"850STL25.011" and b"\x8a\x8a\x0d\x03\x0b\x0bMe.\x0a\x0a\x8f" in data
    assert render_transcript(read(data), "srt") == content and caplog.text == ""
    long = srt((1, 3, "\n".join(["é" * 42] * 3)))
    assert written(long, "stl")[11:12] == b"0" and "open subtitles" in caplog.text
    assert render_transcript(read(written(long, "stl")), "srt") == long


@pytest.mark.parametrize("text", ["Где паром?", "Πού είσαι;"])
def test_stl_chooses_its_alphabet(text):
    assert by_ttconv(written(srt((1, 2, text)), "stl"), "stl")[0].plaintext == text


@pytest.mark.parametrize("format", ["stl", "scc"])
def test_characters_that_a_format_lacks(format, caplog):
    assert (
        read(written(srt((3, 5, "Wait… it’s 5–6 here, 李")), format)).text.replace("’", "'")
        == "Wait... it's 5-6 here, ?"
    )
    assert "lacks some characters (李)" in caplog.text
    with pytest.raises(OptionError, match="cannot hold this script"):
        written(srt((3, 5, "我们开始测试")), format)


def test_stl_times_count_from_the_programmes_start_and_keep_it():
    data = written(srt(*CUES), "stl", start_timecode="10:00:00:00")
    assert data[256:272] == b"1000000010000200" and by_ttconv(data, "stl")[0].start == 36_002_000
    assert read(data).segments[0].start == 2
    assert written(data, "stl") == written(render_transcript(read(data), "json"), "stl") == data
    with pytest.raises(InputError, match="cut short"):
        read(data[:-128])


@pytest.mark.parametrize(
    "options", [{"frame_rate": 29.97}, {"frame_rate": 29.97, "drop_frame": False}, {"frame_rate": 30}]
)
def test_stl_keeps_time_over_hours_at_every_ntsc_count(options):
    assert read(written(srt((7200, 7202, "Hi")), "stl", **options)).segments[0].start == pytest.approx(7200, abs=0.02)


@pytest.mark.parametrize(
    ("format", "options", "expected"),
    [
        ("srt", {"offset": -0.5}, "00:59:59,500 --> 01:00:01,500"),
        ("srt", {"from_frame_rate": 25, "frame_rate": 23.976}, "01:02:33,750"),
        ("vtt", {"start_timecode": "10:00:00:00"}, "11:00:00.000"),
        ("scc", {}, "01:00:00;00\t942f"),
        ("scc", {"drop_frame": False}, "00:59:56:12\t942f"),
        ("scc", {"start_timecode": "01:00:00;00"}, "02:00:00;00\t942f"),
        ("imsc", {"frame_rate": 23.98}, 'ttp:frameRate="24" ttp:frameRateMultiplier="1000 1001"'),
    ],
)
def test_offsets_timecodes_and_rates(format, options, expected):
    assert expected in written(srt((3600, 3602, "Hi")), format, **options).decode()


def test_an_offset_that_pushes_cues_out_says_so(caplog):
    assert written(srt((1, 2, "A"), (2.5, 4, "B")), "srt", offset=-3).decode() == srt((0, 1, "B"))
    assert "1 cue before the start" in caplog.text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"start_timecode": "10:00:00:25"}, "no timecode at 25"),
        ({"start_timecode": "00:01:00;01"}, "no drop-frame timecode"),
        ({"start_timecode": "ten"}, "HH:MM:SS:FF"),
        ({"drop_frame": True, "frame_rate": 25}, "29.97"),
        ({"from_frame_rate": 25}, "give --frame-rate"),
    ],
)
def test_impossible_timing_is_refused(options, message):
    with pytest.raises(OptionError, match=message):
        written(FINISHED, "srt", **options)


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 2_500_000) | st.sampled_from([1799, 1800, 17981, 17982]))
def test_drop_frame_timecode_agrees_with_ttconv(frame):
    timebase = Timebase(exact_rate(29.97), drop=True)
    assert timebase.stamp(frame / timebase.rate) == str(SmpteTimeCode.from_frames(frame, Fraction(30000, 1001), True))
    assert round(timebase.seconds(*timebase.timecode(frame / timebase.rate)) * timebase.rate) == frame


def test_ebu_tt_d_has_the_bbcs_styling_and_none_inline():
    root = ElementTree.fromstring(written(srt((1, 2, '<font color="#FF8000">Hi</font>'), *CUES), "ebu-tt-d"))
    values = {
        (name.rpartition("}")[2], value) for style in root.iterfind(".//{*}style") for name, value in style.items()
    }
    assert {("lineHeight", "120%"), ("linePadding", "0.5c"), ("fillLineGap", "true")} < values
    assert {value for name, value in values if name == "color"} == {"#FFFFFF", "#FFFF00"}
    assert not any(p.text or any(span.tail for span in p) for p in root.iterfind(".//{*}p"))
    assert not any("styling" in name for element in root.find("{*}body").iter() for name in element.attrib)


@pytest.mark.skipif("EBU_TT_D_SCHEMA" not in os.environ, reason="set EBU_TT_D_SCHEMA to the EBU's ebutt_d.xsd")
@pytest.mark.parametrize("content", [FINISHED, "WEBVTT\n", "WEBVTT\n\n00:01.000 --> 00:02.000 line:40%\n<v A & B>Hi"])
def test_ebu_tt_d_is_valid(content):
    from xmlschema import XMLSchema

    XMLSchema(Path(os.environ["EBU_TT_D_SCHEMA"])).validate(written(content, "ebu-tt-d").decode())


def test_a_timecode_that_may_be_the_programmes_start_gets_the_offset_that_removes_it(caplog):
    data = written(srt((3, 5, "Hello.")), "scc", start_timecode="10:00:00;00")
    assert b"10:00:0" in written(data, "srt")
    assert "give --offset -36000.0" in caplog.text
    caplog.clear()
    assert read(written(data, "srt", offset=-36000)).segments[0].start == pytest.approx(3, abs=0.1)
    assert not caplog.records
