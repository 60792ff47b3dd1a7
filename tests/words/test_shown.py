import pytest

from earmark.transcript import Segment, Transcript, Word
from earmark.words.shown import as_shown, shown_spans, shown_words

#  0    1     2    3       4       5  6     7
#  Um.  Up    ten  per     cent,   uh, again.
#  --   Up    [-- 10%, ---------]  --  again.
WORDS = (
    Word("Um", ".", 0, 1, shown=""),
    Word("Up", "", 1, 2),
    Word("ten", "", 2, 3, confidence=0.9, shown="10%,"),
    Word("per", "", 3, 4, confidence=0.4, shown="", absorbed=True),
    Word("cent", ",", 4, 5, shown="", absorbed=True),
    Word("uh", ",", 5, 6, shown=""),
    Word("again", ".", 6, 7),
)
TRANSCRIPT = Transcript(WORDS, (Segment(0, 1, 0, 1), Segment(1, 7, 1, 7)))


def test_a_figure_is_one_word_with_the_time_of_its_own_words():
    shown = as_shown(TRANSCRIPT)
    assert shown.text == "Up 10%, again."
    assert shown.words[1] == Word("10%", ",", 2, 5, confidence=0.4)
    assert list(shown_spans(WORDS)) == [(1, 2), (2, 5), (6, 7)]


def test_segments_stay_one_for_one():
    assert as_shown(TRANSCRIPT).segments == (Segment(0, 0, 0, 1), Segment(0, 3, 1, 7))


def test_what_is_shown_is_shown_as_it_is():
    shown = as_shown(TRANSCRIPT)
    assert as_shown(shown) is shown


@pytest.mark.parametrize(
    ("word", "parts"),
    [
        (Word("us", ".", shown="U.S."), ("", "U.S", ".")),
        (Word("us", "", shown="U.S."), ("", "U.S.", "")),
        (Word("etc.", ",", shown="etc."), ("", "etc.", "")),
        (Word("yes", lead="- ", shown="- Yes"), ("- ", "Yes", "")),
        (Word("oui", "?", shown="oui ?"), ("", "oui", " ?")),
    ],
)
def test_signs_are_parted_from_the_shown_text(word, parts):
    [shown] = shown_words([word])
    assert (shown.lead, shown.text, shown.mark) == parts
