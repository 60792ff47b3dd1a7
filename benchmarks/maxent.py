"""The maximum entropy punctuator: python benchmarks/maxent.py DATA [paper] [corpora] [taggers] [speed]

`paper` trains a model with just the features of Batista et al. (2010) and prints their Tables 2 and 3 on our data.
The other parts measure the shipped models.
"""

import sys
from pathlib import Path

import numpy as np
from common import cpu_seconds, print_table

import earmark
from earmark._base.files import SHIPPED_MODELS
from earmark.experiments.punctuation import tables_for
from earmark.experiments.tables import as_markdown
from earmark.languages.tokens import split_words
from earmark.linear.tagger import tag
from earmark.punctuation.maxent.model import MaxentModel
from earmark.scoring.marks import MarkCounts, score_marks
from earmark.training.corpora import read_rows, read_speech, read_texts
from earmark.training.maxent.examples import joined
from earmark.training.maxent.recipes import corpus_examples
from earmark.training.maxent.trainer import Source
from earmark.training.tagger import read_tagged
from earmark.transcript import Segment, Transcript

WRITTEN = ("en-audreytang", "en-presidential")
RECORDED = ("librispeech-en", "amazon-queen-en")
TIMED = (("earnings22-en", "words"), ("earnings21-en", "asr_words"))
TEXTS = ("en-ted-nc", "pt-parlamento", "pt-br-rodaviva-nc", "zh-audreytang-hant", "zh-bedtimenews-nolicence")
TREEBANKS = ("ud-en-ewt/test", "ud-en-gum-nc/test", "ud-pt-bosque/test", "ud-pt-cintil-nc/dev")


def figures(slots):
    return [f"{100 * value:.1f}" for value in (slots.precision, slots.recall, slots.f, slots.ser)]


def paper(data):
    def speech(name, split, key="words"):
        return corpus_examples(data / "speech" / name / f"{split}.jsonl.xz", "en", key)

    sources = [Source(corpus_examples(data / "text" / name / "train.jsonl.xz", "en"), held_out=0) for name in WRITTEN]
    sources += [Source(speech(name, "train", key), True, held_out=100_000) for name, key in TIMED]
    sources += [Source(speech(name, "train"), True, held_out=100_000) for name in RECORDED]
    recorded = joined(speech(name, "test") for name in RECORDED)
    print(as_markdown(tables_for(sources, recorded, "en")))


def bare(words, language, times=True, audio=None):
    lowered = (word._replace(text=word.text.lower(), mark="", lead="", estimated=False) for word in words)
    kept = tuple(word if times else word._replace(start=None, end=None, speaker=None) for word in lowered)
    return Transcript(kept, (Segment(0, len(kept)),), language, audio)


def corpora(data):
    def row(name, pairs):
        punctuated = ((truth, earmark.punctuate(given, punctuator="maxent")) for truth, given in pairs)
        counts = sum((score_marks(truth, made.words, made.language) for truth, made in punctuated), MarkCounts())
        each = (counts.comma, counts.stop, counts.question, counts.capitals)
        return name, *figures(counts.marks)[2:], *(figures(slots)[2] for slots in each)

    def rows():
        path = data / "speech/earnings21-en/test.jsonl.xz"
        truths = [split_words(row["text"]) for row in read_rows(path) if row.get("asr_words")]
        calls = list(zip(truths, read_speech(path, "asr_words"), strict=True))
        for name, times in (("with times", True), ("without times", False)):
            yield row(f"earnings21-en, Kaldi's words {name}", [(t, bare(c.words, "en", times)) for t, c in calls])
        books = list(read_speech(data / "speech/librispeech-en/test.jsonl.xz"))
        yield row("librispeech-en with times", [(book.words, bare(book.words, "en")) for book in books])
        yield row("librispeech-en with audio", [(b.words, bare(b.words, "en", audio=b.audio)) for b in books])
        for name in TEXTS:
            texts = map(split_words, read_texts(data / "text" / name / "test.jsonl.xz"))
            yield row(name, [(words, bare(words, name[:2])) for words in texts])

    print_table(["Test set", "F", "SER", "Comma F", "Stop F", "Question F", "Capitals F"], rows())
    # This corpus has no commas. Its speakers are hidden, so that only the times differ.
    talks = [[w._replace(speaker=None) for w in t.words] for t in read_speech(data / "speech/nurc-sp-pt/test.jsonl.xz")]
    stops = [row(times, [(words, bare(words, "pt", times)) for words in talks])[::4] for times in (False, True)]
    print_table(["nurc-sp-pt with times", "Stop F"], stops)


def taggers(data):
    def row(name):
        keys, tags = read_tagged(data / "text" / f"{name}.jsonl.xz")
        return name, f"{100 * np.mean(np.array(tag(keys, name[3:5])) == np.array(tags)):.1f}"

    print_table(["Treebank", "Tags right, %"], map(row, TREEBANKS))


def speed(data):
    def row(name, language, words):
        transcript = bare(words, language)
        seconds, _ = cpu_seconds(lambda: earmark.punctuate(transcript, punctuator="maxent"), repeats=2)
        folder = SHIPPED_MODELS / f"maxent-{language}"
        size = sum(file.stat().st_size for file in SHIPPED_MODELS.glob(f"*-{language}/*"))
        loading, _ = cpu_seconds(lambda: MaxentModel.load(folder))
        return name, f"{round(len(words) / seconds, -3):,.0f}", f"{1000 * loading:.0f}", f"{size / 1e6:.2f}"

    calls = read_speech(data / "speech/earnings22-en/test.jsonl.xz")
    rows = [row("earnings22-en, timed", "en", [word for call in calls for word in call.words])]
    for name in ("en-ted-nc", "pt-br-rodaviva-nc", "zh-bedtimenews-nolicence"):
        rows.append(row(name, name[:2], split_words(" ".join(read_texts(data / "text" / name / "test.jsonl.xz")))))
    print_table(["Input", "Words (Mandarin: characters) a second", "Loading, ms", "MB with the tagger"], rows)


PARTS = {part.__name__: part for part in (paper, corpora, taggers, speed)}

if __name__ == "__main__":
    if len(sys.argv) < 2 or not PARTS.keys() >= set(sys.argv[2:]):
        sys.exit(__doc__)
    for name in sys.argv[2:] or PARTS:
        PARTS[name](Path(sys.argv[1]))
