"""What the subtitle formats share: from a file's captions to a transcript, and from a transcript to cues."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby, pairwise
from math import ceil
from typing import NamedTuple, cast

from earmark.formats.assembly import Utterance, assemble, said, space_between
from earmark.formats.labels import split_labels
from earmark.languages.tokens import is_unspaced
from earmark.transcript import Cue, Transcript, Word
from earmark.words.repair import Token

JOINER = "\u2060"  # invisible; it keeps signs from being read as markup where a format has no escapes
COLOURS = {"white": "FFFFFF", "yellow": "FFFF00", "cyan": "00FFFF", "lime": "00FF00"}  # the BBC's, in its order
LINE_WIDTH = 42
_HOLD = 0.05  # seconds; YouTube repeats each line in a cue of 10 ms before it scrolls

Line = list[Token]  # stretches of text, each with the time and the voice that the markup gives it


class Caption(NamedTuple):
    """A cue as read, without its markup."""

    start: float
    end: float
    lines: list[Line]


class Captions(NamedTuple):
    cues: list[Caption]
    language: str | None = None


class Look(NamedTuple):
    """How cues are to be shown."""

    language: str | None = None
    highlight: bool = False
    colours: dict[str | None, str] | None = None  # by speaker


def text_of(line: Line) -> str:
    return " ".join("".join([token.text for token in line]).split())


def split_lines(tokens: Iterable[Token]) -> list[Line]:
    """Tokens parted at their line feeds, without the lines that show nothing."""
    lines: list[Line] = [[]]
    for token in tokens:
        if JOINER in token.text:
            token = token._replace(text=token.text.replace(JOINER, ""))
        if "\n" not in token.text:
            lines[-1].append(token)
            continue
        first, *rest = token.text.split("\n")
        lines[-1].append(Token(first, *token[1:]))
        lines += [[Token(text, speaker=token.speaker) if first.strip() else Token(text, *token[1:])] for text in rest]
    return [line for line in lines if any(token.text.strip() for token in line)]


def to_cues(captions: Captions) -> list[Cue]:
    """The cues with their lines as the file shows them."""
    cues = []
    for start, end, lines in captions.cues:
        rows = [said(text_of(line), speaker=next(t.speaker for t in line if t.text.strip())).words for line in lines]
        words = assemble([Utterance([word for row in rows for word in row], start, end)]).words
        edges = pairwise(accumulate(map(len, rows), initial=0))
        cues.append(Cue(start, end, tuple(words[a:b] for a, b in edges)))
    return cues


def to_transcript(captions: Captions) -> Transcript:
    """Each cue is a segment. Lines that only scroll by again, and speakers' names, are taken out of the text."""
    cues = _unrolled(captions.cues)
    voiced = any(token.speaker for cue in cues for line in cue.lines for token in line)
    labels = split_labels([text_of(cue.lines[0]) if cue.lines and not voiced else "" for cue in cues])
    names = {name for name, _ in labels if name}
    utterances = [
        _utterance(_named(cue, *found, names) if found[0] else cue) for cue, found in zip(cues, labels, strict=True)
    ]
    return assemble(utterances, captions.language)


def _named(cue: Caption, speaker: str | None, rest: str, names: set[str]) -> Caption:
    """The cue with the names that open its lines turned into speakers."""
    lines = [_ending(cue.lines[0], rest, speaker)]
    for line in cue.lines[1:]:
        name, _, rest = text_of(line).partition(": ")
        speaker, rest = (name, rest) if rest and name in names else (speaker, text_of(line))
        lines.append(_ending(line, rest, speaker))
    return cue._replace(lines=lines)


def _ending(line: Line, rest: str, speaker: str | None) -> Line:
    """The line from `rest` on, as the speaker's."""
    excess = len("".join(text_of(line).split())) - len("".join(rest.split()))
    kept = []
    for token in line:
        text = token.text
        while excess and text:
            excess, text = excess - (not text[0].isspace()), text[1:]
        kept.append(token._replace(text=text, speaker=speaker))
    return kept


def _utterance(cue: Caption) -> Utterance:
    tokens: list[Token] = []
    for line in cue.lines:
        if tokens and space_between(tokens[-1].text.rstrip(), text_of(line)):
            tokens.append(Token(" "))
        tokens += line
    text = "".join([token.text for token in tokens])
    shown = [token for token in tokens if token.text.strip()]
    if not shown or all(token.start is None and token.speaker == shown[0].speaker for token in shown):
        return said(text, cue.start, cue.end, shown[0].speaker if shown else None)
    if shown[0].start is None and any(token.start is not None for token in shown):
        tokens[tokens.index(shown[0])] = shown[0]._replace(start=cue.start)
    return said(text, cue.start, cue.end, None, tokens)


def _unrolled(cues: list[Caption]) -> list[Caption]:
    """Rolling captions show each line two or three times: only its first showing is kept."""
    texts = [[text_of(line) for line in cue.lines] for cue in cues]
    repeats = [0] + [
        next((n for n in range(min(len(before), len(now), 4), 0, -1) if before[-n:] == now[:n]), 0)
        for before, now in pairwise(texts)
    ]
    holds = [count > 0 and cue.end - cue.start < _HOLD for cue, count in zip(cues, repeats, strict=False)]
    scrolls = sum(0 < count < len(lines) for lines, count in zip(texts, repeats, strict=False))
    if not any(holds) and (scrolls < 2 or scrolls < len(cues) / 2):
        return cues
    kept = []
    for cue, count, hold in zip(cues, repeats, holds, strict=True):
        lines = cue.lines[count if hold else min(count, len(cue.lines) - 1) :]
        if lines:
            kept.append(cue._replace(lines=lines))
    return kept


def segment_cues(transcript: Transcript) -> list[Cue]:
    """A timed transcript's segments as cues, with a line for each speaker and long lines folded evenly."""
    cues = []
    for segment in transcript.segments:
        if words := transcript.words_of(segment):
            start = words[0].start if segment.start is None else segment.start
            end = words[-1].end if segment.end is None else segment.end
            turns = [i for i, (a, b) in enumerate(pairwise(words), 1) if a.speaker != b.speaker or _dashed(b)]
            lines = [line for a, b in pairwise([0, *turns, len(words)]) for line in _folded(words[a:b])]
            cues.append(Cue(cast(float, start), cast(float, end), tuple(lines)))
    return cues


def _dashed(word: Word) -> bool:
    return word.space and word.lead.startswith(("-", "–", "—"))


def _folded(words: tuple[Word, ...]) -> list[tuple[Word, ...]]:
    widths = [len(word.written) * (1 + is_unspaced(word.text[0])) + word.space for word in words]
    total = sum(widths)
    count = ceil((total - words[0].space) / LINE_WIDTH)
    edges = [0]
    for i, before in enumerate(accumulate(widths[:-1]), 1):
        breakable = words[i].space or not space_between(words[i - 1].written, words[i].written)
        if breakable and before + widths[i] / 2 >= total * len(edges) / count:
            edges.append(i)
    return [words[a:b] for a, b in pairwise([*edges, len(words)])]


def speaker_colours(cues: Sequence[Cue]) -> dict[str | None, str]:
    """A colour for each speaker, in order of appearance; a fifth speaker starts the colours again."""
    names = list(COLOURS)
    speakers = dict.fromkeys(word.speaker for cue in cues for line in cue.lines for word in line)
    return {speaker: names[i % len(names)] for i, speaker in enumerate(speakers)}


def voices(line: Sequence[Word]) -> list[tuple[str | None, list[Word]]]:
    """A line's words, speaker by speaker."""
    return [(speaker, list(words)) for speaker, words in groupby(line, lambda word: word.speaker)]
