"""What the wording stage writes and hides, and how fast: python benchmarks/wording.py DATA SPLIT [TABLE...]

The tables are `figures` (which punctuates a corpus first) and `edited`.
"""

import re
import sys
from collections import Counter
from itertools import pairwise
from pathlib import Path

from common import cpu_seconds, print_table, read_corpus

import earmark
from earmark.languages import language_for
from earmark.languages.tokens import split_words, word_key
from earmark.transcript import Mark, Transcript, Word
from earmark.wording import reword
from earmark.words.shown import as_shown

EDITED = """en-audreytang en-changelog en-presidential en-whitehouse pt-br-senado-cpi pt-europarl pt-parlamento
    zh-audreytang-hant zh-dialogue zh-mfa""".split()
MEANT_TWICE = set("that had very really many much long no yes yeah bye".split())
HESITATIONS = language_for("en").fillers - {"mm-hmm", "uh-huh"}


def figures_in(text):
    """Each token that has a digit, with its currency or per cent sign."""
    tokens = re.findall(r"[$€£]?\w+(?:(?<=\d)\.\d\w*)*%?", re.sub(r"(?<=\d),(?=\d)", "", text.lower()))
    return Counter(token for token in tokens if re.search(r"\d", token))


def scores(references, texts):
    pairs = [(figures_in(reference), figures_in(text)) for reference, text in zip(references, texts, strict=True)]
    shared, total = sum((a & b).total() for a, b in pairs), sum(a.total() + b.total() for a, b in pairs)
    words = [(word_key(word.text), word.kind) for text in texts for word in split_words(text)]
    fillers = sum(key in HESITATIONS for key, _ in words)
    stutters = sum(
        key == after not in MEANT_TWICE and mark <= Mark.COMMA for (key, mark), (after, _) in pairwise(words)
    )
    return f"{200 * shared / total:.1f}", *(f"{1000 * count / len(words):.1f}" for count in (fillers, stutters))


def figures(data, split):
    calls = read_corpus(data / "speech" / "earnings21-en" / f"{split}.jsonl.xz")
    references = [call["text"] for call in calls]
    heard = [tuple(Word(text, start=start, end=end) for text, start, end, *_ in call["asr_words"]) for call in calls]
    marked = [earmark.punctuate(Transcript(words, language="en").with_sentences()) for words in heard]
    seconds, worded = cpu_seconds(lambda: [reword(each) for each in marked], repeats=2)
    versions = {
        "Kaldi's words, verbatim": [each.text for each in marked],
        "Kaldi's words, clean": [as_shown(each).text for each in worded],
        "Amazon's own text": [" ".join(row[0] for row in call["amazon_words"]) for call in calls],
    }
    rows = [(name, *scores(references, texts)) for name, texts in versions.items()]
    print_table(["text", "figures, F", "fillers in 1,000 words", "stutters in 1,000 words"], rows)
    print(f"{sum(map(len, heard)) / seconds:,.0f} words a CPU second\n")


def edited(data, split):
    def row(name):
        documents = read_corpus(data / "text" / name / f"{split}.jsonl.xz")
        transcripts = [Transcript(tuple(split_words(each["text"])), language=each["lang"]) for each in documents]
        seconds, worded = cpu_seconds(lambda: [reword(each) for each in transcripts], repeats=2)
        words = [word for each in worded for word in each.words]
        hidden = sum(word.shown == "" and not word.absorbed for word in words)
        return name, f"{len(words):,}", f"{1000 * hidden / len(words):.2f}", f"{round(len(words) / seconds, -4):,.0f}"

    print_table(["edited text", "words", "hidden in 1,000", "words a CPU second"], map(row, EDITED))


if __name__ == "__main__":
    tables = {"figures": figures, "edited": edited}
    for table in sys.argv[3:] or tables:
        tables[table](Path(sys.argv[1]), sys.argv[2])
