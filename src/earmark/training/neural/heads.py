"""Fitting the neural punctuator's heads and biases on what its encoder makes of timed speech."""

import logging
from collections.abc import Callable, Sequence
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from earmark._base.files import SHIPPED_MODELS
from earmark.audio.decoding import open_recording
from earmark.audio.pitch import recording_contours
from earmark.languages import language_for
from earmark.languages.tokens import word_key
from earmark.punctuation.decisions import choose_marks
from earmark.punctuation.neural.encoder import TextEncoder
from earmark.punctuation.neural.heads import Floats, Head, borrowed, head_inputs, heads_in, spoken_features
from earmark.punctuation.neural.punctuator import NeuralPunctuator
from earmark.punctuation.prosody import prosodic_features
from earmark.punctuation.timing import TIMING_NAMES, timing_features
from earmark.scoring.marks import count_marks
from earmark.training.neural.recipes import Corpus
from earmark.training.neural.windows import IGNORED, with_folded_pauses, without_speakers
from earmark.transcript import Word

log = logging.getLogger(__name__)
USUAL_BIAS = [0.0, 0.3, 0.3, 0.3]
_BATCH = 512
_AFRESH: dict[str, dict[str, Any]] = {
    "timing": {"units": 96, "decay": 0.02, "steps": 5000},
    "prosody": {"units": 24, "decay": 1.0, "steps": 600},
}
_GOING_ON = {
    "timing": _AFRESH["timing"] | {"steps": 800, "rate": 5e-4, "dropout": 0.05},
    "prosody": _AFRESH["prosody"] | {"decay": 0.3, "steps": 500, "rate": 1e-3, "dropout": 0.2},
}
# The recordings take turns at being timed as other recognisers would time them.
_RETIMINGS: Sequence[Callable[[Sequence[Word]], Sequence[Word]]] = (
    *(list, list, without_speakers) * 2,
    with_folded_pauses,
)


class Examples(NamedTuple):
    """One recording's words."""

    marks: Floats  # (words, 4) log probabilities, to be corrected
    features: Floats
    wanted: NDArray[np.int64]  # the reference's marks, or IGNORED
    corpus: int
    weight: float = 1.0

    def at(self, kept: NDArray[np.bool_]) -> "Examples":
        return self._replace(wanted=np.where(kept, self.wanted, IGNORED))


def text_heads() -> dict[str, Head]:
    """The shipped heads for an encoder that reads text alone, from the first stage of training."""
    with np.load(SHIPPED_MODELS / "neural" / "text-heads.npz") as arrays:
        return heads_in(arrays)


def fit_heads(encoder: TextEncoder, corpora: Sequence[Corpus], work: Path) -> dict[str, Head]:
    """Timing from every corpus; then pitch and energy, on top of it, from those with recordings.

    An encoder that hears has learnt from the same times, which leaves them little to teach a new head. So its heads go
    on from those for text alone.
    """
    timed, recorded = [], []
    for number, corpus in enumerate(corpora):
        log.info("reading %s", corpus.path)
        for transcript, retime in zip(corpus.transcripts(work), cycle(_RETIMINGS)):
            words = transcript.words
            timing = timing_features(retime(words))
            marks = encoder.read(words, timing).marks
            wanted = np.array([word.kind for word in words])
            spoken = spoken_features(words, timing, marks, corpus.language)
            examples = Examples(marks, spoken, wanted, number, corpus.weight)
            # Where clips were joined the pause is unknown, which would itself give the mark away.
            timed.append(examples.at(timing[:, TIMING_NAMES.index("pause_known")] > 0))
            if transcript.audio:
                contours = recording_contours(open_recording(transcript.audio))
                recorded.append((examples, prosodic_features(words, corpus.language, contours)))
    starts = borrowed(text_heads()) if encoder.hears else {}
    schedules = _GOING_ON if encoder.hears else _AFRESH
    timing_head = fit_head(timed, start=starts.get("timing"), **schedules["timing"])
    if not recorded:
        return {"timing": timing_head}
    voiced = [
        each._replace(marks=timing_head.corrected(each.marks, each.features), features=prosody)
        for each, prosody in recorded
    ]
    return {"timing": timing_head, "prosody": fit_head(voiced, start=starts.get("prosody"), **schedules["prosody"])}


def fit_biases(
    model: NeuralPunctuator, languages: Sequence[str], corpora: Sequence[Corpus], work: Path
) -> dict[str, list[float]]:
    """For each language, the biases with the best F over its corpora: all marks together, and a little each alone.

    A language without corpora keeps those that the model has.
    """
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
        biases[language] = best_bias(scored) if scored else list(model.biases.get(language, USUAL_BIAS))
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


def fit_head(
    examples: Sequence[Examples],
    units: int,
    decay: float,
    steps: int,
    *,
    rate: float = 5e-3,
    dropout: float = 0.0,
    start: Head | None = None,
) -> Head:
    """Each corpus gets a bias and a temperature of its own, dropped afterwards.

    So the head learns neither one house's style, nor how far to trust an encoder on the text that it was trained on.
    """
    torch.manual_seed(0)
    inputs = torch.from_numpy(np.concatenate([head_inputs(each.marks, each.features) for each in examples]))
    marks = torch.from_numpy(np.concatenate([each.marks for each in examples]))
    wanted = torch.from_numpy(np.concatenate([each.wanted for each in examples]))
    sizes = [len(each.wanted) for each in examples]
    corpora = torch.from_numpy(np.repeat([each.corpus for each in examples], sizes))
    weights = torch.from_numpy(np.repeat([float(each.weight) for each in examples], sizes)) * (wanted != IGNORED)
    first_feature = inputs.shape[1] - examples[0].features.shape[1]

    hidden, output = torch.nn.Linear(inputs.shape[1], units), torch.nn.Linear(units, 4, bias=False)
    torch.nn.init.zeros_(output.weight)
    if start:
        hidden.weight.data = torch.tensor(start.hidden.T)
        hidden.bias.data = torch.tensor(start.bias)
        output.weight.data = torch.tensor(start.output.T)
    styles = torch.zeros(int(corpora.max()) + 1, 4, requires_grad=True)
    sharpness = torch.ones(len(styles), 1, requires_grad=True)
    kept = {"params": [*hidden.parameters(), output.weight], "weight_decay": decay}
    dropped = {"params": [styles, sharpness], "weight_decay": 0, "lr": 2e-2}
    optimizer = torch.optim.AdamW([kept, dropped], rate)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, steps)
    for batch in torch.multinomial(weights, steps * _BATCH, replacement=True).view(steps, -1):
        given, corpus = inputs[batch], corpora[batch]
        given[:, first_feature:] = functional.dropout(given[:, first_feature:], dropout)
        style = styles[corpus] - styles.mean(0)
        scores = marks[batch] * sharpness[corpus] + style + output(hidden(given).relu())
        optimizer.zero_grad()
        functional.cross_entropy(scores, wanted[batch]).backward()  # type: ignore[no-untyped-call]
        optimizer.step()
        schedule.step()
    arrays = (hidden.weight.T, hidden.bias, output.weight.T)
    return Head(*(np.ascontiguousarray(array.detach().numpy()) for array in arrays))
