"""The summary methods against people's extracts and against sumy. The figures are in docs/results/papers.md.

python benchmarks/summaries.py DATA tables|peers|tune|speed|scale
"""

import argparse
import json
import re
import tempfile
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from statistics import fmean
from types import SimpleNamespace

import numpy as np
from common import COMMAND, cpu_seconds, print_table, process_cost, read_corpus

import earmark
from earmark.experiments.summaries import BASELINE, METHODS, Trial, index_items, table_of
from earmark.experiments.summary_corpus import MANUAL, RECOGNISED, read_items
from earmark.experiments.tuning import tune as tuned_parameters
from earmark.settings.summary import SummarySettings
from earmark.settings.tuned import TUNED
from earmark.transcript import join_words

COLUMNS = {  # the corpus, which of its transcripts, and the corpora that make its external collection
    "ami": ("ami", MANUAL, ["ami/train"]),
    "ami-asr": ("ami", RECOGNISED, ["ami/train"]),
    "vcsum": ("vcsum", MANUAL, ["vcsum/dev"]),
    "cstnews": ("cstnews", MANUAL, ["cstnews/train", "temario/train"]),
}
TUNED_ON = ("ami", "vcsum", "cstnews")
PEERS = ("sumy-lexrank", "sumy-lsa", "sumy-luhn")


@cache
def corpus(data, name):
    return read_corpus(data / "summaries" / f"{name}.jsonl.xz")


@cache
def items_of(data, name):
    return read_items(data / "summaries" / f"{name}.jsonl.xz")


def trial_of(args, column, split):
    name, kind, external = COLUMNS[column]
    items = items_of(args.data, f"{name}/{split}")[kind]
    others = [item for part in external for item in items_of(args.data, part)[MANUAL]]
    if f"{name}/{split}" in external:  # no document may be its own feedback
        items, others = items[::2], others[1::2]
    return Trial(items, index_items(others, args.cache / f"{name}-{split}.index"))


def print_scores(scores):
    """ROUGE-2 and its lead over the baseline, from a table of the experiment's."""
    rows = table_of("", list(scores), scores, {}).rows
    cell = "{:.1f} [{:+.1f}, {:+.1f}]".format
    print_table(
        ["method", *scores[BASELINE]],
        (
            [method, *(cell(own.value, lead.low, lead.high) for own, lead in zip(row[1::4], row[3::4], strict=True))]
            for method, row in rows.items()
        ),
    )


def tables(args):
    """The paper's methods with their defaults, and `auto`."""
    trials = {column: trial_of(args, column, args.split) for column in args.columns}
    methods = [method for method in METHODS if method in (BASELINE, *(args.methods or METHODS))]
    print_scores({method: {name: trial.scores(method, {}) for name, trial in trials.items()} for method in methods})


def tune(args):
    """Each method's defaults: the parameters with the best mean ROUGE-2 over three dev splits."""
    trials = [trial_of(args, column, "dev") for column in TUNED_ON]
    untuned = vars(SummarySettings())

    def score(method, parameters):
        start = {name: untuned[name] for name in TUNED.get(method, ())}
        return fmean(trial.rouge_2(method, start | parameters) for trial in trials)

    for method, parameters in tuned_parameters(args.methods or METHODS, score).items():
        print(f"{method}: {parameters}, ROUGE-2 {score(method, parameters):.1f}, untuned {score(method, {}):.1f}")


def texts_of(transcript):
    return [join_words(transcript.words_of(segment)) for segment in transcript.segments]


def sumy_order(transcript, method):
    """With sumy's stemmer and stop words, and a tokeniser that needs no download."""
    import rjieba
    from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
    from sumy.nlp.stemmers import Stemmer
    from sumy.summarizers import lex_rank, lsa, luhn
    from sumy.utils import get_stop_words

    language = {"en": "english", "pt": "portuguese", "zh": "chinese"}[transcript.language]
    split = rjieba.cut if language == "chinese" else re.compile(r"[^\W\d_][\w'-]*").findall
    tokeniser = SimpleNamespace(to_words=lambda text: [word for word in split(text) if word[0].isalpha()])
    kind = {"sumy-lexrank": lex_rank.LexRankSummarizer, "sumy-lsa": lsa.LsaSummarizer, "sumy-luhn": luhn.LuhnSummarizer}
    summarizer, ranked = kind[method](Stemmer(language)), []
    summarizer.stop_words = get_stop_words(language)
    document = ObjectDocumentModel([Paragraph([Sentence(text, tokeniser) for text in texts_of(transcript)])])
    summarizer(document, lambda best_first: ranked.extend(info.order for info in best_first) or [])
    return ranked


def sumy_orders(args, name, transcripts, method):
    """The CPU seconds and each transcript's order, kept in --cache since sumy is slow."""
    path = args.cache / f"{name}-{args.split}-{method}.json"
    if not path.exists():
        sumy_order(replace(transcripts[0], segments=transcripts[0].segments[:5]), method)  # its imports are not timed
        path.write_text(json.dumps(cpu_seconds(lambda: [sumy_order(each, method) for each in transcripts])))
    return json.loads(path.read_text())


def peers(args):
    scores = {method: {} for method in (BASELINE, *PEERS)}
    for column in args.columns:
        name, kind, _ = COLUMNS[column]
        trial = Trial(items_of(args.data, f"{name}/{args.split}")[kind])
        scores[BASELINE][column] = trial.scores(BASELINE, {})
        for peer in PEERS:
            orders = sumy_orders(args, column, [item.transcript for item in trial.items], peer)[1]
            pairs = zip(trial.items, orders, strict=True)
            scores[peer][column] = np.array([item.rouge(order, trial.ratio) for item, order in pairs])
    print_scores(scores)


def write_segments(path, sentences):
    segments = [{key: value for key, value in sentence.items() if value is not None} for sentence in sentences]
    path.write_text(json.dumps({"language": "en", "segments": segments}))
    return path


def speed(args):
    """CPU seconds for AMI's meetings. sumy's exclude its start-up and reading the files."""
    name = f"ami/{args.split}"
    transcripts = [item.transcript for item in items_of(args.data, name)[MANUAL]]
    peer = sumy_orders(args, "ami", transcripts, "sumy-lexrank")[0]
    files = [write_segments(args.cache / f"{row['id']}.json", row["sentences"]) for row in corpus(args.data, name)]
    rows = [["sumy-lexrank", f"{peer:.1f}", 1, "", "", ""]]
    for method in ("lexrank", "irm+prior"):
        call = partial(earmark.summarize, method=method, units="segments")
        seconds = cpu_seconds(lambda call=call: [call(transcript).sentences for transcript in transcripts], 2)[0]
        command = [*COMMAND, "summarize", "--units", "segments", "--method", method]
        whole = process_cost([*command, *files, "-d", args.cache / "out", "--force"]).cpu
        one = process_cost([*command, files[0]]).cpu
        rows.append(
            [method, f"{seconds:.2f}", round(peer / seconds), f"{whole:.2f}", round(peer / whole), f"{one:.2f}"]
        )
    print_table(["method", "Python call", "times sumy", "command", "times sumy", "command, one meeting"], rows)


def scale(args):
    """50,000 sentences through the command, and a collection of 100,000 articles shuffled from real sentences."""
    spoken = [s | {"start": None, "end": None} for row in corpus(args.data, "ami/train") for s in row["sentences"]]
    news = [s["text"] for row in corpus(args.data, "bbc-news/train") for s in row["sentences"]]
    long = write_segments(args.cache / "long.json", [{"text": text} for text in news[:25_000]] + spoken[:25_000])
    internal = [
        m for m in METHODS[1:] if not {"rm", "smm"} & set(m.split("+")) and m not in ("irm", "ismm", "dlm+prior")
    ]
    command = [*COMMAND, "summarize", "--units", "segments", "--ratio", "0.1", "--method"]
    jobs = {method: [*command, method, long] for method in args.methods or internal}
    with tempfile.TemporaryDirectory() as folder:
        random, index = np.random.default_rng(0), args.cache / "archive.index"
        for number, firsts in enumerate(random.integers(len(news), size=(args.articles, 4))):
            Path(folder, f"{number}.txt").write_text("\n".join(t for first in firsts for t in news[first : first + 5]))
        unseen = [s for row in corpus(args.data, "bbc-news/test") for s in row["sentences"]][:1000]
        asked = [write_segments(args.cache / "asked.json", unseen), "--collection", index]
        if args.articles:
            jobs[f"index {args.articles:,} articles"] = [*COMMAND, "index", folder, "-o", index]
            jobs |= {f"{method}, 1,000 sentences": [*command, method, *asked] for method in ("rm", "smm+ismm+prior")}
        costs = ((name, process_cost(job)) for name, job in jobs.items())
        print_table(["job", "CPU s", "MB"], ([name, f"{c.cpu:.1f}", round(c.megabytes)] for name, c in costs))


def main():
    parts = {part.__name__: part for part in (tables, peers, tune, speed, scale)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("part", choices=parts, nargs="?", default="tables")
    parser.add_argument("--split", default="test")
    parser.add_argument("--columns", nargs="+", choices=COLUMNS, default=list(COLUMNS))
    parser.add_argument("--methods", nargs="+")
    parser.add_argument("--articles", type=int, default=100_000, help="for scale")
    parser.add_argument("--cache", type=Path, help="a folder that keeps sumy's results between runs")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        args.cache = args.cache or Path(folder)
        args.cache.mkdir(parents=True, exist_ok=True)
        parts[args.part](args)


if __name__ == "__main__":
    main()
