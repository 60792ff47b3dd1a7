"""Words are placed by their times, and a table's times have the right unit."""

from random import Random

import pytest
from factories import timed
from formats.reading_aids import read, times, turns_of
from formats.tool_files import ROWS, ctm, rttm, whisper

from earmark.errors import InputError
from earmark.formats import render_transcript
from earmark.formats.clock import stamp


def test_a_cue_out_of_order_keeps_its_own_time():
    spans = [(3000, 3003), *((i, i + 2) for i in range(1, 60, 3))]
    srt = "".join(f"{i}\n{stamp(a, ',')} --> {stamp(b, ',')}\nCue {a}\n\n" for i, (a, b) in enumerate(spans, 1))
    transcript = read(srt)
    assert [(segment.start, segment.end) for segment in transcript.segments] == sorted(spans)
    assert [word.text for word in transcript.words[1::2]] == [str(start) for start, _ in sorted(spans)]


@pytest.mark.parametrize("ending", ["", " NA lex {}"])
def test_a_ctm_that_lists_one_speaker_and_then_the_other(ending):
    rows = [("A", 0), ("A", 10), ("A", 20), ("B", 5), ("B", 15)]
    transcript = read("".join(f"f 1 {start}.0 0.5 {name}{start}{ending.format(name)}\n" for name, start in rows))
    assert [row[:2] for row in times(transcript)] == [("A0", 0), ("B5", 5), ("A10", 10), ("B15", 15), ("A20", 20)]


@pytest.mark.parametrize("seed", range(5))
def test_the_order_of_rows_and_segments_changes_nothing(seed):
    table = [f"{word};{start};{end};{speaker}\n" for word, start, end, speaker in ROWS]
    for header, lines in (
        ("", ctm(ROWS).splitlines(True)),
        ("", rttm(ROWS).splitlines(True)),
        ("word;start;end;speaker\n", table),
    ):
        assert read(header + "".join(Random(seed).sample(lines, len(lines)))) == read(header + "".join(lines))
    assert read(whisper(ROWS)["segments"][::-1]) == read(whisper(ROWS))


def test_written_ctm_is_sorted():
    transcript = timed([("so", 0, 1, "A"), ("then", 2, 3, "A"), ("mm", 1, 1.5, "B")])
    assert [line.split()[4] for line in render_transcript(transcript, "ctm").splitlines()] == ["so", "mm", "then"]


TABLES = [
    "start\tend\ttext\n1250.0\t3500.0\tGood evening.\n",
    "start_time,end_time,text\n1.25,3.5,Good evening.\n",
    "Start Time,End Time,Text\n0:01.25,0:03.5,Good evening.\n",
    "Start (ms);Duration (ms);Text;Notes\n1250;2250;Good evening.\n",
    "id,from,to,sentence\n1,1.25s,3.5s,Good evening.\n",
    "Início;Fim;Texto\n1,25;3,5;Good evening.\n",
    'start,end,text\n"1,250.00","3,500.00",Good evening.\n',
    "My talk,,\n\nstart,end,text\n1.25,3.5,Good evening.\n",
    "# Exported\nstart,end,text\n1.25,3.5,Good evening.\n",
    "sep=,\nstart,end,text\n   \n1.25,3.5,Good evening.\n , , \n",
    "start, end, text,,\n1.25, 3.5, Good evening.,,\nstart, end, text,,\n",
    "1.25,3.5,Good evening.\n",
]


@pytest.mark.parametrize("table", TABLES)
def test_tables_as_people_save_them(table):
    transcript = read(table)
    assert turns_of(transcript) == [(None, "Good evening.")]
    assert transcript.segments[0][2:4] == (1.25, 3.5)


@pytest.mark.parametrize("sign", ",. ")
@pytest.mark.parametrize("numbers", [(950, 1250, 1250, 2000), (1250, 2000, 1_065_000, 1_066_000)])
def test_milliseconds_with_a_sign_between_the_thousands(sign, numbers):
    a, b, c, d = (f"{number:,}".replace(",", sign) for number in numbers)
    transcript = read(f"start;end;text\n{a};{b};So.\n{c};{d};No.\n")
    assert [time for row in times(transcript) for time in row[1:]] == [number / 1000 for number in numbers]


def test_times_without_words_are_not_taken_for_text():
    with pytest.raises(InputError, match="no column of words"):
        read("start,end,line\n1,2,hi\n")


def test_a_unit_in_doubt_is_asked_for():
    rows = "0,95,Intro.\n95,240,Budget.\n"
    with pytest.raises(InputError, match=r"seconds or milliseconds.*start_s"):
        read("start,end,text\n" + rows)
    assert times(read("start_s,end_s,text\n" + rows)) == [("Intro.", 0, 95), ("Budget.", 95, 240)]
    assert times(read("start,end,text\n0,2,Intro.\n2,9,Budget.\n")) == [("Intro.", 0, 2), ("Budget.", 2, 9)]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [("1,2,a\n3,soon,b\n", "bad time at line 3"), ("9,2,a\n", "end before its start at line 2")],
)
def test_a_bad_row_is_named(rows, cause):
    with pytest.raises(InputError, match=cause):
        read("start,end,text\n" + rows)
