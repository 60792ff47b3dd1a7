from dataclasses import replace
from itertools import pairwise

import pytest
from factories import sentences_of, timed
from hypothesis import given, settings
from hypothesis import strategies as st

from earmark.errors import InputError
from earmark.formats import parse_transcript, render_transcript
from earmark.page.doubts import doubts_of
from earmark.page.outline import Outline
from earmark.transcript import Span, Transcript, Word, join_words
from earmark.web import corrections
from earmark.web.corrections import Draft
from earmark.web.corrections.words import Edit, Wording, rename
from earmark.wording import reword
from earmark.words.shown import as_shown

GATE = timed(
    [("Lock", 0.0, 0.4, "A"), ("the", 0.4, 0.6, "A"), ("gait.", 1.0, 1.6, "A"), ("Done.", 3.0, 3.5, "B")]
).with_sentences()


CLEAN, VERBATIM = Wording(True, reword), Wording(False, reword)
COST = reword(sentences_of("Um, the repairs cost twenty five million dollars. We will, uh, pay.", step=0.4))


def draft_of(transcript, *picks, chapters=()):
    return Draft(transcript, Outline(picks, len(picks), chapters))


def rewrite(transcript, first, stop, text, speaker=None, wording=Wording(), **options):  # noqa: B008
    draft, _ = corrections.change_words(draft_of(transcript), Edit(first, stop, text, speaker), wording, **options)
    return draft.transcript


def rows(transcript):
    return [(word.written, word.start, word.end) for word in transcript.words]


def sentences(transcript):
    return [join_words(transcript.words_of(segment)) for segment in transcript.segments]


def test_a_respelt_word_and_a_new_mark_keep_their_times():
    assert rows(rewrite(GATE, 0, 3, "lock, the gate?")) == [
        ("lock,", 0.0, 0.4),
        ("the", 0.4, 0.6),
        ("gate?", 1.0, 1.6),
        ("Done.", 3.0, 3.5),
    ]


def test_an_added_word_takes_the_pause_that_it_falls_in():
    assert rows(rewrite(GATE, 0, 3, "Lock the old gait."))[1:4] == [
        ("the", 0.4, 0.6),
        ("old", 0.6, 1.0),
        ("gait.", 1.0, 1.6),
    ]


def test_with_no_pause_an_added_word_shares_its_neighbours_time():
    words = rewrite(GATE, 0, 3, "Now lock the gait.").words
    assert (words[0].start, words[1].end, words[0].estimated, words[0].speaker) == (0.0, 0.4, True, "A")
    assert words[2:] == GATE.words[1:]


def test_marks_split_and_join_sentences():
    transcript = sentences_of("We left. It rained we ran. The end.")
    assert sentences(rewrite(transcript, 2, 6, "It rained. We ran.")) == [
        "We left.",
        "It rained.",
        "We ran.",
        "The end.",
    ]
    assert sentences(rewrite(transcript, 0, 2, "We left,")) == ["We left, It rained we ran.", "The end."]
    assert sentences(rewrite(transcript, 2, 6, "")) == ["We left.", "The end."]


def test_a_new_question_gets_its_type():
    assert rewrite(sentences_of("Who left. We did."), 0, 2, "Who left?").segments[0].question == "wh"


def test_a_sentence_can_go_to_another_speaker():
    assert [word.speaker for word in rewrite(GATE, 3, 4, "Done.", " Ana  Lima").words] == ["A", "A", "A", "Ana Lima"]


def test_chinese_gains_no_spaces_and_keeps_its_times():
    words = (
        Word("我们", "", 0.0, 0.4),
        Word("走", "。", 0.4, 0.7, space=False),
        Word("号", "。", 1.0, 1.2, space=False),
    )
    transcript = Transcript(words, language="zh").with_sentences()
    corrected = rewrite(rewrite(transcript, 2, 3, "好。"), 0, 2, "你们走。")
    assert corrected.text == "你们走。好。"
    assert rows(corrected)[-2:] == [("走。", 0.4, 0.7), ("好。", 1.0, 1.2)]


def test_flagged_words_stay_so_until_they_are_retyped_or_confirmed():
    doubted = GATE.with_words(word._replace(suspect=True, confidence=0.1) for word in GATE.words)

    def flags(*edit, **options):
        return [word.suspect for word in rewrite(doubted, *edit, **options).words]

    assert rewrite(doubted, 0, 3, " Lock  the gait.") == doubted
    assert flags(0, 3, "Lock, the gait!", "Ana") == [True, True, True, True]
    assert flags(0, 3, "Lock the gate.") == [True, True, False, True]
    assert flags(0, 3, "Now lock the gait.") == [False, True, True, True, True]
    assert flags(0, 3, "Lock the gait.", confirm=True) == [False, False, False, True]


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("The repairs cost $25 million.", "Um, the repairs cost twenty five million dollars."),
        ("The works cost $25 million?", "Um, the works cost twenty five million dollars?"),
        ("The repairs cost $26 million.", "Um, the repairs cost $26 million."),
        ("The repairs cost $25 million in all.", "Um, the repairs cost twenty five million dollars in all."),
    ],
)
def test_a_change_to_the_clean_text_keeps_the_rest_of_the_verbatim(typed, said):
    after = rewrite(COST, 0, 8, typed, wording=CLEAN)
    assert (sentences(as_shown(after)), sentences(after)[0]) == ([typed, "We will pay."], said)


def test_the_clean_text_follows_a_change_to_the_verbatim():
    assert as_shown(rewrite(COST, 5, 6, "six", wording=VERBATIM)).text.startswith("The repairs cost $26 million.")
    assert as_shown(rewrite(COST, 0, 1, "Now", wording=VERBATIM)).text.startswith("Now the repairs")


@pytest.mark.parametrize(
    ("text", "find", "replacement", "wanted"),
    [
        ("Monroe met monroe's son in Monroeville.", "Monroe", "Monro", "Monro met Monro's son in Monroeville."),
        ("Color is a color. Don't, Don.", "color", "colour", "Colour is a colour. Don't, Don."),
        ("Don't ask Don. It is 3.5 or 3.", "don", r"\1", r"Don't ask \1. It is 3.5 or 3."),
        ("It is 3.5 or 3.", "3", "4", "It is 3.5 or 4."),
        ("We met Mon Row. So did they.", "mon  row", "Monro", "We met Monro. So did they."),
        ("我们用pison写了它。他们也是。", "pison", "Python", "我们用Python写了它。他们也是。"),
        ("小汪来了。我见小汪。", "小汪", "小王", "小王来了。我见小王。"),
    ],
)
def test_replacing_takes_whole_words(text, find, replacement, wanted):
    draft, _ = corrections.replace_everywhere(draft_of(sentences_of(text, step=0.3)), find, replacement, CLEAN)
    assert draft.transcript.text == wanted


@pytest.mark.parametrize(
    ("edit", "picked", "second_chapter"),
    [
        (Edit(2, 4, "It poured."), ["It poured.", "The end."], "We ran."),
        (Edit(0, 2, "We all left. Then."), ["It rained.", "The end."], "We ran."),
        (Edit(2, 4, "It rained. It blew."), ["It rained. It blew.", "The end."], "We ran."),
        (Edit(0, 2, "We left,"), ["We left, It rained.", "The end."], "We ran."),
        (Edit(2, 4, ""), ["The end."], "We ran."),
        (Edit(4, 6, ""), ["It rained.", "The end."], "The end."),
    ],
)
def test_the_summary_and_the_chapters_follow_their_sentences(edit, picked, second_chapter):
    before = draft_of(
        sentences_of("We left. It rained. We ran. The end."), (2, 4), (6, 8), chapters=((0, "a"), (4, "b"))
    )
    (transcript, outline), _ = corrections.change_words(before, edit, Wording())
    assert [join_words(transcript.words[first:stop]) for first, stop in outline.chosen] == picked
    assert join_words(transcript.words[outline.chapters[1][0] :]).startswith(second_chapter)


def test_a_corrected_subtitle_keeps_its_lines_and_italics_and_a_typed_sound_is_no_word():
    cue = "1\n00:00:01,000 --> 00:00:04,000\n<i>Lock the gait\nat noon.</i>\n"
    corrected = rewrite(parse_transcript(cue.encode(), "a.srt"), 0, 5, "Lock the old gate at midnight.")
    assert render_transcript(corrected, "srt").split("\n")[2:4] == ["<i>Lock the old gate</i>", "<i>at midnight.</i>"]
    assert [word.tag for word in rewrite(GATE, 3, 4, "Done. [laughter]").words[3:]] == [None, "sound"]


def test_doubts_are_settled_one_by_one():
    doubts = (Span(0.0, 0.6, "unsure"), Span(1.8, 2.8, "untranscribed"), Span(3.0, 3.5, "speaker"))
    draft = draft_of(replace(GATE, doubts=doubts), (3, 4))
    for text, left in (("", ["untranscribed", "speaker"]), ("Is it shut?", ["speaker"]), ("", [])):
        draft, _ = corrections.settle_doubt(draft, 0, text, "A")
        assert [doubt.kind for doubt in doubts_of(draft.transcript)] == left
    assert sentences(draft.transcript) == ["Lock the gait.", "Is it shut?", "Done."]
    assert (draft.transcript.words[3].start, draft.transcript.words[5].end) == (1.8, 2.8)
    assert (draft.transcript.doubts, draft.outline.chosen) == ((), ((6, 7),))


@pytest.mark.parametrize(("first", "stop", "text"), [(-1, 2, "a"), (2, 2, "a"), (0, 5, "a"), (0, 1, "a " * 2001)])
def test_an_impossible_correction_is_refused(first, stop, text):
    with pytest.raises(InputError):
        rewrite(GATE, first, stop, text)


def test_one_name_for_two_speakers_merges_them():
    assert rename(GATE, {"B": "A"}).speakers == ["A"]
    for names in ({"C": "A"}, {"A": "  "}):
        with pytest.raises(InputError):
            rename(GATE, names)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.data(), st.lists(st.sampled_from(["one", "Two.", "three,", "new", "“four?”", "5"]), max_size=7))
def test_any_correction_leaves_a_sound_transcript(data, typed):
    before = sentences_of("One two. Three, four? Five one two. Three", step=0.3)
    first = data.draw(st.integers(0, 7))
    stop = data.draw(st.integers(first + 1, 8))
    after = rewrite(before, first, stop, " ".join(typed))
    written = [word.written for word in before.words]
    assert after.text.split() == written[:first] + typed + written[stop:]
    assert all(a.start < a.end <= b.start for a, b in pairwise(after.words))
    assert [i for s in after.segments for i in range(s.first, s.stop)] == list(range(len(after.words)))
    assert parse_transcript(render_transcript(after, "json").encode(), "it").words == after.words


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.data(), st.lists(st.sampled_from("The repairs cost $25 million. million, We will pay. um new".split())))
def test_the_clean_text_is_always_what_was_typed(data, typed):
    first, stop = data.draw(st.sampled_from([(0, 8), (8, 12), (0, 12)]))
    before, after = (as_shown(Transcript(words)).text.split() for words in (COST.words[:first], COST.words[stop:]))
    corrected = rewrite(COST, first, stop, " ".join(typed), wording=CLEAN)
    assert as_shown(corrected).text.split() == before + typed + after
    assert all(a.start <= a.end <= b.start for a, b in pairwise(corrected.words))
    assert parse_transcript(render_transcript(corrected, "json").encode(), "it").words == corrected.words
