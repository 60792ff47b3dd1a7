"""The default summary against model-labelled key points and chapters. The figures are in docs/results/summaries.md.

python benchmarks/keypoints.py DATA given|recognised|short|curve|scale [--split dev]
"""

import argparse
import random
import re
import tempfile
from itertools import accumulate
from pathlib import Path

import numpy as np
from common import COMMAND, print_table, process_cost, read_corpus
from rapidfuzz.distance import Levenshtein

import earmark
from earmark.languages.tokens import word_key
from earmark.summary.chapters.cohesion import cohesive_edges
from earmark.summary.chapters.cuts import likeliest_edges, sure_levels
from earmark.summary.network import neighbours, probabilities
from earmark.summary.ranker.evidence import Evidence
from earmark.summary.weights import shipped_networks
from earmark.training.corpora import sentences_of
from earmark.training.ranker.labels import labelled, read_labelled
from earmark.transcript import Transcript, Word, segment_over

BUDGET, MOST_SENTENCES, NEAR = 200, 30, 100  # English words; sentences; words between a cut and the labelled one
TOLD = 0.6  # of a labelled sentence's words must be in the summary
BULLETINS, STORY_WORDS, HEADLINE_WORDS = 80, (35, 140), 8
MEASURES = ["points", "usable", "chapters", "titles"]
# Parts of the corpora's names. Each fold is measured by networks that learnt from the other two.
FOLDS = (
    ("earnings", "ami", "parlamento"),
    ("changelog", "audreytang", "cpi"),
    ("whitehouse", "presid", "europ", "mfa"),
)


def fitting(order, sizes):
    """By rank, for as long as they fit."""
    taken, left = [], BUDGET
    for item in order[:MOST_SENTENCES]:
        if sizes[item] <= left:
            taken.append(item)
            left -= sizes[item]
    return taken


def scores(labels, shares, chapters):
    """`shares` is how much of each labelled sentence the summary holds; `chapters` are first rows with titles."""
    sizes = labels.document.english_lengths
    points = labels.points[:, shares >= TOLD].max(1, initial=0).sum() / labels.points.max(1).sum()
    usable = (shares * sizes) @ labels.usable / max(shares @ sizes, 1)
    starts = np.cumsum(sizes) - sizes
    waiting = list(zip(labels.edges, labels.titles, strict=False))
    overlaps = []
    for first, title in chapters:
        if close := [chapter for chapter in waiting if abs(starts[chapter[0]] - starts[first]) <= NEAR]:
            waiting.remove(close[0])
            overlaps.append(overlap(title, close[0][1], labels.document.language))
    cuts = len(chapters) + len(labels.titles) - 2  # the first chapter's start is given
    return 100 * np.array([points, usable, 2 * (len(overlaps) - 1) / max(cuts, 1), np.mean(overlaps)])


def overlap(title, labelled_title, language):
    """The share of a title's words of four letters or more, or pairs of characters, that the other has."""
    pattern = r"\b(\w{4,5})" if language.spaced else "(?=(..))"
    ours, theirs = (set(re.findall(pattern, text.lower())) for text in (title, labelled_title))
    return len(ours & theirs) / max(len(ours), 1)


def word_rows(document):
    return np.repeat(np.arange(document.size), [sentence.stop - sentence.first for sentence in document.sentences])


def summary_scores(labels, summary, rows):
    """`rows` gives the labelled sentence of each word that was summarised."""
    counts = np.bincount(rows, minlength=labels.document.size).clip(1)
    weights = (labels.document.english_lengths / counts)[rows]
    ranges = summary.ranking(MOST_SENTENCES)
    taken = fitting(ranges, {(first, stop): weights[first:stop].sum() for first, stop in ranges})
    shares = np.bincount(np.concatenate([rows[first:stop] for first, stop in taken]), minlength=len(counts)) / counts
    return scores(labels, shares, [(rows[chapter.first], chapter.title) for chapter in summary.chapters])


def measured(data, split):
    return [
        (row, labelled(row["sentences"], row)) for row in read_corpus(data / f"summaries/keypoints/{split}.jsonl.xz")
    ]


def given_scores(labels, method="auto"):
    summary = earmark.summarize(labels.document.transcript, method=method, units="segments", sentences=MOST_SENTENCES)
    return summary_scores(labels, summary, word_rows(labels.document))


def mean_row(name, rows):
    return name, *np.mean(rows, 0).round(1)


def given(data, split):
    """From the labelled sentences."""
    transcripts = [labels for _, labels in measured(data, split)]
    rows = (
        mean_row(name, [given_scores(labels, name) for labels in transcripts]) for name in ("auto", "dlm", "lexrank")
    )
    print_table(["method", *MEASURES], rows)


def recogniser_words(data, split, row):
    """What a recogniser made of the transcript's recording, where its corpus has that."""
    if not row["source"].endswith(("ami", "earnings21-en")):
        return None
    source = next(
        each for each in read_corpus(data / row["source"] / f"{split}.jsonl.xz") if each["id"] == row["source_id"]
    )
    if "asr_words" in source:
        return [Word(text, start=start, end=end) for text, start, end, _ in source["asr_words"]]
    said = sentences_of(source["asr_sentences"], row["lang"]).words
    return [Word(word_key(word.text), speaker=word.speaker) for word in said]


def aligned(labels, heard):
    """The recognised words that fall within the labelled excerpt, and the labelled sentence of each."""
    own = [word_key(word.text) for word in labels.document.transcript.words]
    blocks = Levenshtein.opcodes(own, [word_key(word.text) for word in heard]).as_matching_blocks()
    anchors = [block for block in blocks if block.size >= 3]
    first, stop = anchors[0].b, anchors[-1].b + anchors[-1].size
    places = np.interp(
        np.arange(first, stop), *zip(*((b.b + n, b.a + n) for b in anchors for n in range(b.size)), strict=True)
    )
    return heard[first:stop], word_rows(labels.document)[places.round().astype(int)]


def recognised(data, split):
    """From bare words, through the punctuator: a recogniser's where there are any, else the transcript's own."""
    groups = {}
    for row, labels in measured(data, split):
        if heard := recogniser_words(data, split, row):
            name, (words, rows) = "a recogniser's words", aligned(labels, heard)
        else:
            name, rows = "the right words", word_rows(labels.document)
            said = labels.document.transcript.words
            words = [Word(word.text.lower(), space=word.space, speaker=word.speaker) for word in said]
        bare = Transcript(tuple(words), (segment_over(words, 0, len(words)),), row["lang"])
        both = [*summary_scores(labels, earmark.summarize(bare, sentences=MOST_SENTENCES), rows), *given_scores(labels)]
        groups.setdefault(name, []).append(both)
        groups.setdefault("all", []).append(both)
    header = ["bare words", *MEASURES, *(f"{name}, given" for name in MEASURES)]
    print_table(header, (mean_row(f"{name} ({len(rows)})", rows) for name, rows in sorted(groups.items())))


def opening(article, words):
    """Its first sentences, until they hold so many words."""
    texts = [sentence["text"] for sentence in article["sentences"]]
    sizes = np.cumsum([len(text.split()) for text in texts])
    return texts[: np.searchsorted(sizes, words) + 1]


def cut_counts(headlines, stories):
    """The right cuts, the cuts made and the cuts due, in one bulletin."""
    sentences = [*headlines, *(sentence for story in stories for sentence in story)]
    transcript = sentences_of(sentences, "en")
    starts = list(accumulate(map(len, stories), initial=len(headlines)))[1:-1]
    due = {transcript.segments[row].first for row in starts}
    made = {chapter.first for chapter in earmark.summarize(transcript, units="segments").chapters[1:]}
    return len(due & made), len(made), len(due)


def short(data, split):
    """The chapters of bulletins that are joined from the openings of news articles, and of single articles."""
    articles = read_corpus(data / f"summaries/bbc-news/{split}.jsonl.xz")
    draw = random.Random(0)
    counts = {"bulletins": [], "with headlines": [], "one story": []}
    for _ in range(BULLETINS):
        stories = [opening(each, draw.uniform(*STORY_WORDS)) for each in draw.sample(articles, draw.randint(2, 5))]
        clauses = [" ".join(story[0].split()[:HEADLINE_WORDS]).rstrip(".,") for story in stories[:3]]
        counts["bulletins"].append(cut_counts([], stories))
        counts["with headlines"].append(cut_counts([", ".join(clauses) + "."], stories))
        counts["one story"].append(cut_counts([], [opening(draw.choice(articles), draw.uniform(80, 500))]))
    rows = ((name, *np.sum(each, 0)) for name, each in counts.items())
    print_table([f"{BULLETINS} texts", "right cuts", "cuts made", "cuts due"], rows)


def curve(data, _):
    """One network on genres that it has not learnt from, by how many transcripts it has; the choice is by key alone."""
    from earmark.training.ranker import sentences
    from earmark.training.ranker.networks import encoded_examples

    examples = encoded_examples(read_labelled(Path(__file__).parents[1] / "labels/keypoints.jsonl", data))
    usual = shipped_networks().usual
    names = list(Evidence(examples[0].labels.document, examples[0].encoded, usual).named_inputs())
    rows = [sentences.sentence_rows(labels, Evidence(labels.document, encoded, usual)) for labels, encoded in examples]
    order = np.random.default_rng(0).permutation(len(examples))

    def held_out(fold, count):
        inside = [any(part in labels.source for part in fold) for labels, _ in examples]
        learnt = [rows[number] for number in order if not inside[number]][:count]
        epochs = round(sentences.SENTENCES.epochs * (len(examples) / count) ** 0.5)  # few transcripts need more passes
        network = sentences.fit_sentences(learnt, names, sentences.SENTENCES._replace(members=1, epochs=epochs))
        for number in np.flatnonzero(inside):
            labels, inputs = examples[number].labels, rows[number].inputs.astype(np.float32)
            key, usable, opens = probabilities(network, inputs, neighbours([len(inputs)])).T
            sizes = labels.document.english_lengths
            taken = fitting(np.argsort(-key * usable**0.5 / (sizes + 8)), sizes)
            shares = np.isin(np.arange(len(sizes)), taken).astype(float)
            edges = likeliest_edges(labels.document, opens, sure_levels(cohesive_edges(labels.document)))
            yield scores(labels, shares, [(first, "") for first in edges[:-1]])[:-1]

    counts = (25, 50, 100, 200, 400)
    table = (mean_row(count, [each for fold in FOLDS for each in held_out(fold, count)]) for count in counts)
    print_table(["transcripts learnt from", *MEASURES[:-1]], table)


def scale(data, _):
    """The command's CPU time and memory on punctuated talk, beside punctuating the same words."""
    talks = [row["text"] for row in read_corpus(data / "text/en-whitehouse/train.jsonl.xz")[:100]]
    words = " ".join(talks).split()

    def row(count, folder):
        path = Path(folder, "talk.txt")
        path.write_text(" ".join(words[:count]), "utf-8")
        commands = (["summarize"], ["summarize", "--method", "dlm"], ["punctuate", "--redo"])
        costs = [process_cost([*COMMAND, *command, path]) for command in commands[: 3 if count < 10_000 else 2]]
        return count, *(f"{cost.cpu:.1f} s, {cost.megabytes:.0f} MB" for cost in costs)

    with tempfile.TemporaryDirectory() as folder:
        print_table(["words", "auto", "dlm", "punctuating"], (row(count, folder) for count in (300, 9_000, 90_000)))


def main():
    parts = {part.__name__: part for part in (given, recognised, short, curve, scale)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--split", default="test")
    args = parser.parse_args()
    parts[args.part](args.data, args.split)


if __name__ == "__main__":
    main()
