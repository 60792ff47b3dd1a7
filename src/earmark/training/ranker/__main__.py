"""Train the default summary's models: python -m earmark.training.ranker DATA"""

import argparse
from pathlib import Path

from earmark._base.files import SHIPPED_MODELS
from earmark.summary import weights, word_vectors
from earmark.summary.ranker import extracts
from earmark.training.ranker.extracts import read_corpora, train_ranker
from earmark.training.ranker.labels import read_labelled
from earmark.training.ranker.networks import encoded_examples, train_networks
from earmark.training.ranker.words import train_word_vectors

PARTS = ("extracts", "words", "networks")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=PARTS, help="the networks always read the shipped word vectors")
    parser.add_argument("--labels", type=Path, default=Path("labels/keypoints.jsonl"))
    parser.add_argument("--output", type=Path, default=SHIPPED_MODELS, help="a folder")
    args = parser.parse_args()
    parts = [args.only] if args.only else PARTS
    if "extracts" in parts:
        train_ranker(*read_corpora(args.data)).save(args.output / extracts.SHIPPED.name)
    if "words" in parts:
        train_word_vectors(args.data, args.output / word_vectors.SHIPPED.name)
    if "networks" in parts:
        examples = encoded_examples(read_labelled(args.labels, args.data))
        train_networks(examples).save(args.output / weights.SHIPPED.name)


if __name__ == "__main__":
    main()
