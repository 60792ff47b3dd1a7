import io
import json
from dataclasses import dataclass

import numpy as np
import pytest
from formats.reading_aids import times

from earmark.errors import InputError
from earmark.formats import read_data
from earmark.transcript import Word

WORDS = [{"word": " olá", "start": 1, "end": 2}, {"word": " yo", "start": 3, "end": 4}]
RESULT = {"segments": [{"text": " olá yo", "words": WORDS}]}


@dataclass
class Piece:
    text: str
    start: float
    end: float


@pytest.mark.parametrize(
    "make",
    [
        lambda: RESULT,
        lambda: WORDS,
        lambda: [("olá", np.float32(1), np.int64(2)), ("yo", 3, 4)],
        lambda: [Word("olá", start=1, end=2), Word("yo", start=3, end=4)],
        lambda: (piece for piece in [Piece("olá", 1, 2), Piece("yo", 3, 4)]),
        lambda: json.dumps(RESULT).encode(),
        lambda: io.BytesIO("f 1 1.0 1.0 olá\nf 1 3.0 1.0 yo\n".encode("utf-16")),
        lambda: io.StringIO("f 1 1.0 1.0 olá\r\nf 1 3.0 1.0 yo\r\n"),
    ],
)
def test_data_reads_as_its_file_would(make):
    assert times(read_data(make())) == [("olá", 1, 2), ("yo", 3, 4)]


def test_bare_words_have_no_times():
    assert times(read_data(["hi", ",", "yo"])) == [("hi,", None, None), ("yo", None, None)]
    assert read_data([]).words == ()


@pytest.mark.parametrize("data", [7, None, object(), {"colour": "red"}, [1, 2], {"text": object()}, [("a", "soon", 1)]])
def test_other_data_is_refused_in_one_line(data):
    with pytest.raises(InputError, match=r"^the data [^\n]+$"):
        read_data(data)
