import numpy as np
from tokenizers import Tokenizer, models, pre_tokenizers

from earmark.languages.tokens import split_words
from earmark.recognition.parakeet.hotwords import Booster, terms_of
from earmark.recognition.recognizer import Hints
from earmark.transcript import join_words

PIECES = ["▁Mar", "le", "au", "▁Bay", "l", "ket", "▁the", "▁bay", "<unk>"]
TEXTS = [piece.replace("▁", " ") for piece in PIECES]


def booster():
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in PIECES], unk_id=8))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    return Booster(["Marleau Bay"], tokenizer, TEXTS)


def chosen(before, **probabilities):
    row = np.array([probabilities.get(text.replace(" ", "_"), 1e-12) for text in TEXTS])
    return TEXTS[booster().choose(row, [TEXTS.index(text) for text in before])]


def test_a_name_that_has_begun_is_likely_to_go_on():
    assert chosen([" the", " Mar"], l=0.99, le=0.01) == "le"
    assert chosen([" Mar", "le", "au"], _bay=0.7, _Bay=0.3) == " Bay"


def test_what_was_clearly_said_stays():
    assert chosen([" Mar"], ket=1.0, le=1e-7) == "ket"
    assert chosen([], _the=0.99, _Mar=0.01) == " the"
    assert chosen([" the"], l=0.6, le=0.4) == "l"


def test_a_name_that_was_not_finished_is_taken_back():
    plain, boosted = split_words("From Mar low Bay to the Market."), split_words("From Marleau Bay to the Marlet.")
    assert join_words(booster().merged(plain, boosted)) == "From Marleau Bay to the Market."


def test_a_prompt_gives_its_names():
    hints = Hints.of("This is Radio Marleau. Today I use an iPhone. Okonkwo, please.", "NASA; Tom")
    assert terms_of(hints) == ["NASA", "Tom", "Radio", "Marleau", "iPhone", "Okonkwo"]
