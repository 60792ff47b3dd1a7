"""The punctuators' accuracy on each corpus, and the neural one's speed beside XLM-R in transformers.

python benchmarks/punctuation.py DATA [--split dev] [--only NAME] [--punctuator maxent]
python benchmarks/punctuation.py DATA --speed
"""

import argparse
import re
import tempfile
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path

from common import COMMAND, cpu_seconds, print_table, process_cost, read_corpus

import earmark
from earmark.languages.tokens import split_words
from earmark.punctuation.restoration import restore
from earmark.scoring.marks import MarkCounts, score_marks
from earmark.settings.punctuation import PunctuationSettings
from earmark.training.corpora import speech_of
from earmark.transcript import Segment, Transcript, Word

HEARD = "recognised"  # by earmark, with no options
WRAP = 7  # words in a line that ends anywhere, as those of automatic captions do
# Corpus, its timed words, and what the model is given; "own" scores the marks that the words came with.
ROWS = [
    ("speech/earnings21-en", "asr_words", ["words", "times"]),
    ("speech/earnings21-en", "speechmatics_words", ["own", "times"]),
    ("speech/earnings21-en", "amazon_words", ["own", "times"]),
    ("speech/librispeech-en", "words", ["words", "times", "audio"]),
    ("speech/librispeech-en", HEARD, ["own", "audio", "heard"]),
    ("speech/clinic-en-bench", HEARD, ["own", "audio", "heard"]),
    ("speech/amazon-queen-en", "words", ["words", "times", "audio"]),
    ("speech/nurc-sp-pt", "words", ["words", "times"]),
    ("subtitles/course-en", None, ["words", "cues", "wrapped"]),
    ("text/bench-iwslt-en", None, ["words"]),
    ("text/bench-iwslt-en:_asr", None, ["words"]),
    ("text/en-ted-nc", None, ["words"]),
    ("text/pt-parlamento", None, ["words"]),
    ("text/pt-br-rodaviva-nc", None, ["words"]),
    ("text/zh-audreytang-hant", None, ["words"]),
    ("text/zh-bedtimenews-nolicence", None, ["words"]),
]
SIGNS = {"O": "", "COMMA": ",", "PERIOD": ".", "QUESTION": "?"}


def reference_of(document):
    if "cues" in document:
        return split_words(" ".join(line for cue in document["cues"] for line in cue))
    if "turns" in document:
        return split_words(" ".join(turn["text"] for turn in document["turns"]))
    if "labels" not in document:
        return split_words(document["text"])
    text = " ".join(token + SIGNS[label] for token, label in zip(document["tokens"], document["labels"], strict=True))
    return split_words(re.sub(r"(?<=\w) (?=n't\b|'(?:s|m|re|ve|ll|d)\b)", "", text))


def words_of(document, key, folder):
    """With whatever marks they came with."""
    if key == HEARD:
        return earmark.load(
            folder / document["audio"], language="en", speakers="auto" if "turns" in document else "off"
        ).words
    if key is None:
        return reference_of(document)
    return speech_of({"words": document[key]}, "words", folder).words


def bare(words, language, timed):
    plain = [Word(word.text.lower().rstrip(".") or word.text, "", *(word[2:5] if timed else ())) for word in words]
    return Transcript(tuple(plain), (Segment(0, len(plain)),), language)


def punctuated(document, words, given, folder, punctuator):
    if given == "own":
        return words
    transcript = bare(words, document["lang"][:2], timed=given in ("times", "audio"))
    if given in ("audio", "heard"):
        transcript = replace(transcript, audio=folder / document["audio"])
    if given == "heard":
        transcript = replace(transcript, words=words, marks_by="parakeet")
    if given == "cues":
        transcript = in_lines(transcript, accumulate(len(split_words(" ".join(cue))) for cue in document["cues"]))
    if given == "wrapped":
        transcript = in_lines(transcript, range(WRAP, len(words) + WRAP, WRAP))
    return restore(transcript, PunctuationSettings(punctuator=punctuator)).words


def in_lines(transcript, stops):
    edges = [0, *(min(stop, len(transcript.words)) for stop in stops)]
    return replace(transcript, segments=tuple(Segment(*pair) for pair in pairwise(edges)))


def accuracy(data, split, only, punctuator):
    for name, key, inputs in ROWS:
        corpus, _, variant = name.partition(":")
        path = data / corpus / f"{split}{variant}.jsonl.xz"
        if only not in f"{name} {key}" or not path.exists():
            continue
        totals = dict.fromkeys(inputs, MarkCounts())
        for document in (d for d in read_corpus(path) if key in (None, HEARD) or d.get(key)):
            words, language = words_of(document, key, path.parent), document["lang"][:2]
            for given in inputs:
                made = punctuated(document, words, given, path.parent, punctuator)
                totals[given] += score_marks(reference_of(document), made, language)
        for given, c in totals.items():
            figures = (c.marks.f, c.marks.ser, c.comma.f, c.stop.f, c.question.f, c.capitals.f)
            yield (path.parent.name + variant, key or "text", given, *(f"{100 * figure:.1f}" for figure in figures))


def xlm_roberta():
    """The peer: only its forward pass, in float32, on windows that do not overlap."""
    import torch
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    name = "FacebookAI/xlm-roberta-base"
    tokenizer, peer = AutoTokenizer.from_pretrained(name), AutoModelForTokenClassification.from_pretrained(name)

    def forward(text):
        ids = torch.tensor(tokenizer(text, verbose=False)["input_ids"])
        windows = torch.nn.functional.pad(ids, (0, -len(ids) % 128), value=1).view(-1, 128)
        with torch.inference_mode():
            return [peer(batch).logits.argmax(-1) for batch in windows.split(8)]

    return forward


def speed(data):
    forward = xlm_roberta()
    earmark.punctuate(earmark.from_text("load the model"))
    for corpus in ("en-ted-nc", "pt-br-rodaviva-nc", "zh-bedtimenews-nolicence"):
        documents = read_corpus(data / "text" / corpus / "test.jsonl.xz")
        words = [word for document in documents[:6] for word in reference_of(document)][:2000]
        given = bare(words, corpus[:2], timed=False)
        text = ("" if corpus.startswith("zh") else " ").join(word.text for word in given.words)
        ours = cpu_seconds(lambda given=given: earmark.punctuate(given), 2)[0]
        theirs = cpu_seconds(lambda text=text: forward(text), 2)[0]
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "in.txt").write_text(text, encoding="utf-8")
            memory = process_cost([*COMMAND, "punctuate", Path(folder, "in.txt")]).megabytes
        yield corpus, round(len(words) / ours), round(len(words) / theirs), f"{theirs / ours:.1f}", round(memory)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", default="test")
    parser.add_argument("--only", default="")
    parser.add_argument("--punctuator", default="neural")
    parser.add_argument("--speed", action="store_true")
    args = parser.parse_args()
    if args.speed:
        print_table(["text", "earmark, words/s", "XLM-R, words/s", "times faster", "peak MB"], speed(args.data))
    else:
        header = ["corpus", "words", "given", "F", "SER", "comma", "stop", "question", "capitals"]
        print_table(header, accuracy(args.data, args.split, args.only, args.punctuator))


if __name__ == "__main__":
    main()
