"""Word, CSV and RTTM, as other programs open them."""

import csv
import io

import docx
import pytest
from factories import sentences_of, timed, transcript_of
from formats.reading_aids import read, turns_of

from earmark.errors import InputError, OptionError
from earmark.formats import Heading, Outline, Passage, encode_transcript, read_turns, render_transcript

ROWS = [("Um,", 0, 1, "Ana"), ("hello.", 1, 2, "Ana"), ("R&D <won>.", 2, 3, "Ana"), ("Good.", 65, 66, "Rui")]


def tidied():
    transcript = timed(ROWS).with_sentences()
    um, hello, *rest = transcript.words
    return transcript.with_words([um._replace(shown=""), hello._replace(shown="Hello."), *rest])


def opened(content):
    return docx.Document(io.BytesIO(content))


def cells(transcript):
    return list(csv.reader(io.StringIO(encode_transcript(transcript, "csv").decode("utf-8-sig"), newline="")))


def test_word_has_the_summary_and_the_chapters_in_styles():
    outline = Outline("Call", [Passage("Good.", 65, "Rui")], [Heading("Greetings", 0), Heading("Results", 2)])
    document = opened(encode_transcript(tidied(), "docx", outline))
    assert [(paragraph.style.name, paragraph.text) for paragraph in document.paragraphs] == [
        ("Title", "Call"),
        ("Heading 1", "Summary"),
        ("List Bullet", "[1:05] Rui: Good."),
        ("Heading 1", "Greetings"),
        ("Transcript", "[0:01] Ana: Hello."),
        ("Heading 1", "Results"),
        ("Transcript", "[0:02] Ana: R&D <won>."),
        ("Transcript", "[1:05] Rui: Good."),
    ]
    assert [run.style.name for run in document.paragraphs[-1].runs] == ["Time", "Speaker", "Default Paragraph Font"]
    assert (document.core_properties.title, document.core_properties.author) == ("Call", "")


def test_word_takes_any_text_and_is_saved_by_name(tmp_path):
    transcript_of("a\x01b </w:t>").save(tmp_path / "a.docx")
    assert [each.text for each in opened((tmp_path / "a.docx").read_bytes()).paragraphs] == ["a\ufffdb </w:t>"]
    with pytest.raises(OptionError, match=r"NAME\.docx"):
        render_transcript(tidied(), "docx")


@pytest.mark.parametrize("format", ["txt", "md", "csv", "srt"])
def test_readers_get_the_shown_wording(format):
    assert "Um" not in render_transcript(tidied(), format)
    assert "Um," in render_transcript(tidied(), "ctm")


def test_csv_has_a_row_for_each_sentence():
    assert encode_transcript(tidied(), "csv").startswith(b"\xef\xbb\xbfstart,end,speaker,text\r\n")
    assert cells(tidied())[1:] == [
        ["1.0", "2.0", "Ana", "Hello."],
        ["2.0", "3.0", "Ana", "R&D <won>."],
        ["65.0", "66.0", "Rui", "Good."],
    ]
    assert cells(read("One. Two,\nthree."))[1:] == [["", "", "", "One."], ["", "", "", "Two, three."]]


@pytest.mark.parametrize("text", ["=1+1", "+44 20", "-5 degrees", "@ana hi", "'=x", "a;=1+1", '"Yes", I said'])
def test_a_cell_is_never_a_formula_and_reads_back(text):
    transcript = transcript_of(text, step=1, speaker="=Ana")
    ((_, _, speaker, cell),) = cells(transcript)[1:]
    assert not any(part.startswith(tuple("=+-@")) for part in [speaker, *cell.split(";")])
    assert turns_of(read(render_transcript(transcript, "csv"))) == [("=Ana", text)]


def test_rttm_has_each_speakers_turns(tmp_path):
    rows = [("a", 0, 1, "Ana Sá"), ("mm", 0.5, 0.7, "B"), ("b", 1.2, 2, "Ana Sá"), ("no", 2, 2.2, "B")]
    timed([*rows, ("c", 2.2, 3, "Ana Sá"), ("d", 5, 6, "Ana Sá")]).save(tmp_path / "a.rttm")
    assert (tmp_path / "a.rttm").read_text("utf-8").startswith("SPEAKER recording 1 0.000 2.000 <NA> <NA> Ana_Sá <NA>")
    spans = [(0, 2, "Ana_Sá"), (0.5, 0.7, "B"), (2, 2.2, "B"), (2.2, 3, "Ana_Sá"), (5, 6, "Ana_Sá")]
    assert read_turns(tmp_path / "a.rttm") == spans
    with pytest.raises(InputError, match="needs times"):
        render_transcript(sentences_of("Hi."), "rttm")
    with pytest.raises(InputError, match="--speakers"):
        render_transcript(transcript_of("Hi.", step=1), "rttm")
