"""Fitting the neural punctuator's heads and biases on what its encoder makes of timed speech."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from earmark.audio.decoding import open_recording
from earmark.audio.pitch import recording_contours
from earmark.languages import language_for
from earmark.languages.tokens import word_key
from earmark.punctuation.decisions import choose_marks
from earmark.punctuation.neural.encoder import TextEncoder
from earmark.punctuation.neural.heads import Floats, Head, head_inputs, spoken_features
from earmark.punctuation.neural.punctuator import NeuralPunctuator
from earmark.punctuation.prosody import prosodic_features
from earmark.punctuation.timing import timing_features
from earmark.scoring.marks import count_marks
from earmark.training.neural.recipes import Corpus
from earmark.training.neural.windows import with_folded_pauses, without_speakers
from earmark.transcript import Word

log = logging.getLogger(__name__)
USUAL_BIAS = [0.0, 0.3, 0.3, 0.3]


class Examples(NamedTuple):
    """One recording's words."""

    marks: Floats  # (words, 4) log probabilities, to be corrected
    features: Floats
    wanted: NDArray[np.int64]  # the reference's marks
    corpus: int
    weight: float = 1.0


def fit_heads(encoder: TextEncoder, corpora: Sequence[Corpus], work: Path) -> dict[str, Head]:
    """Timing from every corpus; then pitch and energy, on top of it, from those with recordings."""
    timed, recorded = [], []
    for number, corpus in enumerate(corpora):
        log.info("reading %s", corpus.path)
        for transcript in corpus.transcripts(work):
            words = transcript.words
            marks, wanted = encoder.read(words).marks, np.array([word.kind for word in words])
            versions = []
            for version, share in _as_other_recognisers_time(words):
                features = spoken_features(version, timing_features(version), marks, corpus.language)
                versions.append(Examples(marks, features, wanted, number, corpus.weight * share))
            timed += versions
            if transcript.audio:
                contours = recording_contours(open_recording(transcript.audio))
                recorded.append((versions[0], prosodic_features(words, corpus.language, contours)))
    timing = fit_head(timed, units=96, decay=0.02, steps=5000)
    if not recorded:
        return {"timing": timing}
    voiced = [
        each._replace(marks=timing.corrected(each.marks, each.features), features=more) for each, more in recorded
    ]
    return {"timing": timing, "prosody": fit_head(voiced, units=24, decay=1.0, steps=600)}


def _as_other_recognisers_time(words: Sequence[Word]) -> Iterator[tuple[Sequence[Word], float]]:
    """The words as they are, without speakers, and with each pause folded into the word after it on a coarse grid."""
    yield words, 0.5
    yield without_speakers(words), 0.35
    yield with_folded_pauses(words), 0.15


def fit_biases(
    encoder: TextEncoder, heads: Mapping[str, Head], languages: Sequence[str], corpora: Sequence[Corpus], work: Path
) -> dict[str, list[float]]:
    """For each language, the biases with the best F over its corpora: all marks together, and a little each alone."""
    model = NeuralPunctuator(encoder, heads, {})
    biases = {}
    for language in languages:
        scored = []
        for corpus in (corpus for corpus in corpora if corpus.language == language):
            texts = [each.words for each in corpus.transcripts(work)]
            marks = np.concatenate([model.read(words, language).marks for words in texts])
            every = [word for words in texts for word in words]
            filler = np.array([word_key(word.text) in language_for(language).fillers for word in every])
            kept = ~(filler | np.roll(filler, -1))  # the commas around fillers are easy, and are not scored
            scored.append((marks[kept], np.array([word.kind for word in every])[kept].tolist()))
        biases[language] = best_bias(scored) if scored else USUAL_BIAS
    return biases


def best_bias(scored: Sequence[tuple[Floats, Sequence[int]]]) -> list[float]:
    def worth(bias: list[float]) -> float:
        counts = [count_marks(wanted, choose_marks(np.exp(marks + bias), "words")) for marks, wanted in scored]
        total = sum(4 * c.marks.f + c.stop.f + 0.3 * c.question.f - c.marks.ser for c in counts) / len(counts)
        return total - 0.005 * sum((ours - usual) ** 2 for ours, usual in zip(bias, USUAL_BIAS, strict=True))

    bias = USUAL_BIAS
    for mark in (1, 2, 3, 1, 2, 3):
        bias = max(([*bias[:mark], step / 10, *bias[mark + 1 :]] for step in range(-6, 16)), key=worth)
    return bias


def fit_head(examples: Sequence[Examples], units: int, decay: float, steps: int) -> Head:
    """Each corpus gets a bias of its own, dropped afterwards, so that the head does not learn one house's style."""
    torch.manual_seed(0)
    inputs = torch.from_numpy(np.concatenate([head_inputs(each.marks, each.features) for each in examples]))
    marks = torch.from_numpy(np.concatenate([each.marks for each in examples]))
    wanted = torch.from_numpy(np.concatenate([each.wanted for each in examples]))
    sizes = [len(each.wanted) for each in examples]
    corpora = torch.from_numpy(np.repeat([each.corpus for each in examples], sizes))
    weights = torch.from_numpy(np.repeat([each.weight for each in examples], sizes))
    hidden, output = torch.nn.Linear(inputs.shape[1], units), torch.nn.Linear(units, 4, bias=False)
    torch.nn.init.zeros_(output.weight)
    styles = torch.zeros(int(corpora.max()) + 1, 4, requires_grad=True)
    optimizer = torch.optim.AdamW([*hidden.parameters(), output.weight, styles], 5e-3, weight_decay=decay)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, steps)
    for batch in torch.multinomial(weights, steps * 512, replacement=True).view(steps, -1):
        scores = marks[batch] + output(hidden(inputs[batch]).relu()) + (styles - styles.mean(0))[corpora[batch]]
        optimizer.zero_grad()
        functional.cross_entropy(scores, wanted[batch]).backward()  # type: ignore[no-untyped-call]
        optimizer.step()
        schedule.step()
    return Head(
        *(np.ascontiguousarray(part.detach().numpy()) for part in (hidden.weight.T, hidden.bias, output.weight.T))
    )
