"""Plain text, Markdown and TextGrid."""

import pytest
from factories import sentences_of, timed
from formats.reading_aids import read, times, turns_of
from markdown_it import MarkdownIt

from earmark.formats import load_text, render_transcript
from earmark.formats.text.markdown import escape


@pytest.mark.parametrize(
    "text",
    [
        "Note: the boiler is fine.",
        "Next item: the roof.\nWe meet at 10:30\nand leave at 11:30",
        "[music] hello there",
        '["The Anthem"]\n["The Anthem"]',
        "{laughs} so it goes",
        "<unk> was said",
        "we scored 3 2 today",
        "it rose from 1.5 2.5 percent",
        "1\n2\n3",
        "see https://example.org\nor https://example.com\nor https://example.net",
        "start, end and text",
        "他说：你好。",
        "it’s a “test” — café",
    ],
)
def test_text_that_only_looks_like_something_else(text):
    transcript = read(text)
    assert (transcript.text, transcript.speakers, transcript.timed) == (" ".join(text.split()), [], False)


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("A: one two\nB: three", "A", "B"),
        ("Ana de Sá: one\ntwo\n\nDr. Vale:\nthree", "Ana de Sá", "Dr. Vale"),
        ("[SPEAKER_00]: one two\n[SPEAKER_01]: three", "SPEAKER_00", "SPEAKER_01"),
        ("(speaker 0) one two\n(speaker 1) three", "speaker 0", "speaker 1"),
        ("张三：one two\n李四：three", "张三", "李四"),
        ("[00:00:01] Ana: one two\n[00:00:05] Rui: three", "Ana", "Rui"),
        ("Ana  0:01\none two\n\nRui  0:05\nthree", "Ana", "Rui"),
    ],
)
def test_speakers_names(text, first, second):
    words = read(text).words
    assert [(word.speaker, word.text) for word in words] == [(first, "one"), (first, "two"), (second, "three")]


@pytest.mark.parametrize(
    ("content", "text"), [("", ""), ("one\r\n  two", "one\n  two"), ("f 1 0.0 1.0 one\nf 1 1.0 1.0 two", "one two")]
)
def test_running_text_alone(tmp_path, content, text):
    (tmp_path / "a").write_bytes(content.encode())
    assert load_text(tmp_path / "a") == text


def test_estimates_do_not_depend_on_how_accents_are_stored():
    composed, decomposed = (read({"text": f"{word} agora", "start": 0, "end": 1}) for word in ("já", "ja\u0301"))
    assert composed.words[0].end == decomposed.words[0].end


def test_paragraphs_part_at_speakers_and_pauses():
    rows = [("One.", 0, 1, "A"), ("Two.", 1, 2, "A"), ("Three.", 65, 66, "A"), ("Four.", 66, 67, "B")]
    transcript = timed(rows).with_sentences()
    assert render_transcript(transcript, "txt") == "A: One. Two.\n\nA: Three.\n\nB: Four.\n"
    assert render_transcript(transcript, "md").split("\n\n")[1] == "[1:05] **A:** Three."


def test_long_text_is_parted_between_sentences():
    paragraphs = render_transcript(sentences_of("This has seven words in it too. " * 40), "txt").split("\n\n")
    assert [len(paragraph.split()) for paragraph in paragraphs] == [126, 126, 28]


@pytest.mark.parametrize(
    "text", ["# a *b* _c_ `d` #", "1. [a](b) ![c](d)", "- <b>x</b> &amp; \\", "> ~~a~~ | b", "+ 2) <http://a.b>", "---"]
)
def test_markdown_shows_text_as_it_is(text):
    _, inline, _ = MarkdownIt("commonmark").enable("strikethrough").parse(escape(text))
    assert [(child.type, child.content) for child in inline.children] == [("text", text)]


def short_grid(**tiers):
    parts = [f'File type = "ooTextFile"\n"TextGrid"\n0 9 ! the 2 bounds\n<exists>\n{len(tiers) + 1}']
    parts.append('"TextTier" "pitch" 0 9 1\n0.5 "120"')
    for name, rows in tiers.items():
        parts += [f'"IntervalTier" "{name}" 0 9 {len(rows)}', *(f'{a} {b} "{text}"' for a, b, text in rows)]
    return "\n".join(parts)


def test_textgrid_with_phones():
    phones = [(0, 1, "sil"), (1, 1.5, "h"), (1.5, 2, "aɪ"), (2, 3, "n")]
    transcript = read(short_grid(phones=phones, words=[(0, 1, ""), (1, 2, '""hi""'), (2, 3, "no !"), (3, 9, "sp")]))
    assert times(transcript) == [('"hi"', 1, 2), ("no !", 2, 3)]
    assert [word.phones for word in transcript.words] == [tuple(phones[1:3]), (phones[3],)]
    assert read(render_transcript(transcript, "textgrid")) == transcript


def test_textgrid_tiers_as_speakers():
    grid = short_grid(Nurse=[(2, 3, "fine <UNIN/> thanks")], Doctor=[(0, 2, "how are\nyou")], notes=[(0, 1, "noisy")])
    assert turns_of(read(grid)) == [("Doctor", "how are you"), ("Nurse", "fine thanks")]
