"""The neural punctuator: an encoder reads the text and its timing, and heads weigh timing, then pitch and energy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from earmark._base.model_files import reading_model
from earmark.punctuation.maxent.punctuator import load_maxent
from earmark.punctuation.maxent.shipped import shipped_folders
from earmark.punctuation.maxent.spellings import spelling
from earmark.punctuation.model import Scores
from earmark.punctuation.neural.encoder import Reading, TextEncoder, normalized
from earmark.punctuation.neural.heads import Floats, Head, borrowed, heads_in, spoken_features
from earmark.punctuation.neural.shipped import FOLDER, read_graph, read_splitter, shipped_splitter, whole_graph
from earmark.punctuation.timing import timing_features
from earmark.transcript import Word

_SAY_IN_WHETHER, _SAY_IN_WHICH = np.float32(0.25), np.float32(0.6)  # the small model's share in a word's capitals
_LEAST_PROBABILITY = 1e-4


@dataclass(frozen=True)
class NeuralPunctuator:
    encoder: TextEncoder
    heads: Mapping[str, Head]  # "timing" and "prosody"
    biases: Mapping[str, Sequence[float]]  # by language, added to each mark's score: the best F is not at even odds

    @property
    def languages(self) -> Sequence[str]:
        return list(self.biases)

    def score(self, words: Sequence[Word], language: str, prosody: Floats | None = None) -> Scores:
        reading = self.read(words, language, prosody)
        marks = reading.marks + np.array(self.biases[language], np.float32)
        cases = _with_names(reading.cases, words, language) if language in shipped_folders() else np.exp(reading.cases)
        return Scores(np.exp(normalized(marks)), cases, reading.listed)

    def read(self, words: Sequence[Word], language: str, prosody: Floats | None = None) -> Reading:
        """Given whatever is known of how the words were said."""
        if not any(word.start is not None and not word.estimated for word in words):
            return self.encoder.read(words)
        timing = timing_features(words)
        reading = self.encoder.read(words, timing)
        spoken = spoken_features(words, timing, reading.marks, language)
        marks = self.heads["timing"].corrected(reading.marks, spoken)
        if prosody is not None:
            marks = self.heads["prosody"].corrected(marks, prosody)
        return reading._replace(marks=marks)

    def spelling(self, key: str, language: str) -> str | None:
        return spelling(key, language)


def _with_names(cases: Floats, words: Sequence[Word], language: str) -> Floats:
    """The small model has read far more names. It has some say in whether a word has capitals, and most in which."""
    known = np.log(load_maxent().score([Word(word.text) for word in words], language).cases + _LEAST_PROBABILITY)
    mixed = np.exp(normalized(cases + (known - cases) * _SAY_IN_WHETHER))
    forms = np.exp(normalized((cases + (known - cases) * _SAY_IN_WHICH)[:, 1:]))
    return np.hstack([mixed[:, :1], (1 - mixed[:, :1]) * forms])


def load_neural(folder: Path | None = None) -> NeuralPunctuator:
    """The model in a folder, or the shipped one."""
    folder = folder or FOLDER
    with reading_model(folder, "neural") as (settings, arrays):
        encoder, heads = load_encoder(folder), heads_in(arrays)
        if encoder.hears and not settings.get("heads_fit_encoder"):  # they were fitted on text alone
            heads = borrowed(heads)
        return NeuralPunctuator(encoder, heads, settings["biases"])


def load_encoder(folder: Path) -> TextEncoder:
    try:
        if folder == FOLDER:
            return TextEncoder(whole_graph(), shipped_splitter())
        return TextEncoder(read_graph(folder), read_splitter(folder))
    except OSError:
        raise
    except Exception as error:  # three libraries read these files, and share no class of error
        raise ValueError(error) from error
