"""Where subtitles break, how they are timed, and how fast: python benchmarks/subtitles.py DATA [dev|test]

The shipped break model learnt from dev, so on dev each video is cut by a model trained without it.
"""

import logging
import sys
import textwrap
from collections import Counter
from itertools import accumulate, pairwise
from pathlib import Path
from unittest.mock import patch

import numpy as np
from common import cpu_seconds, print_table, read_corpus

from earmark.languages.tokens import needs_space, split_words
from earmark.settings.subtitles import SubtitleSettings
from earmark.subtitles import check_cues, make_subtitles
from earmark.subtitles.styles import style_for
from earmark.subtitles.breaks import costs
from earmark.subtitles.live import CueStream
from earmark.training.breaks import read_video, train_breaks
from earmark.training.corpora import read_speech, written_tokens
from earmark.transcript import Transcript, join_words

FOLDS = 5
DANGLING = set("a an the of to in on at for with from by and or but my your our their its".split())


def paced(text, language):
    """At an even 15 characters a second (5 in Chinese), so that no pause gives a break away."""
    words = split_words(text)
    times = [0, *accumulate((len(w.written) + w.space) / (5 if language == "zh" else 15) for w in words)]
    timed = (word._replace(start=start, end=end) for word, (start, end) in zip(words, pairwise(times), strict=True))
    return Transcript(tuple(timed), language=language)


def stream(transcript):
    captions = CueStream(transcript.language)
    return [cue for word in transcript.words for cue in captions.feed([word])] + captions.flush()


def fill(transcript):
    """Each line filled in turn, afresh at each sentence."""
    width, sentences = (
        style_for(transcript.language, SubtitleSettings()).max_line_width,
        transcript.with_sentences().segments,
    )
    wrapper = textwrap.TextWrapper(width, break_on_hyphens=False, break_long_words=transcript.language == "zh")
    return [line for sentence in sentences for line in wrapper.wrap(join_words(transcript.words_of(sentence)))]


def lines_of(cues):
    return [join_words(line) for cue in cues for line in cue.lines]


CUTTERS = {
    "filled lines": fill,
    "file": lambda transcript: lines_of(make_subtitles(transcript, SubtitleSettings()).cues),
    "live": lambda transcript: lines_of(stream(transcript)),
}


def letters(text):
    return sum(map(str.isalnum, text))


def inner_breaks(lines):
    """The letters before each break inside a sentence, with the word there."""
    ends = accumulate(map(letters, lines))
    return {end: line.split()[-1].lower() for end, line in zip(ends, lines, strict=True) if line[-1] not in ".?!"}


def agreement(data, split):
    videos = [row["cues"] for row in read_corpus(data / f"subtitles/course-en/{split}.jsonl.xz")]
    models = [costs.shipped_models()] * FOLDS
    if split == "dev":
        read = list(map(read_video, videos))
        models = [train_breaks([video for at, video in enumerate(read) if at % FOLDS != fold]) for fold in range(FOLDS)]
    for name, cut in CUTTERS.items():
        made = agreed = dangling = 0
        for at, cues in enumerate(videos):
            theirs = [line for cue in cues for line in cue]
            with patch.object(costs, "shipped_models", return_value=models[at % FOLDS]):
                ours = inner_breaks(cut(paced(" ".join(theirs), "en")))
            made, agreed = made + len(ours), agreed + len(ours.keys() & inner_breaks(theirs).keys())
            dangling += sum(word in DANGLING for word in ours.values())
        yield name, made, f"{100 * agreed / made:.1f}", f"{100 * dangling / made:.1f}"


def treebank_text(rows):
    """Running text, and by the letters before each token's end, whether the treebank binds it to the next token."""
    text, bound, count = "", {}, 0
    for row in rows:
        tokens = [(form, row["upos"][at]) for form, at in written_tokens(row)]
        for (form, part), (_, following) in pairwise([*tokens, ("", "PUNCT")]):
            text += " " * (part != "PUNCT" and needs_space(text, form)) + form
            count += letters(form)
            leans = part in ("DET", "CCONJ") or (part == "ADP" and row["lang"][:2] != "zh")
            bound[count] = leans and following != "PUNCT"
    return text, bound


def treebanks(data, split):
    for corpus in ("en-ewt", "pt-bosque", "zh-gsdsimp", "zh-gsd"):
        text, bound = treebank_text(read_corpus(data / f"text/ud-{corpus}/{split}.jsonl.xz")[:500])
        cells = []
        for name in ("filled lines", "file"):
            breaks = inner_breaks(CUTTERS[name](paced(text, corpus[:2])))
            cells.append(f"{100 * np.mean([bound.get(end, True) for end in breaks]):.1f}")
        yield corpus, *cells


def real_speech(data, split):
    for corpus in ("earnings21-en", "ami-en"):
        talks = list(read_speech(data / f"speech/{corpus}/{split}.jsonl.xz"))[:2]
        for name, cut in (("file", lambda talk: make_subtitles(talk, SubtitleSettings()).cues), ("live", stream)):
            faults, late = Counter(), []
            for talk in talks:
                cues = cut(talk)
                faults.update(fault.rule for fault in check_cues(cues, "en"))
                firsts = accumulate((sum(map(len, cue.lines)) for cue in cues), initial=0)
                late += [abs(cue.start - talk.words[first].start) for cue, first in zip(cues, firsts, strict=False)]
            fast = 100 * faults.pop("speed", 0) / len(late)
            yield corpus, name, len(late), f"{100 * np.mean(np.array(late) < 0.1):.1f}", f"{fast:.1f}", faults.total()


def speeds(data, split):
    for corpus in ("en-whitehouse", "pt-parlamento", "zh-mfa"):
        text = " ".join(row["text"] for row in read_corpus(data / f"text/{corpus}/{split}.jsonl.xz"))
        talk = paced(" ".join([text[:700_000]] * (700_000 // len(text) + 1))[:700_000], corpus[:2])
        large, small = (Transcript(talk.words[:size], language=talk.language) for size in (100_000, 5000))
        file, filled = (cpu_seconds(lambda cut=cut, talk=large: cut(talk), 2)[0] for cut in (make_subtitles, fill))
        live = cpu_seconds(lambda talk=small: stream(talk))[0] / len(small.words)
        yield corpus, len(large.words), f"{file:.2f}", f"{filled:.2f}", f"{1000 * live:.2f}"


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    where = Path(sys.argv[1]), sys.argv[2] if len(sys.argv) > 2 else "dev"
    print_table(["cut by", "breaks", "agree %", "dangling %"], agreement(*where))
    print_table(["treebank", "bad breaks, filled lines %", "bad breaks, earmark %"], treebanks(*where))
    print_table(["corpus", "cut by", "cues", "start within 0.1 s %", "too fast %", "other faults"], real_speech(*where))
    print_table(["corpus", "words", "file, s", "filled lines, s", "live, ms a word"], speeds(*where))
