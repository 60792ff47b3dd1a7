"""Fitting the pool of a recogniser's probabilities for marks with the neural punctuator's.

python -m earmark.training.fusion DATA [--model parakeet] [--output src/earmark/models/fusion.json]

The weights are learnt on dev splits, since the punctuator has read the train splits and is too sure of them. The
interviews may not be learnt from, and only choose the two settings for talk.
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from itertools import chain, product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import earmark
from earmark._base.files import cache_folder, write_text
from earmark.audio.decoding import recording_of
from earmark.audio.pitch import recording_contours
from earmark.languages.en import ENGLISH
from earmark.languages.tokens import split_words, word_key
from earmark.punctuation.decisions import choose_marks
from earmark.punctuation.evidence.fusion import TABLES, Inputs, Pool
from earmark.punctuation.evidence.layout import layout_odds
from earmark.punctuation.prosody import prosodic_features
from earmark.punctuation.registry import load_punctuator
from earmark.punctuation.speech import Break
from earmark.scoring.alignment import carry_marks
from earmark.scoring.marks import MarkCounts, count_marks
from earmark.training.corpora import read_rows
from earmark.transcript import Heard, Transcript

READING = ("speech/librispeech-en/dev.jsonl.xz", "speech/amazon-queen-en/dev.jsonl.xz")
TALK = "speech/clinic-en-bench/dev.jsonl.xz"
_START = (0.5, 0.5, 0.5, 0.5, 0, 0, 0.5, 0.5)  # the weights, which are a Pool's first fields
_STIFFNESS = 2.0  # towards them: few windows end in an hour
_BIASES = 3  # its next fields


class Examples(NamedTuple):
    """One recording's words."""

    inputs: Inputs
    layout: NDArray[np.float32]
    wanted: NDArray[np.int64]  # the reference's marks
    scored: NDArray[np.bool_]  # not beside a filler, where transcribers differ


def examples_of(heard: Transcript, reference: str) -> Examples:
    words = heard.words
    prosody = prosodic_features(words, ENGLISH.code, recording_contours(recording_of(heard)))
    marks = load_punctuator("neural").score(words, ENGLISH.code, prosody).marks
    inputs = Inputs.of(marks, words, [word.heard or Heard() for word in words], ENGLISH)
    wanted = np.array([word.kind for word in carry_marks(split_words(reference), words)])
    fillers = np.array([word_key(word.text) in ENGLISH.fillers for word in words])
    layout = layout_odds(words, [Break.NONE] * len(words), ENGLISH)
    return Examples(inputs, layout, wanted, ~(fillers | np.roll(fillers, -1)))


def fit_weights(corpora: Sequence[Sequence[Examples]]) -> Pool:
    """By maximum likelihood. Each corpus gets biases of its own, dropped afterwards, which take up its house style."""
    from scipy.optimize import minimize

    def loss(values: NDArray[np.float64]) -> float:
        weights, styles = values[: len(_START)], values[len(_START) :].reshape(-1, _BIASES)
        total = _STIFFNESS * float(np.square(weights - _START).sum())
        for corpus, style in zip(corpora, styles, strict=True):
            pool = Pool(*weights.tolist(), *style.tolist())
            for each in corpus:
                right = pool.pooled(each.inputs)[np.arange(len(each.wanted)), each.wanted]
                total -= np.log(right[each.scored] + 1e-6).sum(dtype=np.float64)
        return total

    start = np.concatenate([_START, np.zeros(_BIASES * len(corpora))])
    best = minimize(loss, start, method="L-BFGS-B", options={"eps": 1e-3}).x
    return Pool(*best[: len(_START)].round(2).tolist())


def with_best(pool: Pool, examples: Sequence[Examples], **choices: Sequence[float]) -> Pool:
    """With the values that give the best F."""

    def f_score(tried: Pool) -> float:
        counts = MarkCounts()
        for each in examples:
            made = np.array(choose_marks(tried.pooled(each.inputs) * each.layout, "end"))
            counts += count_marks(each.wanted[each.scored].tolist(), made[each.scored].tolist())
        return counts.marks.f

    trials = (pool._replace(**dict(zip(choices, values, strict=True))) for values in product(*choices.values()))
    return max(trials, key=f_score)


def _corpus(path: Path, model: str, work: Path) -> Iterator[Examples]:
    for row in read_rows(path):
        audio = path.parent / row["audio"]
        saved = work / path.parent.name / f"{audio.stem}.json"
        if not saved.exists():
            speakers = "auto" if "turns" in row else "off"
            earmark.load(audio, model=model, language=ENGLISH.code, speakers=speakers).save(saved)
        reference = row.get("text") or " ".join(turn["text"] for turn in row["turns"])
        yield examples_of(earmark.load(saved), reference)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="parakeet")
    parser.add_argument("--output", type=Path, default=TABLES)
    parser.add_argument(
        "--work", type=Path, default=cache_folder() / "training" / "fusion", help="keeps what was heard"
    )
    args = parser.parse_args()
    reading = [list(_corpus(args.data / path, args.model, args.work / args.model)) for path in READING]
    talk = list(_corpus(args.data / TALK, args.model, args.work / args.model))
    pool = fit_weights(reading)
    pool = with_best(pool, list(chain(*reading)), comma=(0, 0.2, 0.4), end=(0, 0.2, 0.4))
    pool = with_best(pool, talk, talk_comma=(0, 0.3, 0.6), talk_lone_word=(0, -1, -2, -3))
    stored: dict[str, Any] = json.loads(TABLES.read_bytes())
    stored["recognizers"][args.model] = pool._asdict()
    write_text(args.output, json.dumps(stored, indent=1) + "\n")


if __name__ == "__main__":
    main()
