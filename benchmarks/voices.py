"""Speakers, music and jingles: `python benchmarks/voices.py TASK DATA [--split dev] [--music FOLDER...]`.

The tasks are speakers, alone, actors (with --clips FOLDER), embeddings, music, jingles and speed.
"""

import argparse
import tempfile
import tracemalloc
from functools import cache
from pathlib import Path

import av
import numpy as np
from common import cpu_seconds, print_table
from scipy.fft import dct
from scipy.optimize import linear_sum_assignment
from scipy.signal import butter, sosfilt
from scipy.spatial.distance import pdist

from earmark.audio.decoding import RATE, Recording
from earmark.audio.jingles import find_jingles
from earmark.audio.spectra import levelled, mel_bank, power_spectra
from earmark.languages.tokens import split_words
from earmark.speakers.clusters import means
from earmark.speakers.diarization import SpeakerTracker, label_speakers
from earmark.speakers.embeddings import voiceprint_stream
from earmark.training.music.synthesis import coloured, levelled_to
from earmark.training.speaker.voices import CORPORA, recordings, training_voices, voiced_frames
from earmark.transcript import Transcript, Word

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


def from_stream(samples, words, delay=1.0):
    """Blocks of a second. Each word is asked about once, at the first block that ends `delay` seconds after it."""
    tracker, names = SpeakerTracker(), []
    for first in range(0, len(samples), RATE):
        tracker.feed(samples[first : first + RATE])
        while len(names) < len(words) and (word := words[len(names)]).end + delay <= first / RATE + 1:
            names.append(tracker.speaker_at(word.start, word.end))
    tracker.close()
    return names + [tracker.speaker_at(word.start, word.end) for word in words[len(names) :]]


def speakers(args):
    def row(corpus):
        rng, right, counted, total = np.random.default_rng(1), np.zeros(5), 0, 0
        for samples, words in conversations(args.data, corpus, args.split, 12):
            count = len({word.speaker for word in words})
            guesses = (
                from_file(samples, words),
                from_file(samples, words, speakers=count),
                from_file(samples, [word._replace(mark="") for word in words]),
                from_file(telephoned(rng, samples), words),
                from_stream(samples, words),
            )
            right += [right_words(words, names) for names in guesses]
            counted, total = counted + (len(set(guesses[0])) == count), total + len(words)
        samples, words = conversation(rng, voices(args.data, corpus, args.split)[:4], turns=220)
        long = f"{right_words(words, from_file(samples, words)) / len(words):.1%} in {len(samples) / RATE / 60:.0f} min"
        return corpus, f"{counted} of 12", *(f"{share:.1%}" for share in right / total), long

    header = ("voices", "number found", "auto", "number given", "no marks", "telephone", "stream", "long")
    print_table(header, map(row, CORPORA))


def alone(args):
    def row(corpus):
        people = voices(args.data, corpus, args.split)
        cells = [corpus, len(people), f"{max(len(samples) for samples, _ in people) / RATE / 60:.0f} min"]
        for label in (from_file, lambda x, words: from_stream(x[: 120 * RATE], [w for w in words if w.end < 120])):
            counts = [np.unique(list(map(str, label(*person))), return_counts=True)[1] for person in people]
            cells += [sum(len(c) == 1 for c in counts), f"{sum(map(max, counts)) / sum(map(sum, counts)):.1%}"]
        return cells

    print_table(
        ("voices", "recordings", "longest", "one speaker", "words", "on a stream of 2 min", "words"), map(row, CORPORA)
    )


def actors(args):
    """The two leading actors of the Czech Fish Fillets, whose clips are named LEVEL-m-LINE and LEVEL-v-LINE."""
    clips = [(p.stem.split("-")[1], Recording(p).samples()) for p in sorted(args.clips.rglob("cs/*-[mv]-*.ogg"))]

    def row(name, chosen):
        edges = np.cumsum([0, *(len(samples) / RATE for _, samples in chosen)]).tolist()
        words = [
            Word("word", "." * (start + 0.7 >= end), start, start + 0.35, actor)
            for (actor, _), first, end in zip(chosen, edges, edges[1:], strict=False)
            for start in np.arange(first, end - 0.35, 0.35).tolist()
        ]
        names = from_file(np.concatenate([samples for _, samples in chosen]), words)
        return name, f"{edges[-1] / 60:.0f} min", len(set(names)), f"{right_words(words, names) / len(words):.1%}"

    parts = {actor: [clip for clip in clips if clip[0] == actor] for actor in "mv"}
    parts["both"] = [clips[n] for n in np.random.default_rng(0).permutation(len(clips))]
    print_table(("actors", "length", "speakers found", "words"), map(row, parts, parts.values()))


def crops(samples):
    """Up to 30 stretches of 2 s that are mostly speech."""
    voiced = voiced_frames(power_spectra(samples, 512))
    firsts = [first for first in range(0, len(voiced) - 100, 100) if voiced[first : first + 100].mean() > 0.6]
    return [samples[320 * first : 320 * (first + 100)] for first in firsts[:: len(firsts) // 30 + 1]]


def cepstral_statistics(samples):
    power = power_spectra(samples, 512)
    cepstra = dct(levelled(power @ mel_bank(512, 80)))[voiced_frames(power) > 0, 1:41]
    return np.concatenate([cepstra.mean(axis=0), cepstra.std(axis=0)])


def equal_error(vectors, owners):
    pairs = np.triu_indices(len(owners), 1)
    same = (owners[:, None] == owners)[pairs][np.argsort(-pdist(vectors - vectors.mean(axis=0), "cosine"))]
    return np.maximum(np.cumsum(same) / same.sum(), 1 - np.cumsum(~same) / (~same).sum()).min()


def embeddings(args):
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    def cut(sounds):
        owners, pieces = zip(*((n, crop) for n, sound in enumerate(sounds) for crop in crops(sound)), strict=True)
        return np.array(owners), pieces

    rng = np.random.default_rng(0)
    owners, pieces = cut(
        x for voice in training_voices(args.data) for x in (voice, telephoned(rng, voice[: 60 * RATE]))
    )
    classical = LinearDiscriminantAnalysis(n_components=40).fit([*map(cepstral_statistics, pieces)], owners // 2)

    def rows():
        for corpus in CORPORA:
            sounds = [samples for samples, _ in voices(args.data, corpus, args.split)]
            for line in (False, True):
                owners, pieces = cut(telephoned(np.random.default_rng(0), x) if line else x for x in sounds)
                ours = means(np.array([np.concatenate([*voiceprint_stream().over([x])]).sum(axis=0) for x in pieces]))
                theirs = classical.transform([*map(cepstral_statistics, pieces)])
                yield corpus + ", telephone" * line, *(f"{equal_error(x, owners):.1%}" for x in (ours, theirs))

    print_table(("equal error rate on 2 s", "embedding", "cepstra and LDA"), rows())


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
                spans = find_jingles(Recording(saved(mix)))
                counts[:, column] += covered(spans, [(w.start + w.end) / 2 for w in words]).sum(), len(words)
        return corpus, counts[1, 0], *counts[0]

    print_table(("music", "tracks", "found", "after Opus at 24 kbit/s"), map(found, args.music))
    print_table(("words called music", "of", "no bed", "-15 dB", "-5 dB", "0 dB", "+5 dB"), map(lost, CORPORA))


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
    def row(minutes):
        samples, words = conversation(np.random.default_rng(0), voices(args.data, CORPORA[0], args.split), 60)
        once, seconds = len(samples) / RATE, 60 * minutes
        words = [w._replace(start=w.start + t, end=w.end + t) for t in np.arange(0, seconds, once) for w in words]
        transcript = Transcript(tuple(word for word in words if word.end < seconds))
        recording = Recording(saved(np.resize(samples, seconds * RATE)))
        jobs = (
            lambda: label_speakers(transcript, recording),
            lambda: find_jingles(recording),
            lambda: find_jingles(recording, [Path(__file__).parents[1] / "examples/jingle.opus"]),
        )
        speeds = [f"{seconds / cpu_seconds(job)[0]:,.0f}" for job in jobs]
        tracemalloc.start()
        jobs[0]()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return f"{minutes} min", *speeds, f"{peak / 1e6:.0f} MB"

    print_table(("times real time", "speakers", "music", "music and a jingle", "speakers' memory"), map(row, (2, 180)))


if __name__ == "__main__":
    tasks = {task.__name__: task for task in (speakers, alone, actors, embeddings, music, jingles, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=tasks)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", default="test")
    parser.add_argument("--music", type=Path, nargs="+", default=[])
    parser.add_argument("--clips", type=Path)
    arguments = parser.parse_args()
    tasks[arguments.task](arguments)
