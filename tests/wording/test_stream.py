import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from earmark.languages.tokens import split_words
from earmark.transcript import join_words
from earmark.wording import Glossary, WordingStream
from earmark.words.shown import shown_words

TEXT = (
    "Um, we, uh, we made one billion two hundred ninety five million dollars in twenty twenty, um. "
    "Ask Ada Love lace on March third in the u s, at nine thirty a m. It rose five to ten percent."
)
GLOSSARY = Glossary.parse("Ada Lovelace")


def streamed(words, ahead=0, **options):
    """What each push gives, and then the flush."""
    stream = WordingStream("en", **options)
    unmarked = [word._replace(mark="") for word in words]
    return [stream.push([word], unmarked[at + 1 : at + 1 + ahead]) for at, word in enumerate(words)] + [stream.flush()]


@pytest.mark.parametrize("ahead", [0, 1, 4])
def test_a_stream_shows_what_a_file_does(shown, ahead):
    given_out = [word for words in streamed(split_words(TEXT), ahead, glossary=GLOSSARY) for word in words]
    assert join_words(shown_words(given_out)) == shown(TEXT, glossary=GLOSSARY)


def test_an_ordinary_word_waits_for_one_more_at_most():
    words = split_words("The ferry will run all day.")
    assert [len(each) for each in streamed(words)] == [0, 1, 1, 1, 1, 2, 0]
    assert [len(each) for each in streamed(words, ahead=1)] == [1, 1, 1, 1, 1, 1, 0]


def test_verbatim_words_never_wait():
    assert [len(each) for each in streamed(split_words("Um, twenty five"), clean=False)] == [1, 1, 1, 0]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from([*TEXT.split(), "a", "hundred", "point", "five."]), max_size=60), st.integers(0, 4))
def test_every_word_comes_out_once_and_no_figure_is_parted(tokens, ahead):
    words = split_words(" ".join(tokens))
    pushes = streamed(words, ahead)
    assert [word.written for each in pushes for word in each] == [word.written for word in words]
    assert not any(each[0].absorbed for each in pushes if each)
