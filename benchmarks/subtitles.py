"""Where subtitles break, their timing and repair, and how fast: python benchmarks/subtitles.py DATA SPLIT [TABLE...]

The shipped break model learnt from dev, so on dev each video is cut by a model trained without it.
"""

import io
import logging
import sys
import textwrap
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path
from unittest.mock import patch

import numpy as np
from common import cpu_seconds, print_table, read_corpus

from earmark.audio.decoding import open_recording
from earmark.audio.vad import STEP, speech_probabilities
from earmark.formats import convert_subtitles, encode_transcript, parse_transcript, render_cues
from earmark.formats.broadcast.delivery import moved
from earmark.languages.tokens import needs_space, split_words
from earmark.settings.subtitles import SubtitleSettings
from earmark.subtitles import check_cues, make_subtitles
from earmark.subtitles.breaks import costs
from earmark.subtitles.live import CueStream
from earmark.subtitles.styles import style_for
from earmark.subtitles.sync import find_alignment
from earmark.training.breaks import read_video, train_breaks
from earmark.training.corpora import read_speech, written_tokens
from earmark.transcript import Cue, Transcript, join_words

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


def cut_file(talk):
    return make_subtitles(talk, SubtitleSettings()).cues


def real_speech(data, split):
    for corpus in ("earnings21-en", "ami-en"):
        talks = list(read_speech(data / f"speech/{corpus}/{split}.jsonl.xz"))[:2]
        # Each word carries its own start through the cutting, in a field that plays no part in it.
        talks = [talk.with_words(word._replace(confidence=word.start) for word in talk.words) for talk in talks]
        for name, cut in (("file", cut_file), ("live", stream)):
            faults, delays, shown = Counter(), [], 0
            for talk in talks:
                cues = cut(talk)
                faults.update(fault.rule for fault in check_cues(cues, "en"))
                delays += [cue.start - cue.lines[0][0].confidence for cue in cues]
                shown += sum(len(line) for cue in cues for line in cue.lines)
            shares = np.mean(np.abs(delays) < 0.1), np.mean(np.array(delays) > 2), faults.pop("speed", 0) / len(delays)
            left_out = 1 - shown / sum(len(talk.words) for talk in talks)
            yield corpus, name, len(delays), *(f"{100 * share:.1f}" for share in (*shares, left_out)), faults.total()


def as_file(cues):
    return replace(parse_transcript(render_cues(cues, "srt").encode(), "cues"), language="en")


def careless(talk):
    """Cues as recognisers write them: a sentence or 16 words on one line, shown just while they are said."""
    sentences = map(talk.words_of, talk.with_sentences().segments)
    lines = [words[first : first + 16] for words in sentences for first in range(0, len(words), 16)]
    return [Cue(line[0].start, line[-1].end, (tuple(w._replace(speaker=None) for w in line),)) for line in lines]


def repairs(data, split):
    talks = list(read_speech(data / f"speech/earnings21-en/{split}.jsonl.xz"))[:2]
    for style in ("netflix", "bbc"):
        settings, before, after, sound_changed, again = SubtitleSettings(style=style, fix=True), [], [], 0, 0
        for cues in map(careless, talks):
            faults = check_cues(cues, "en", style=style)
            mended = make_subtitles(as_file(cues), settings)
            before += faults
            after += mended.faults
            sound_changed += len({change.number for change in mended.changes} - {fault.number for fault in faults})
            again += len(make_subtitles(as_file(mended.cues), settings).changes)
        counts = (Counter(fault.rule == "speed" for fault in faults) for faults in (before, after))
        yield style, *(f"{count[False]} and {count[True]}" for count in counts), sound_changed, again


def syncing(data, split):
    folder, random = data / "speech/amazon-queen-en", np.random.default_rng(0)
    rows = read_corpus(folder / f"{split}.jsonl.xz")
    files = list(map(cut_file, read_speech(folder / f"{split}.jsonl.xz")))
    speech = [speech_probabilities(open_recording(folder / row["audio"])) for row in rows]
    for name, scale, offset in (
        ("2.5 s late", 1, 2.5),
        ("25 for 23.976", 0.959, 0),
        ("0.4% slow, 40 s late", 1.004, 40),
    ):
        errors = []
        for cues, heard in zip(files, speech, strict=True):
            spoilt = [moved(cue, scale, offset + random.normal(0, 0.1)) for cue in cues]
            if found := find_alignment(spoilt, heard, STEP):
                errors.append(max(abs(found.scale * (scale * c.start + offset) + found.offset - c.start) for c in cues))
        yield name, f"{len(errors)} of {len(files)}", f"{max(errors):.2f}"
    wrong = [
        find_alignment(cues, heard, STEP)
        for cues, own in zip(files, speech, strict=True)
        for heard in speech
        if heard is not own
    ]
    yield "another recording's", f"{sum(found is not None for found in wrong)} of {len(wrong)}", ""


def long_talk(data, corpus, split):
    text = " ".join(row["text"] for row in read_corpus(data / f"text/{corpus}/{split}.jsonl.xz"))
    talk = paced(" ".join([text[:700_000]] * (700_000 // len(text) + 1))[:700_000], corpus[:2])
    return replace(talk, words=talk.words[:100_000])


def speeds(data, split):
    for corpus in ("en-whitehouse", "pt-parlamento", "zh-mfa"):
        large = long_talk(data, corpus, split)
        small = replace(large, words=large.words[:5000])
        file, filled = (cpu_seconds(lambda cut=cut, talk=large: cut(talk), 2)[0] for cut in (cut_file, fill))
        live = cpu_seconds(lambda talk=small: stream(talk))[0] / len(small.words)
        yield corpus, len(large.words), f"{file:.2f}", f"{filled:.2f}", f"{1000 * live:.2f}"


def conversions(data, split):
    """A feature film's worth of SRT, read and written again."""
    import pysubs2
    from ttconv.imsc import writer as imsc_writer
    from ttconv.scc import writer as scc_writer
    from ttconv.srt import reader as srt_reader

    talk = long_talk(data, "en-whitehouse", split)
    text = make_subtitles(talk, SubtitleSettings(offset=5), "scc").render("srt").partition("\n1501\n")[0]
    peers = {
        "srt": lambda: pysubs2.SSAFile.from_string(text).to_string("srt"),
        "vtt": lambda: pysubs2.SSAFile.from_string(text).to_string("vtt"),
        "ass": lambda: pysubs2.SSAFile.from_string(text).to_string("ass"),
        "imsc": lambda: imsc_writer.from_model(srt_reader.to_model(io.StringIO(text))).write(io.BytesIO()),
        "scc": lambda: scc_writer.from_model(srt_reader.to_model(io.StringIO(text))),
        "stl": None,
    }

    def through_words(format):
        return encode_transcript(parse_transcript(text.encode(), ""), format)

    for format, peer in peers.items():
        ways = partial(convert_subtitles, text.encode(), "", format), partial(through_words, format), peer
        yield format, *(f"{cpu_seconds(way, 5)[0]:.3f}" if way else "" for way in ways)


TABLES = {
    agreement: ["cut by", "breaks", "agree %", "dangling %"],
    treebanks: ["treebank", "bad breaks, filled lines %", "bad breaks, earmark %"],
    real_speech: ["corpus", "cut by", "cues", "within 0.1 s %", "over 2 s late %", "too fast %", "left out %", "other"],
    repairs: ["style", "faults and too fast, before", "after", "sound cues changed", "changed by a second run"],
    syncing: ["file", "moved", "worst error, s"],
    speeds: ["corpus", "words", "file, s", "filled lines, s", "live, ms a word"],
    conversions: ["1,500 cues to", "earmark convert, s", "through a transcript, s", "pysubs2 or ttconv, s"],
}

if __name__ == "__main__":
    logging.disable(logging.WARNING)
    folder, split, *wanted = sys.argv[1:]
    for rows, header in TABLES.items():
        if not wanted or rows.__name__ in wanted:
            print_table(header, rows(Path(folder), split))
