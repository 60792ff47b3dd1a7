import json

import pytest
from factories import earmark_command, transcript_of
from hypothesis import given, settings
from hypothesis import strategies as st

import earmark
from earmark.formats import parse_text, render_transcript
from earmark.transcript import Word
from earmark.wording import Glossary, is_unedited, reword
from earmark.words.shown import as_shown

SAID = "Um, we we made twenty five million dollars, said Monroe."
CLEAN = "We made $25 million, said Monroe."
PIECES = """um, Uh. mm a I i the the, twenty five hundred thousand million point oh and half percent dollars cents 7 $3
    1,000 9am March second first q u s dot com at to "um" b- th-the not had ( ) - … ? vinte e mil milhões vírgula às de
    maio primeiro R$ ponto 呃， 我 百分之 五 点 二 万 亿 两 零 十 年 月 下午 个 。 Monroe ٣ ² 1.2.3""".split()


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25), st.sampled_from(["en", "pt", "zh", "es", "fr", "xx"]))
def test_what_was_said_is_kept_whatever_is_shown(tokens, language):
    transcript = transcript_of(" ".join(tokens), language, step=0.3)
    worded = reword(transcript, glossary=Glossary.parse("Monro\n唐鳳"))
    assert reword(worded, clean=False) == transcript
    assert reword(worded, glossary=Glossary.parse("Monro\n唐鳳")) == worded
    shown = as_shown(worded)
    assert all(word.text and word.start < word.end for word in shown.words)
    assert ("not" in tokens) == ("not" in shown.text.lower())


def test_a_figure_takes_the_time_of_all_its_words_and_no_more():
    words = as_shown(reword(transcript_of("up twenty five percent, um, again", step=1))).words
    assert [(word.text, word.start, word.end) for word in words] == [("up", 0, 1), ("25%", 1, 4), ("again", 5, 6)]


def test_a_long_silence_parts_two_numbers():
    words = [Word("twenty", start=0, end=1), Word("five", start=9, end=10)]
    assert as_shown(reword(transcript_of("x y").with_words(words))).text == "20 five"


def test_tags_and_words_of_another_language_follow_their_own_rules():
    words = [Word("um", lead="[", mark="]", tag="sound"), Word("um"), Word("yes"), Word("um", language="pt")]
    assert [word.shown for word in reword(transcript_of("a b c d").with_words(words)).words] == [None, "", None, None]


@pytest.mark.parametrize(
    ("text", "written", "unedited"),
    [
        (SAID, False, True),
        (SAID, True, True),
        ("we made twenty five million dollars", True, True),
        ("We made twenty five million dollars.", True, False),
        ("The ER is 5 mm away.", True, False),
        ("我们，呃，明天走。", True, True),
        ("这个金额很大。", True, False),
        (f"1\n00:00:01,000 --> 00:00:04,000\n{SAID}\n", True, False),
        ("1\n00:00:01,000 --> 00:00:04,000\num we made twenty five\n", True, True),
    ],
)
def test_what_counts_as_unedited(text, written, unedited):
    assert is_unedited(parse_text(text, "test"), written=written) == unedited


@pytest.fixture
def recognized(tmp_path):
    words = [{"word": f" {word}", "start": at, "end": at + 0.9} for at, word in enumerate(SAID.split())]
    path = tmp_path / "talk.json"
    path.write_text(json.dumps({"language": "en", "segments": [{"start": 0, "end": 10, "text": SAID, "words": words}]}))
    return path


def test_convert_is_verbatim_unless_asked(recognized, tmp_path):
    (tmp_path / "names.txt").write_text("Monro\n")
    assert earmark_command("convert", recognized, "-f", "txt").stdout.strip() == SAID
    options = ["-f", "txt", "--wording", "clean", "--glossary", tmp_path / "names.txt"]
    done = earmark_command("convert", recognized, *options)
    assert done.stdout.strip() == CLEAN.replace("Monroe", "Monro")
    assert "Monroe → Monro" in done.stderr


def test_subtitles_are_clean_and_never_part_a_figure(recognized):
    cues = earmark.subtitle(recognized, max_line_width=12, max_line_count=1).cues
    lines = [" ".join(word.written for word in line) for cue in cues for line in cue.lines]
    assert " ".join(lines) == CLEAN
    assert "$25 million," in lines


def test_json_keeps_what_was_said_and_how_it_is_shown(recognized):
    stored = render_transcript(earmark.punctuate(recognized, wording="clean"), "json")
    assert json.loads(stored)["text"] == SAID
    assert as_shown(parse_text(stored, "test")).text == CLEAN
