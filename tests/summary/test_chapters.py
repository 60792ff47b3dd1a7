import json
from dataclasses import replace

import numpy as np
import pytest
from factories import sentences_of

from earmark.errors import InputError
from earmark.formats import read_cues
from earmark.settings.summary import SummarySettings
from earmark.summary import make_summary
from earmark.summary.chapters.cuts import likeliest_edges, sure_levels
from earmark.summary.document import Document
from earmark.transcript import Span, join_words

SAME = "The council discussed the harbour budget and the ferry timetable. " * 8


@pytest.fixture(scope="module")
def aired(bulletin):
    """The bulletin with times, and a jingle before each story."""
    transcript = sentences_of(bulletin.text, step=0.4)
    starts = [
        s.start
        for s in transcript.segments
        if join_words(transcript.words_of(s)).startswith(("The town", "Grey", "And fin"))
    ]
    return replace(transcript, jingles=tuple(Span(start - 0.1, start, "sting") for start in [0.1, *starts]))


def test_stories_are_found_by_their_words_alone(bulletin):
    stories = sentences_of(bulletin.text[bulletin.text.index("The harbour bridge will") :])  # without the headlines
    chapters = json.loads(make_summary(stories, SummarySettings()).render("json"))["chapters"]
    assert [chapter["index"] for chapter in chapters] == pytest.approx([0, 6, 11, 17], abs=1)


def test_titles_name_the_stories_and_each_is_summarised(aired):
    summary = make_summary(aired, SummarySettings())
    subjects = ["Harbour bridge", "Town library", "Grey seals", "Heavy rain"]
    for chapter, subject in zip(summary.chapters, subjects, strict=True):
        assert chapter.title.startswith(subject)
        assert chapter.first <= chapter.gist.first < chapter.stop
        assert f"] {chapter.title}\n\n- [" in summary.render("md")
        assert chapter.gist.text in summary.render("md")
    assert summary.resized(sentences=2).render("md").count("\n- ") == 2
    assert json.loads(summary.render("json"))["chapters"][2]["gist"]["text"] == summary.chapters[2].gist.text


def test_one_subject_is_one_chapter_unless_a_jingle_parts_it():
    transcript = sentences_of(SAME, step=0.5)
    assert len(make_summary(transcript, SummarySettings()).chapters) == 1
    parted = make_summary(replace(transcript, jingles=(Span(14.9, 15.1), Span(41, 44))), SummarySettings())
    assert [(c.start, c.end) for c in parted.chapters] == [(0, 15), (15, 40)]


def test_a_pause_places_a_cut_that_the_words_leave_open():
    stories = "Seals swim near the island beach with pups. " * 6, "Rain and wind bring storm clouds tonight. " * 6
    transcript = sentences_of(f"{stories[0]}Well now. Right then. Okay so. {stories[1]}", step=0.4)
    for first in (50, 52):
        words = [
            w._replace(start=w.start + 4, end=w.end + 4) if i >= first else w for i, w in enumerate(transcript.words)
        ]
        assert [
            c.first for c in make_summary(transcript.with_words(words).with_sentences(), SummarySettings()).chapters
        ] == [0, first]


@pytest.mark.parametrize(
    ("language", "text", "title"),
    [
        (
            "pt",
            "O plano de saúde vai mudar. O governo aprovou o plano de saúde. Os hospitais esperam.",
            "Plano de saúde",
        ),
        ("zh", "今天我們討論圖書館。圖書館的預算不夠。圖書館需要更多預算。", "圖書館"),
        ("en", "Yes, it is so.", "Yes, it is so"),
    ],
)
def test_titles_in_each_language(language, text, title):
    assert make_summary(sentences_of(text, language), SummarySettings()).chapters[0].title.startswith(title)


def test_exports_for_players_and_video_sites(aired, bulletin, tmp_path):
    summary = make_summary(aired, SummarySettings())
    summary.save(tmp_path / "chapters.vtt")
    cues = read_cues(tmp_path / "chapters.vtt")
    assert [join_words(cue.lines[0]) for cue in cues] == [chapter.title for chapter in summary.chapters]
    assert [cue.start for cue in cues] == [0, *(cue.end for cue in cues[:-1])]
    lines = summary.render("chapters").splitlines()
    assert len(lines) == 4
    assert lines[0] == f"0:00 {summary.chapters[0].title}"
    with pytest.raises(InputError, match="times"):
        make_summary(bulletin, SummarySettings()).render("vtt")


@pytest.mark.parametrize("words", [7000, 9000, 12_000])
def test_an_hour_gets_eight_to_twelve_chapters_where_they_are_likeliest(words):
    document = Document(sentences_of("The council met again today to talk about the budget. " * (words // 10)))
    opens = np.random.default_rng(0).uniform(0, 0.02, document.size)
    opens[[111, 333]] = 0.3
    edges = likeliest_edges(document, opens, sure_levels([0, document.size]))
    assert 8 <= len(edges) - 1 <= 12
    assert {0, 111, 333, document.size} <= set(edges)
    assert np.diff(edges).min() >= 20


@pytest.mark.parametrize(
    ("language", "text", "subject"),
    [
        (
            "de",
            "Die Brücke wird im März gesperrt. Die Stadt sagt, dass die Brücke alt ist und dass sie rostet.",
            "Brücke",
        ),
        (
            "nl",
            "De havenbrug gaat in maart dicht. Het is zo dat de havenbrug oud is en dat er roest in zit.",
            "Havenbrug",
        ),
        ("ja", "図書館は来月から休みになります。これは図書館の工事のためです。", "図書館"),
    ],
)
def test_a_title_in_another_language_names_the_subject(language, text, subject):
    assert subject in make_summary(sentences_of(text, language), SummarySettings()).chapters[0].title
