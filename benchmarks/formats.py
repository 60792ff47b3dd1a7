"""Speed in every word-timed format, and how often a diariser's turns give words the right speaker.

python benchmarks/formats.py speed DATA [WORDS [FORMAT...]]
python benchmarks/formats.py turns DATA [SPLIT]
"""

import random
import sys
from functools import partial
from itertools import cycle, groupby, islice
from pathlib import Path

from common import cpu_seconds, print_table, read_corpus

from earmark.formats import encode_transcript, parse_transcript, render_transcript
from earmark.formats.assembly import assemble, from_tokens
from earmark.speakers.turns import assign_speakers, speakers_by_overlap
from earmark.transcript import Span
from earmark.words.tokens import Token

sys.path.append(str(Path(__file__).parents[1] / "tests" / "formats"))
from tool_files import TOOLS, file_of, whisperx

WRITTEN = ("txt", "md", "json", "docx", "csv", "ctm", "rttm", "textgrid")


def calls(data, split):
    return read_corpus(Path(data) / "speech" / "earnings21-en" / f"{split}.jsonl.xz")


def speed(data, count=50_000, *names):
    """The calls' words at an even pace, with a new speaker every twelfth."""
    texts = [row[0].replace("&", "and") for call in calls(data, "dev") for row in call["words"] if row[0][0].isalnum()]
    words = enumerate(islice(cycle(texts), int(count)))
    rows = [(text, round(i * 0.3, 2), round(i * 0.3 + 0.25, 2), f"S{i // 12 % 3}") for i, text in words]
    transcript = parse_transcript(file_of(whisperx, rows), "")
    files = {"earmark": lambda: render_transcript(transcript, "json").encode()}
    files |= {tool.__name__: partial(file_of, tool, rows) for tool in TOOLS}

    def measure(name):
        content = files[name]()
        seconds, size = cpu_seconds(lambda: len(parse_transcript(content, name).words))
        return name, f"{len(content) / 1e6:.0f}", size, f"{seconds:.2f}"

    print_table(["format", "MB", "words", "CPU seconds"], map(measure, names or files))
    if not names:
        seconds = {name: cpu_seconds(partial(encode_transcript, transcript, name))[0] for name in WRITTEN}
        print_table(["written", "CPU seconds"], ((name, f"{value:.2f}") for name, value in seconds.items()))
        compare_srt(render_transcript(transcript, "srt"))


def compare_srt(content):
    import pysubs2

    readers = {
        "earmark, into timed words": lambda: parse_transcript(content.encode(), ""),
        "pysubs2, into plain text": lambda: [cue.plaintext for cue in pysubs2.SSAFile.from_string(content)],
    }
    print_table(["SRT", "CPU seconds"], ((name, f"{cpu_seconds(read)[0]:.2f}") for name, read in readers.items()))


def jittered(words, error, chance):
    """Turns that abut, as a diariser's do, with each change off by a normal error."""
    runs = [list(run) for _, run in groupby(words, lambda word: word.speaker)]
    edges = sorted([0, *(run[0].start + chance.gauss(0, error) for run in runs[1:]), words[-1].end])
    return [Span(a, b, run[0].speaker) for a, b, run in zip(edges, edges[1:], runs, strict=False)]


def turns(data, split="test"):
    transcripts = [
        assemble(from_tokens([Token(*row[:3], str(row[3])) for row in c["words"]])) for c in calls(data, split)
    ]
    bare = [each.with_words(word._replace(mark="") for word in each.words) for each in transcripts]

    def measure(error):
        chance, wrong, changes = random.Random(0), [0, 0, 0], 0
        for marked, unmarked in zip(transcripts, bare, strict=True):
            spans = jittered(marked.words, error, chance)
            guesses = [speakers_by_overlap(marked.words, spans)]
            guesses += [[word.speaker for word in assign_speakers(each, spans).words] for each in (unmarked, marked)]
            for i, guess in enumerate(guesses):
                wrong[i] += sum(name != word.speaker for name, word in zip(guess, marked.words, strict=True))
            changes += len(spans) - 1
        return error, changes, *wrong

    header = ["error, s", "changes", "wrong words: overlap alone", "snapped, no marks", "snapped, with marks"]
    print_table(header, map(measure, (0, 0.25, 0.5)))


if __name__ == "__main__":
    {"speed": speed, "turns": turns}[sys.argv[1]](*sys.argv[2:])
