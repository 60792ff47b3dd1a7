import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from factories import EXAMPLES, ROOT, sentences_of, transcript_of
from hypothesis import given, settings
from hypothesis import strategies as st

import earmark
from earmark.errors import OptionError
from earmark.scoring.summaries import summary_text
from earmark.settings.summary import SummarySettings
from earmark.summary import METHODS, chosen_summary, make_summary
from earmark.summary.writers import RENDERERS
from earmark.transcript import Segment, Span, Transcript

INTERNAL = [method for method in METHODS if not {"rm", "smm"} & set(method.split("+"))]
TOKENS = "ferry Bridge closes. the it. Uh, 会议 讨论。 ação 3.5 % yes? A seals".split()


def by_rank(summary):
    return [sentence.index for sentence in sorted(summary.sentences, key=lambda sentence: sentence.rank)]


def changed(transcript, index, **fields):
    first, stop = transcript.segments[index][:2]
    return transcript.with_words(
        w._replace(**fields) if first <= i < stop else w for i, w in enumerate(transcript.words)
    )


@pytest.mark.parametrize("method", ["auto", "dlm", "dlm+prior", "irm+prior", "vsm", "ilp"])
def test_the_two_sentences_that_say_something(meeting, method):
    found = json.loads(make_summary(meeting, SummarySettings(method=method, sentences=2)).render("json"))
    assert [(s["index"], s["start"], s["end"], s["speaker"], s["text"]) for s in found["sentences"]] == [
        (2, 4, 9, "A", "The footbridge will close in March for repairs."),
        (4, 11, 16, "B", "A free ferry will run while the footbridge is closed."),
    ]
    assert sorted(s["rank"] for s in found["sentences"]) == [0, 1]
    assert len(make_summary(meeting, SummarySettings(method=method, sentences=50)).sentences) == 6


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from(TOKENS), st.integers(0, 7)), max_size=60),
    st.sampled_from(INTERNAL + ["auto"] * 8),
    st.sampled_from(["en", "pt", "zh", "de", "xx", None]),
    st.sampled_from([0.05, 0.3, 1]),
    st.sampled_from([None, "ferry"]),
)
def test_any_text_gives_a_sound_summary(tokens, method, language, ratio, query):
    transcript = sentences_of(" ".join(token for token, _ in tokens), language, step=0.4)
    flags = [flag == 7 for _, flag in tokens] + [False] * len(transcript.words)
    transcript = transcript.with_words(w._replace(suspect=f) for w, f in zip(transcript.words, flags, strict=False))
    with np.errstate(divide="raise", invalid="raise"):
        summary = make_summary(transcript, SummarySettings(method=method, ratio=ratio, query=query))
        for format in RENDERERS:
            summary.render(format)
    taken = [word for s in summary.sentences for word in transcript.words[s.first : s.stop]]
    assert not any(word.suspect for word in taken)
    said = [word.text for word in transcript.words if word.text != "%"]
    assert bool(taken) == (query in said if query else bool(said)) or any(flags)
    assert len(summary.sentences) <= 1 or sum(word.text != "%" for word in taken) <= ratio * len(transcript.words)
    assert sorted(s.rank for s in summary.sentences) == list(range(len(set(by_rank(summary)))))
    assert all(np.isfinite(s.score) for s in summary.sentences)


@pytest.mark.parametrize("method", INTERNAL)
def test_sizes_hold_and_a_query_steers(bulletin, method):
    assert len(make_summary(bulletin, SummarySettings(method=method, sentences=4)).sentences) == 4
    assert (
        0.12 < len(make_summary(bulletin, SummarySettings(method=method, ratio=0.2)).text) / len(bulletin.text) < 0.23
    )
    steered = make_summary(bulletin, SummarySettings(method=method, sentences=1, query="Rain"))
    assert "rain" in steered.text


@pytest.mark.parametrize("options", [{}, {"ratio": 0.1}, {"method": "dlm"}])
def test_a_fragment_is_not_chosen_just_because_it_fits(meeting, options):
    assert "footbridge" in make_summary(meeting, SummarySettings.of(options)).text


def test_seconds_count_the_digests_margins_and_are_never_overrun(meeting, caplog):
    assert [s.index for s in make_summary(meeting, SummarySettings(seconds=11.5)).sentences] == [2, 4]
    assert len(make_summary(meeting, SummarySettings(seconds=11.5, sentences=1)).sentences) == 1
    assert sum(s.end - s.start for s in make_summary(meeting, SummarySettings(seconds=4)).sentences) <= 4
    assert not make_summary(meeting, SummarySettings(seconds=0.1)).sentences
    assert "--seconds 0.1" in caplog.text


def test_a_shorter_summary_is_a_prefix_and_visits_each_story(bulletin):
    longer = make_summary(bulletin, SummarySettings(sentences=12))
    assert by_rank(longer.resized(sentences=5)) == by_rank(longer)[:5]
    assert all(chapter.gist.rank < 6 for chapter in longer.chapters)


def test_the_default_size_is_a_tenth_up_to_three_minutes():
    random = np.random.default_rng(0)
    text = [" ".join(f"W{n}" for n in random.integers(900, size=10)) + "." for _ in range(1000)]
    sizes = [
        len(make_summary(sentences_of(" ".join(text[:count])), SummarySettings()).text.split())
        for count in (3, 100, 1000)
    ]
    assert sizes == [10, 100, 600]


def test_repeats_and_fragments_come_last(bulletin):
    again = "The harbour bridge will close in March for six weeks, after engineers found rust in its cables. "
    transcript = sentences_of(again * 3 + "Harbour bridge repairs. " * 3 + bulletin.text)
    text = make_summary(transcript, SummarySettings(sentences=15)).text
    assert text.count("engineers found rust") == 1
    assert "Harbour bridge repairs." not in text
    assert len(make_summary(sentences_of(again * 50), SummarySettings()).sentences) == 1


def test_invented_words_are_left_out_and_empty_segments_counted():
    transcript = transcript_of("See the list. See the list. Thanks for watching! The kettle is on.")
    words = [word._replace(suspect=3 <= i < 9) for i, word in enumerate(transcript.words)]
    transcript = replace(transcript, segments=(Segment(0, 6), Segment(6, 6), Segment(6, 9), Segment(9, 13)))
    summary = make_summary(transcript.with_words(words), SummarySettings(ratio=1, units="segments"))
    assert [(s.index, s.text) for s in summary.sentences] == [(0, "See the list."), (3, "The kettle is on.")]


def test_a_doubtfully_heard_sentence_loses_its_place(bulletin):
    sure = bulletin.with_words(word._replace(confidence=0.9) for word in bulletin.words)
    first = by_rank(make_summary(sure, SummarySettings(sentences=4)))[0]
    assert first not in by_rank(make_summary(changed(sure, first, confidence=0.4), SummarySettings(sentences=4)))


def test_a_subject_that_never_comes_up_is_noted(bulletin, caplog):
    assert not make_summary(bulletin, SummarySettings(query="volcano")).sentences
    assert "volcano" in caplog.text


@pytest.mark.parametrize(
    ("language", "text", "query", "wanted"),
    [
        ("pt", "A ponte fecha em março para obras. As escolas abrem na próxima semana.", "escola", "escolas"),
        ("zh-TW", "大橋將在三月關閉進行維修。圖書館下個星期重新開放給市民。", "图书", "圖書館"),
        ("de", "Die Brücke wird im März gesperrt. Die Schulen öffnen nächste Woche wieder.", "Schule", "Schulen"),
    ],
)
def test_terms_in_other_languages(language, text, query, wanted):
    assert wanted in make_summary(sentences_of(text, language), SummarySettings(query=query)).text


def test_every_format_holds_the_shown_wording_and_points_at_the_spoken_words():
    spoken = sentences_of("Hello. Um, the bridge [cough] costs four million pounds.", step=0.5)
    changes = {1: {"shown": ""}, 2: {"shown": "The"}, 4: {"tag": "sound"}, 6: {"shown": "£4 million."}}
    changes |= {at: {"shown": "", "absorbed": True} for at in (7, 8)}
    transcript = spoken.with_words(word._replace(**changes.get(at, {})) for at, word in enumerate(spoken.words))
    summary = make_summary(transcript, SummarySettings(sentences=1))
    assert [(s.first, s.stop, s.end) for s in summary.sentences] == [(1, 9, 4.5)]
    for format in ("md", "json", "txt"):
        assert "The bridge costs £4 million." in summary.render(format)


@pytest.mark.parametrize("method", ["auto", "dlm"])
def test_a_sentence_with_a_doubtful_word_is_left_out_whole(meeting, method):
    doubted = replace(meeting, doubts=(Span(5.9, 6.4, "unsure"), Span(11, 16, "speaker")))
    summary = make_summary(doubted, SummarySettings(method=method, ratio=1))
    assert [sentence.index for sentence in summary.sentences] == [0, 1, 3, 4, 5]


@pytest.mark.parametrize("options", [{}, {"seconds": 20}, {"method": "dlm"}])
def test_the_ranking_starts_with_the_summary_and_repeats_nothing(bulletin, options):
    summary = make_summary(bulletin, SummarySettings.of(options))
    ranking = summary.ranking(12)
    assert sorted(ranking[: len(summary.sentences)]) == [(s.first, s.stop) for s in summary.sentences]
    assert len(set(ranking)) == 12


def test_every_format_follows_an_editors_choices(bulletin):
    greeting, bridge = (segment[:2] for segment in (bulletin.segments[0], bulletin.segments[2]))
    two_in_one = (bulletin.segments[8].first, bulletin.segments[9].stop)
    chapters = [(0, "The bridge"), (bulletin.segments[5].first, "Left out"), (two_in_one[0], "Books")]
    summary = chosen_summary(bulletin, SummarySettings(), [two_in_one, bridge, greeting], chapters)
    lines = summary.render("txt").splitlines()
    assert [line[:16] for line in lines] == ["Good evening, an", "The harbour brid", "The town library"]
    assert lines[2].endswith("another five years.")
    found = json.loads(summary.render("json"))
    assert [(s["rank"], s["text"]) for s in found["sentences"]] == list(zip([2, 1, 0], lines, strict=True))
    assert [(c["index"], c["title"]) for c in found["chapters"]] == [(0, "The bridge"), (5, "Left out"), (8, "Books")]
    markdown = summary.render("md").splitlines()
    assert [line for line in markdown if line.startswith("##")] == ["## The bridge", "## Books"]
    assert [line.partition("** ")[2] for line in markdown if line.startswith("- ")] == lines


@pytest.mark.parametrize(
    ("picks", "chapters"),
    [([(0, 5), (4, 9)], []), ([(3, 3)], []), ([(-1, 2)], []), ([(0, 999)], []), ([], [(5, "B"), (5, "A")])],
)
def test_choices_that_are_not_of_the_transcript_are_refused(meeting, picks, chapters):
    with pytest.raises(OptionError, match="words"):
        chosen_summary(meeting, SummarySettings(), picks, chapters)


def test_markdown_has_times_and_speakers_and_keeps_text_as_text(meeting, tmp_path):
    make_summary(changed(meeting, 2, speaker="<b>*A*"), SummarySettings(sentences=2)).save(tmp_path / "s.MD")
    assert (tmp_path / "s.MD").read_text().splitlines()[2:] == [
        r"- [0:04] **\<b\>\*A\*:** The footbridge will close in March for repairs.",
        "- [0:11] **B:** A free ferry will run while the footbridge is closed.",
    ]
    with pytest.raises(OptionError, match="docx"):
        make_summary(meeting, SummarySettings()).save(tmp_path / "s.docx")


@pytest.mark.parametrize(
    "options",
    [
        *({"ratio": ratio} for ratio in (0, 10, float("nan"), "0.1")),
        *({"sentences": 0}, {"sentences": 1.5}, {"seconds": -1}, {"method": "best"}, {"method": "rm"}),
        *({"units": "words"}, {"smoothing": 0}, {"noise": 1}, {"neighbours": 1000}, {"prior": "x"}),
    ],
)
def test_a_bad_option_is_named_even_without_words(options):
    with pytest.raises(OptionError, match=next(iter(options))):
        make_summary(Transcript(), SummarySettings.of(options))


def test_the_papers_methods_load_no_slow_library():
    code = "import earmark, sys; earmark.summarize(sys.argv[1], method='dlm').render('md'); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code, EXAMPLES / "bulletin.txt"], capture_output=True, check=True)
    assert not {"scipy", "onnxruntime", "av", "nltk", "rjieba"} & set(done.stdout.decode().split())


def test_a_stored_summary_of_format_1_is_read_and_still_written_alike():
    path = ROOT / "tests/stored/summary-1.json"
    stored = json.loads(path.read_text("utf-8"))
    assert summary_text(path) == " ".join(sentence["text"] for sentence in stored["sentences"])
    written = json.loads(earmark.summarize(EXAMPLES / "bulletin.json", sentences=2).render("json"))
    assert written.keys() == stored.keys()
    assert all(written[part][0].keys() == stored[part][0].keys() for part in ("sentences", "chapters"))
