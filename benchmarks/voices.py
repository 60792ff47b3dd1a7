"""Speakers, music and jingles: `python benchmarks/voices.py TASK DATA [--split dev] [--music FOLDER...]`.

The tasks are speakers, stream, alone, embeddings, music, jingles and speed.
"""

import argparse
import tempfile
import tracemalloc
from functools import cache, partial
from itertools import product
from pathlib import Path

import av
import numpy as np
from common import cpu_seconds, print_table
from scipy.optimize import linear_sum_assignment
from scipy.signal import butter, sosfilt
from scipy.spatial.distance import pdist

from earmark.audio.decoding import RATE, Recording
from earmark.audio.jingles import find_jingles, speechless
from earmark.languages.tokens import split_words
from earmark.recognition import recognize
from earmark.speakers.diarization import label_speakers
from earmark.speakers.embeddings import choose_embedder
from earmark.speakers.tracker import SpeakerTracker
from earmark.speakers.voices import share_states
from earmark.training.music.synthesis import coloured, levelled_to
from earmark.training.speaker.projection import segment_means
from earmark.training.speaker.scenes import scenes
from earmark.training.speaker.voices import CORPORA, recordings, speaker_voices
from earmark.transcript import Transcript

SCRATCH = tempfile.TemporaryDirectory()


def saved(samples, name="sound.wav", codec="pcm_s16le", bit_rate=24000):
    path = Path(SCRATCH.name) / name
    frame = av.AudioFrame.from_ndarray(np.clip(samples, -1, 1).astype(np.float32)[None], "flt", "mono")
    frame.rate = RATE
    with av.open(path, "w") as file:
        stream = file.add_stream(codec, RATE, {"compression_level": "0"} if "opus" in codec else {}, layout="mono")
        stream.bit_rate = bit_rate
        file.mux(stream.encode(frame) + stream.encode())
    return path


@cache
def voices(data, corpus, split):
    """Each speaker's sound and words. Where only clips are timed, their characters are spread evenly over them."""
    found = []
    for record in recordings(data, corpus, split):
        rows = record["words"] or [
            (word.written, *np.linspace(start + 0.25, end - 0.25, len(words) + 1)[n : n + 2].tolist())
            for start, end, text in record["clips"]
            for words in [split_words(text)]
            for n, word in enumerate(words)
        ]
        words = [w._replace(start=row[1], end=row[2]) for row in rows for w in split_words(row[0])[:1]]
        found.append((Recording(record["audio"]).samples(), words))
    return found


def conversation(rng, people, turns=24):
    """Turns of 1 to 15 s. A quarter stop in mid-sentence, and half follow the last with no pause at all."""
    places = [int(rng.integers(len(words))) for _, words in people]
    left = [len(words) for _, words in people]
    pieces, said, now, who = [], [], 0.0, -1
    for turn in range(turns):
        others = [n for n in range(len(people)) if n != who and left[n] > 0]
        if not others:
            break
        who = turn if turn < len(people) else int(rng.choice(others))
        samples, words = people[who]
        first = last = places[who] % len(words)
        wanted, finishes = np.exp(rng.uniform(0, np.log(15))), rng.random() < 0.75
        while last + 1 < len(words) and (
            words[last].end - words[first].start < wanted or (finishes and not words[last].ends_sentence)
        ):
            last += 1
        places[who], left[who] = last + 1, left[who] - (last + 1 - first)
        start, end = words[first].start, words[last].end + 0.04
        pause = np.zeros(int(RATE * rng.uniform(0.1, 0.8) * (rng.random() < 0.5)), np.float32)
        shift = now - start
        said += [
            w._replace(start=w.start + shift, end=w.end + shift, speaker=str(who)) for w in words[first : last + 1]
        ]
        pieces += [samples[int(start * RATE) : int(end * RATE)] * (0.05 / samples[::16].std()), pause]
        now += (len(pieces[-2]) + len(pause)) / RATE
    return np.concatenate(pieces), said


def telephoned(rng, samples):
    """One room, one line and one noise for everybody, which hides some of what set their recordings apart."""
    padded = np.pad(samples, (0, -len(samples) % 2**17))
    noisy = coloured(rng, padded, 2, echo=0.3)[: len(samples)] + 0.1 * rng.standard_normal(len(samples), np.float32)
    return 0.05 * sosfilt(butter(4, (300, 3400), "bandpass", fs=RATE, output="sos"), noisy).astype(np.float32)


def conversations(data, corpus, split, count):
    rng, people = np.random.default_rng(0), voices(data, corpus, split)
    sizes = range(2, min(5, len(people)) + 1)
    for n in range(count):
        yield conversation(rng, [people[k] for k in rng.choice(len(people), sizes[n % len(sizes)], replace=False)])


def right_words(words, names):
    """How many words are under the right speaker, with the best one-to-one pairing of names."""
    truth, guess = (np.unique(list(map(str, x)), return_inverse=True)[1] for x in ([w.speaker for w in words], names))
    table = np.zeros((truth.max() + 1, guess.max() + 1))
    np.add.at(table, (truth, guess), 1)
    return table[linear_sum_assignment(table, maximize=True)].sum()


def from_file(samples, words, **options):
    return [w.speaker for w in label_speakers(Transcript(tuple(words)), Recording(saved(samples)), **options).words]


def from_stream(samples, words, delay=1.0, **options):
    """Blocks of a second. Each word is asked about once, at the first block that ends `delay` seconds after it."""
    tracker, names = SpeakerTracker(**options), []
    for first in range(0, len(samples), RATE):
        tracker.feed(samples[first : first + RATE])
        while len(names) < len(words) and (word := words[len(names)]).end + delay <= first / RATE + 1:
            names.append(tracker.speaker_at(word.start, word.end))
    tracker.close()
    return names + [tracker.speaker_at(word.start, word.end) for word in words[len(names) :]]


def speakers(args):
    label = partial(from_file, speaker_model=args.speaker_model)

    def row(corpus):
        rng, right, counted, total = np.random.default_rng(1), np.zeros(3), 0, 0
        for samples, words in conversations(args.data, corpus, args.split, args.count):
            count = len({word.speaker for word in words})
            guesses = (
                label(samples, words),
                label(samples, words, speakers=count),
                label(telephoned(rng, samples), words),
            )
            right += [right_words(words, names) for names in guesses]
            counted, total = counted + (len(set(guesses[0])) == count), total + len(words)
        return corpus, f"{counted} of {args.count}", *(f"{share:.1%}" for share in right / total)

    print_table(("voices", "number found", "auto", "number given", "telephone"), map(row, CORPORA))


def stream(args):
    def row(corpus):
        right, total = np.zeros(2), 0
        for samples, words in conversations(args.data, corpus, args.split, args.count):
            guesses = [label(samples, words, speaker_model=args.speaker_model) for label in (from_file, from_stream)]
            right += [right_words(words, names) for names in guesses]
            total += len(words)
        return corpus, *(f"{share:.1%}" for share in right / total)

    print_table(("voices", "file", "stream"), map(row, CORPORA))


def alone(args):
    def row(corpus):
        people = voices(args.data, corpus, args.split)
        found = [from_file(samples, words, speaker_model=args.speaker_model) for samples, words in people]
        counts = [np.unique(names, return_counts=True)[1] for names in found]
        longest = f"{max(len(samples) for samples, _ in people) / RATE / 60:.0f} min"
        share = sum(map(max, counts)) / sum(map(sum, counts))
        return corpus, len(people), longest, sum(len(count) == 1 for count in counts), f"{share:.1%}"

    print_table(("voices", "recordings", "longest", "one speaker", "words"), map(row, CORPORA))


def equal_error(segments):
    vectors, owners, _ = segments
    pairs = np.triu_indices(len(owners), 1)
    same = (owners[:, None] == owners)[pairs][np.argsort(-pdist(vectors, "cosine"))]
    return np.maximum(np.cumsum(same) / same.sum(), 1 - np.cumsum(~same) / (~same).sum()).min()


def embeddings(args):
    """Pairs of 1.1 s stretches from made-up scenes, in which no training voice speaks."""
    people = speaker_voices(args.data, args.split).sounds

    def row(model):
        kinds = [scenes(np.random.default_rng(0), people, shared=shared) for shared in (True, False)]
        return model, *(f"{equal_error(segment_means(kind, choose_embedder(model).embed)):.1%}" for kind in kinds)

    print_table(("equal error rate", "one room for a scene", "one for each turn"), map(row, ("parakeet", "light")))


@cache
def excerpts(folder):
    """Seconds 10 to 40 of up to 8 tracks."""
    paths = sorted(p for p in folder.rglob("*") if p.suffix in (".ogg", ".mp3", ".wav") and p.stat().st_size > 5e5)
    sounds = [Recording(path).samples(10, 40) for path in paths[:: len(paths) // 8 + 1]]
    return [levelled_to(sound, -26) for sound in sounds if len(sound) == 30 * RATE]


def covered(spans, times):
    return np.array([any(span.start <= time < span.end for span in spans) for time in times])


def music(args):
    def found(folder):
        sound = np.concatenate(excerpts(folder))
        times = np.arange(0, len(sound) / RATE, 0.1)
        paths = (saved(sound), saved(sound, "sound.opus", "libopus"))
        return (
            folder.name,
            len(excerpts(folder)),
            *(f"{covered(find_jingles(Recording(p)), times).mean():.0%}" for p in paths),
        )

    def lost(corpus):
        bed = np.concatenate([sound for folder in args.music for sound in excerpts(folder)])
        counts = np.zeros((2, 5), int)
        for n, (samples, words) in enumerate(voices(args.data, corpus, args.split)):
            under = np.resize(np.roll(bed, n * 210 * RATE), len(samples))
            for column, decibels in enumerate((-200, -15, -5, 0, 5)):
                mix = levelled_to(samples, -26) + under * 10 ** (decibels / 20)
                recording = Recording(saved(mix))
                spans = speechless(recording, find_jingles(recording))
                counts[:, column] += covered(spans, [(w.start + w.end) / 2 for w in words]).sum(), len(words)
        return corpus, counts[1, 0], *counts[0]

    print_table(("music", "tracks", "found", "after Opus at 24 kbit/s"), map(found, args.music))
    print_table(("words skipped as music", "of", "no bed", "-15 dB", "-5 dB", "0 dB", "+5 dB"), map(lost, CORPORA))


def jingles(args):
    """Stretches of 1.5 to 8 s from every other track air twice, between speech and the other tracks."""
    rng, tracks = np.random.default_rng(0), [sound for folder in args.music for sound in excerpts(folder)]
    speech = levelled_to(np.concatenate([x for x, _ in voices(args.data, CORPORA[0], args.split)]), -26)
    tunes = [track[: int(rng.uniform(1.5, 8) * RATE)] for track in tracks[::2]]
    paths = [saved(tune, f"{n}.wav") for n, tune in enumerate(tunes)]
    pieces, airings = [], []
    for n in [*range(len(tunes))] * 2:
        other = tracks[1::2][n % (len(tracks) // 2)] if len(airings) < len(tunes) else speech[:0]
        pieces += [other, speech[rng.integers(len(speech) - 9 * RATE) :][: rng.integers(3 * RATE, 9 * RATE)]]
        airings.append((str(n), sum(map(len, pieces)) / RATE))
        pieces.append(tunes[n] * 10 ** rng.uniform(-0.3, 0.3))
    sound = np.concatenate(pieces)
    noise = levelled_to(sosfilt(butter(1, 500, fs=RATE, output="sos"), rng.standard_normal(len(sound))), -26)
    conditions = {
        "clean": lambda: saved(sound),
        "MP3 at 24 kbit/s": lambda: saved(sound, "sound.mp3", "libmp3lame"),
        "noise at -10 dB, Opus at 12 kbit/s": lambda: saved(sound + 0.316 * noise, "sound.opus", "libopus", 12000),
        "noise as loud as the jingle": lambda: saved(sound + noise),
        "talked over, as loud": lambda: saved(sound + np.resize(speech[RATE * 100 :], len(sound))),
        "room and telephone": lambda: saved(telephoned(rng, sound)),
    }

    def row(name):
        spans = [span for span in find_jingles(Recording(conditions[name]()), paths) if span.label != "music"]
        errors = [min((abs(s.start - start) for s in spans if s.label == n), default=9) for n, start in airings]
        hits = [error for error in errors if error <= 0.2]
        return name, f"{len(hits)} of {len(airings)}", len(spans) - len(hits), f"{max(hits, default=0):.2f} s"

    print_table(("condition", "within 0.2 s", "false", "largest error"), map(row, conditions))


def speed(args):
    """What speakers add to recognition, which has made Parakeet's states; and what the models cost by themselves."""
    samples, words = conversation(np.random.default_rng(0), voices(args.data, CORPORA[0], args.split), 20)
    seconds, windows = len(samples) / RATE, []
    recording = Recording(saved(samples))
    recognize(recording, model="parakeet", language="en")  # loads the model
    recognition, _ = cpu_seconds(
        lambda: recognize(recording, language="en", on_states=lambda *w: windows.append(w) or [])
    )

    def shared(repeats):
        longer = Recording(saved(np.tile(samples, repeats)))
        shifts = np.arange(repeats) * seconds
        said = Transcript(tuple(w._replace(start=w.start + t, end=w.end + t) for t in shifts.tolist() for w in words))
        longer.samples(0, 1)

        def job():
            take = share_states(longer)
            for shift, (times, states) in product(shifts, windows):
                take(times + shift, states)
            label_speakers(said, longer, speaker_model="parakeet")

        spent = cpu_seconds(job)[0]
        tracemalloc.start()
        job()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return f"{repeats * seconds / 60:.0f} min", f"{spent / (repeats * recognition):.1%}", f"{peak / 1e6:.0f} MB"

    print_table(("length", "added to recognition", "memory"), map(shared, (1, round(3 * 3600 / seconds))))
    jobs = {
        "speakers, Parakeet's layers": lambda: from_file(samples, words, speaker_model="parakeet"),
        "speakers, light": lambda: from_file(samples, words, speaker_model="light"),
        "speakers on a stream, Parakeet's layers": lambda: from_stream(samples, words, speaker_model="parakeet"),
        "music": lambda: find_jingles(recording),
        "music and a jingle": lambda: find_jingles(recording, [Path(__file__).parents[1] / "examples/jingle.opus"]),
    }
    print_table(("by itself", "times real time"), [(n, f"{seconds / cpu_seconds(j)[0]:,.0f}") for n, j in jobs.items()])


if __name__ == "__main__":
    tasks = {task.__name__: task for task in (speakers, stream, alone, embeddings, music, jingles, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=tasks)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", default="test")
    parser.add_argument("--music", type=Path, nargs="+", default=[])
    parser.add_argument("--speaker-model", help="parakeet, light or a file")
    parser.add_argument("--count", type=int, default=4, help="of conversations for each corpus")
    arguments = parser.parse_args()
    tasks[arguments.task](arguments)
