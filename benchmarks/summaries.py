"""The summariser against people's extracts and against sumy. See docs/summary-results.md.

python benchmarks/summaries.py DATA tables|transfer|chapters|speed|scale
"""

import argparse
import json
import math
import re
import tempfile
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from common import COMMAND, cpu_seconds, print_table, process_cost, read_corpus

import earmark
from earmark.languages.tokens import HAN
from earmark.scoring.rouge import score_rouge
from earmark.settings.summary import SummarySettings
from earmark.summary import METHODS, make_summary
from earmark.summary.collection.index import build_index
from earmark.summary.document import Document
from earmark.summary.ranker.choice import Choice
from earmark.summary.ranker.model import shipped_ranker
from earmark.training import ranker as training
from earmark.transcript import Segment, join_words

COLUMNS = {  # the corpus, its text, and the corpora that make its external collection
    "ami": ("ami", "sentences", ["ami/train"]),
    "ami-asr": ("ami", "asr_sentences", ["ami/train"]),
    "ami-bare": ("ami", "asr_sentences", ["ami/train"]),
    "vcsum": ("vcsum", "sentences", ["vcsum/dev"]),
    "cstnews": ("cstnews", "sentences", ["cstnews/train", "temario/train"]),
}
FEEDBACK = ["rm", "irm", "rm+irm", "smm", "ismm", "smm+ismm"]
PEERS = ["sumy-lexrank", "sumy-lsa", "sumy-luhn"]
TABLES = {
    "The default and the peers": ["auto", "lead", *PEERS],
    "Table 1": ["vsm", "dlm", "lsa", "mrw", "lexrank", "submodular", "ilp", "vsm-mmr", "dlm-mmr"],
    "Table 2": FEEDBACK,
    "Table 3": [f"{name}+prior" for name in ["dlm", *FEEDBACK]],
}


@cache
def corpus(data, name):
    return read_corpus(data / "summaries" / f"{name}.jsonl.xz")


def transcripts_of(args, name, key="sentences"):
    return [training.transcript_of(row[key], row["lang"][:2]) for row in corpus(args.data, name)]


def repunctuated(transcript, punctuator):
    """From words and speakers alone: no marks, capitals, times or sentence boundaries."""
    words = tuple(word._replace(text=word.text.lower(), mark="", lead="") for word in transcript.words)
    return earmark.punctuate(
        replace(transcript, words=words, segments=(Segment(0, len(words)),)), punctuator=punctuator
    )


def texts_of(transcript):
    return [join_words(transcript.words_of(segment)) for segment in transcript.segments]


def rouge_at_a_tenth(row, transcript, order):
    """ROUGE-1, -2 and -L F of the best sentences, the last of them cut so that they hold a tenth of the words."""
    pattern = f"[{HAN}]|[A-Za-z0-9]+" if transcript.language == "zh" else r"\S*\w\S*"
    words = [re.findall(pattern, text) for text in texts_of(transcript)]
    left, taken = math.ceil(sum(map(len, words)) / 10), {}
    for index in order:
        taken[index] = words[index][:left]
        left -= len(taken[index])
    references = [" ".join(row["sentences"][i]["text"] for i in extract) for extract in row["extracts"]]
    summary = " ".join(word for index in sorted(taken) for word in taken[index])
    return [100 * s.f for s in score_rouge(summary, references or row["abstracts"], transcript.language).values()]


def our_order(transcript, method, collection):
    external = collection if {"rm", "smm"} & set(method.split("+")) else None
    ratio = 0.11 if method == "ilp" else 0.2  # the solver's choice is best as a whole, not in its first half
    summary = make_summary(transcript, SummarySettings(method=method, ratio=ratio, collection=external, time_limit=2))
    return [sentence.index for sentence in sorted(summary.sentences, key=lambda sentence: sentence.rank)]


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


def column_scores(args, column, methods):
    """For each method, (documents, 3)."""
    name, key, external = COLUMNS[column]
    rows, transcripts = corpus(args.data, f"{name}/{args.split}"), transcripts_of(args, f"{name}/{args.split}", key)
    if column.endswith("bare"):
        transcripts = [repunctuated(transcript, args.punctuator) for transcript in transcripts]
        column += f"-{Path(args.punctuator).name}"
    texts = [[s["text"] for s in row["sentences"]] for part in external for row in corpus(args.data, part)]
    passages = (" ".join(text[first : first + 40]) for text in texts for first in range(0, len(text), 40))
    build_index(passages, transcripts[0].language, collection := args.cache / f"{column}.index")
    scores = {}
    for method in methods:
        if method in PEERS:
            orders = sumy_orders(args, column, transcripts, method)[1]
        else:
            orders = [our_order(transcript, method, collection) for transcript in transcripts]
        scores[method] = np.array(list(map(rouge_at_a_tenth, rows, transcripts, orders)))
    return scores


def cell(scores, baseline):
    """The three means, and the 95% bootstrap interval, over documents, of ROUGE-2's lead over the baseline."""
    leads = np.random.default_rng(0).choice(scores[:, 1] - baseline[:, 1], (5000, len(scores))).mean(1)
    interval = " [{:+.1f}, {:+.1f}]".format(*np.quantile(leads, [0.025, 0.975])) if scores is not baseline else ""
    return "{:.1f} **{:.1f}** {:.1f}".format(*scores.mean(0)) + interval


def tables(args):
    """The paper's Tables 1 to 3."""
    methods = {"dlm", *(args.methods or (method for table in TABLES.values() for method in table))}
    columns = [column_scores(args, column, sorted(methods)) for column in args.columns]
    for title, table in TABLES.items():
        if shown := [method for method in table if method in methods]:
            print(f"### {title}\n")
            print_table(["method", *args.columns], ([m, *(cell(c[m], c["dlm"]) for c in columns)] for m in shown))


def transfer(args):
    """ROUGE-2 of the default's selection, with a general model learnt from one corpus, on the others."""
    meetings, _, mandarin = training.read_corpora(args.data)
    models = {"ami": training.fit_general(meetings), "vcsum": training.fit_general(mandarin)}
    models |= {"both (shipped)": shipped_ranker().general, "none": 0 * shipped_ranker().general}
    names = [f"{name}/{args.split}" for name in ("ami", "vcsum", "cstnews", "temario", "ectsum")]
    inputs = [list(zip(corpus(args.data, name)[:40], transcripts_of(args, name), strict=False)) for name in names]

    def rouge2(rank, pairs):
        return f"{np.mean([rouge_at_a_tenth(row, transcript, rank(transcript))[1] for row, transcript in pairs]):.1f}"

    def order(general, transcript):
        document, ranker = Document(transcript), replace(shipped_ranker(), general=general, conversation=np.zeros(0))
        return [document.indexes[row] for row, _ in Choice(document, ranker, None).ranking(leftovers=True)]

    rankers = {name: partial(order, general) for name, general in models.items()}
    rankers |= {method: partial(our_order, method=method, collection=None) for method in ("auto", "dlm", "lead")}
    print_table(
        ["learnt from", *names], ([name, *map(partial(rouge2, rank), inputs)] for name, rank in rankers.items())
    )


def pk(reference, found, size):
    """Beeferman's Pk: how often two sentences half a topic apart are wrongly joined or parted."""
    apart = max(1, round(size / len(reference) / 2))
    ours, theirs = (np.searchsorted(starts, np.arange(size), "right") for starts in (found, reference))
    return np.mean((ours[apart:] == ours[:-apart]) != (theirs[apart:] == theirs[:-apart]))


def chapters(args):
    """Pk on VCSum's topics, and on bulletins made of the openings of six news articles."""
    sets = {
        "vcsum": [(row["sentences"], row["topic_starts"], "zh") for row in corpus(args.data, f"vcsum/{args.split}")]
    }
    for name, language in (("bbc-news", "en"), ("temario", "pt")):
        rows, random = corpus(args.data, f"{name}/{args.split}"), np.random.default_rng(0)
        for _ in range(30):
            stories = [row["sentences"][: random.integers(4, 16)] for row in random.choice(rows, 6, replace=False)]
            starts = np.cumsum([0, *map(len, stories[:-1])])
            sets.setdefault(name, []).append(([s for story in stories for s in story], starts, language))
    rows = []
    for name, documents in sets.items():
        results = []
        for sentences, starts, language in documents:
            summary, size = make_summary(training.transcript_of(sentences, language), SummarySettings()), len(sentences)
            found = [chapter["index"] for chapter in json.loads(summary.render("json"))["chapters"]]
            even = np.arange(len(starts)) * size // len(starts)
            results.append([100 * pk(starts, cuts, size) for cuts in (found, even, [0])] + [len(found), len(starts)])
        rows.append([name, *np.mean(results, 0).round(1)])
    print_table(["", "Pk", "even split, told how many", "no split", "chapters found", "topics"], rows)


def write_segments(path, sentences):
    segments = [{key: value for key, value in sentence.items() if value is not None} for sentence in sentences]
    path.write_text(json.dumps({"language": "en", "segments": segments}))
    return path


def speed(args):
    """CPU seconds for AMI's meetings. sumy's exclude its start-up and reading the files."""
    name = f"ami/{args.split}"
    transcripts = transcripts_of(args, name)
    peer = sumy_orders(args, "ami", transcripts, "sumy-lexrank")[0]
    files = [write_segments(args.cache / f"{row['id']}.json", row["sentences"]) for row in corpus(args.data, name)]
    rows = [["sumy-lexrank", f"{peer:.1f}", 1, "", "", ""]]
    for method in ("lexrank", "irm+prior", "auto"):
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
    internal = [m for m in METHODS if not {"rm", "smm"} & set(m.split("+")) and m not in ("irm", "ismm", "dlm+prior")]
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
    parts = {part.__name__: part for part in (tables, transfer, chapters, speed, scale)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("part", choices=parts, nargs="?", default="tables")
    parser.add_argument("--split", default="test")
    parser.add_argument("--columns", nargs="+", choices=COLUMNS, default=list(COLUMNS))
    parser.add_argument("--methods", nargs="+")
    parser.add_argument("--punctuator", default="neural", help="for the column ami-bare")
    parser.add_argument("--articles", type=int, default=100_000, help="for scale")
    parser.add_argument("--cache", type=Path, help="a folder that keeps sumy's results between runs")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        args.cache = args.cache or Path(folder)
        args.cache.mkdir(parents=True, exist_ok=True)
        parts[args.part](args)


if __name__ == "__main__":
    main()
