"""Praat's TextGrid, long or short, with the tiers of words and phones that forced aligners write."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice
from typing import cast

from earmark.errors import InputError
from earmark.formats.assembly import Utterance, assemble, cut_at_pauses, label, said
from earmark.formats.clock import read_time
from earmark.transcript import Span, Transcript, Word, join_words
from earmark.words.repair import repair_times
from earmark.words.tokens import Token

# Praat reads only the strings and the free-standing numbers, so the long and short forms are one.
_VALUE = re.compile(r'[\s=]("[^"]*(?:""[^"]*)*"|-?\d[\d.eE+-]*(?!\S))')
_COMMENT = re.compile(r'("[^"]*")|![^\n]*')
_KINDS = {
    "words": "words?|palavras?|mots?|ort(?:-mau)?|tokens?",
    "phones": "phones?|phonemes?|phon|fones?|fonemas?|segments|mau",
    "utterances": "utterances?|sentences?|phrases?|text|transcript(?:ion)?|ortho|trn|segment",
    "other": "syll(?:able)?s?|kan(?:-mau)?|mas|tones?|breaks?|pos|misc|notes?|comments?|confidence|translation",
}
_TIER = re.compile(rf"(?:(.*?)(?: - |[-_ ]))??(?:{'|'.join(f'(?P<{k}>{v})' for k, v in _KINDS.items())})", re.I)
_SILENCE = frozenset(("sp", "sil", "<sil>", "<eps>", "<p:>", "<p>", "_", "#"))
_TAG = re.compile(r"</?[A-Z_]{3,} ?/?>")  # transcribers' notes, such as <UNSURE>


def claims(text: str) -> bool:
    return bool(re.match(r'\s*(?:File type *= *"ooTextFile|"ooTextFile)', text))


def read(text: str, recording: str | None) -> Transcript:
    """Tiers of words are preferred to tiers of utterances. Several of a kind are several speakers."""
    kinds: dict[str, list[tuple[str | None, list[Span]]]] = {}
    for name, intervals in _tiers(text):
        found = _TIER.fullmatch(name.strip('" '))
        kind, speaker = (found.lastgroup, found[1]) if found else ("unnamed", name)
        context = dict(kinds.get("utterances", ())).get(label(speaker), [])
        if spoken := _without_silence(intervals, context if kind == "words" else []):
            kinds.setdefault(str(kind), []).append((label(speaker), spoken))
    if "words" in kinds:
        phones = dict(kinds.get("phones", ()))
        return assemble(
            chain.from_iterable(_words(spans, name, phones.get(name, [])) for name, spans in kinds["words"])
        )
    tiers = kinds.get("utterances") or kinds.get("unnamed") or []
    if kinds and not tiers:
        raise InputError('has no tier of words or utterances; call the tier that holds the text "words"')
    several = len(tiers) > 1 or "utterances" in kinds
    return assemble(chain.from_iterable(_utterances(spans, name if several else None) for name, spans in tiers))


def _without_silence(intervals: list[Span], utterances: Sequence[Span]) -> list[Span]:
    """Aligners label silence "sil" or the like. That is a word only if its utterance has it too."""
    starts = [utterance.start for utterance in utterances]

    def is_word(span: Span) -> bool:
        place = bisect_right(starts, span.start) - 1
        return place >= 0 and span.end <= utterances[place].end and span.label in utterances[place].label.split()

    return [span for span in intervals if span.label not in _SILENCE or is_word(span)]


def _tiers(text: str) -> Iterator[tuple[str, list[Span]]]:
    values = iter(_VALUE.findall(" " + (_COMMENT.sub(r"\1", text) if re.search(r"\s!", text) else text)))

    def take(count: int) -> list[str]:
        taken = list(islice(values, count))
        if len(taken) < count:
            raise InputError("is a TextGrid that is cut short")
        return taken

    if (kind := take(4)[1]) != '"TextGrid"':
        raise InputError(f"is a Praat {kind:.40} file, not a TextGrid")
    for _ in range(0 if "<absent>" in text[:300] else int(take(1)[0])):
        kind, name, _, _, count = take(5)
        if kind not in ('"IntervalTier"', '"TextTier"'):
            raise ValueError("a tier has another number of intervals than it says")
        items = take(int(count) * (3 if kind == '"IntervalTier"' else 2))
        if kind == '"IntervalTier"':
            rows = zip(items[::3], items[1::3], map(_string, items[2::3]), strict=True)
            yield _string(name), [Span(read_time(a), read_time(b), text) for a, b, text in rows if text]
    if next(values, None):
        raise ValueError("it has more intervals or tiers than it says")


def _string(value: str) -> str:
    if value[0] != '"':
        raise ValueError(f"the number {value:.20} stands where a text should")
    return value[1:-1].replace('""', '"').strip()


def _words(intervals: list[Span], speaker: str | None, phones: list[Span]) -> list[Utterance]:
    words = said("", tokens=[Token(text, start, end, speaker) for start, end, text in intervals]).words
    if phones:
        middles = [(phone.start + phone.end) / 2 for phone in phones]
        for i, word in enumerate(words):
            own = phones[bisect_left(middles, word.start or 0) : bisect_left(middles, word.end or 0)]
            words[i] = word._replace(phones=tuple(own))
    return cut_at_pauses(words)


def _utterances(intervals: list[Span], speaker: str | None) -> list[Utterance]:
    if len(intervals) > 3 and all(span.label.isascii() and " " not in span.label for span in intervals):
        return _words(intervals, speaker, [])
    return [said(_TAG.sub("", text), start, end, speaker) for start, end, text in intervals]


def write(transcript: Transcript) -> str:
    """For each speaker, tiers of utterances, words and phones, named as the Montreal Forced Aligner names them."""
    speakers: dict[str | None, list[tuple[Word, int]]] = {} if transcript.words else {None: []}
    for number, segment in enumerate(transcript.segments):
        for word in transcript.words_of(segment):
            if word.tag != "turn":
                speakers.setdefault(word.speaker, []).append((word, number))
    tiers: dict[str, list[Span]] = {}
    for speaker, pairs in speakers.items():
        prefix = f"{speaker} - " if speaker else ""
        tiers |= {prefix + kind: spans for kind, spans in _speaker_tiers(pairs).items()}
    end = max((spans[-1].end for spans in tiers.values() if spans), default=1.0)
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", "xmin = 0", f"xmax = {end}"]
    lines += ["tiers? <exists>", f"size = {len(tiers)}", "item []:"]
    for number, (name, spans) in enumerate(tiers.items(), 1):
        filled = list(_filled(spans, end))
        lines += [f"    item [{number}]:", '        class = "IntervalTier"', f"        name = {_quoted(name)}"]
        lines += ["        xmin = 0", f"        xmax = {end}", f"        intervals: size = {len(filled)}"]
        for i, span in enumerate(filled, 1):
            lines += [f"        intervals [{i}]:", f"            xmin = {span.start}", f"            xmax = {span.end}"]
            lines.append(f"            text = {_quoted(span.label)}")
    return "\n".join(lines) + "\n"


def _speaker_tiers(pairs: list[tuple[Word, int]]) -> dict[str, list[Span]]:
    """Praat allows no overlap within a tier, so a speaker's words go in order of time."""
    pairs.sort(key=lambda pair: pair[0].start or 0)
    words = repair_times([word for word, _ in pairs])
    spans = [Span(round(cast(float, w.start), 3), round(cast(float, w.end), 3), w.written) for w in words]
    utterances = []
    for _, run in groupby(range(len(words)), lambda i: pairs[i][1]):
        own = list(run)
        utterances.append(Span(spans[own[0]].start, spans[own[-1]].end, join_words(words[i] for i in own)))
    phones = [phone for word in words for phone in word.phones]
    return {"utterances": utterances, "words": spans} | ({"phones": phones} if phones else {})


def _filled(spans: Sequence[Span], end: float) -> Iterable[Span]:
    """The spans with empty intervals between them, since a tier has no gaps."""
    clock = 0.0
    for span in spans:
        if span.start > clock:
            yield Span(clock, span.start)
        start = max(clock, span.start)
        clock = max(span.end, round(start + 0.0001, 4))
        yield Span(start, clock, span.label)
    if clock < end:
        yield Span(clock, end)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
