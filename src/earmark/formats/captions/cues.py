"""What the subtitle readers share: from a file's captions to words that remember how they were shown."""

import logging
from bisect import bisect_left
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from earmark.formats.assembly import Utterance, assemble, is_spaced_from, said
from earmark.formats.captions.display import on_lines
from earmark.formats.captions.markup import PLAIN, Line, text_of
from earmark.formats.clock import stamp
from earmark.formats.labels import split_labels
from earmark.languages import detect_language
from earmark.languages.tokens import is_unspaced, word_key
from earmark.transcript import Cue, Face, Layout, Place, Setting, Sheet, Transcript, Word
from earmark.words.fields import with_layout
from earmark.words.repair import estimate_times
from earmark.words.tokens import MOST_SIGNS, Token

log = logging.getLogger(__name__)
_HOLD = 0.05  # seconds; YouTube repeats each line in a cue of 10 ms before it scrolls
_SIGN_SPEED = 6  # characters a second; speech is not subtitled more slowly for long
_MARKERS = (">>", "[SPEAKER_TURN", "[BLANK_AUDIO")  # which `tag_words` respells or drops
_ENOUGH_WORDS = 60  # to tell a language by


class Caption(NamedTuple):
    """A cue as read. The fields after `lines` are those of `Setting`."""

    start: float
    end: float
    lines: list[Line]
    place: Place | None = None
    markup: str = ""
    fields: str = ""
    sign: bool = False  # the file says that it is text in the picture
    heading: str = ""


class Captions(NamedTuple):
    cues: list[Caption]
    sheet: Sheet


def to_cues(captions: Captions) -> list[Cue]:
    """The cues with their lines as the file shows them."""
    cues = []
    for caption, setting, is_sign in _set(captions, _texts(captions.cues)):
        rows = _rows(caption, setting, is_sign)
        timed = estimate_times([word for row in rows for word in row], caption.start, max(caption.start, caption.end))
        cues.append(Cue(caption.start, caption.end, on_lines(timed, rows)))
    return cues


def to_whole_lines(captions: Captions) -> list[Cue] | None:
    """The cues with each plain line as one `Word`, which is all that a writer that keeps lines needs.

    None if reading them as a transcript would change their text or their times.
    """
    texts = _texts(captions.cues)
    lines = list(chain.from_iterable(texts))
    if any(cue.end <= cue.start for cue in captions.cues) or _unrolled(captions.cues, texts) is not None:
        return None
    if max(map(len, lines), default=0) > MOST_SIGNS or any(map("\n".join(lines).__contains__, _MARKERS)):
        return None
    cues = []
    for number, (cue, own) in enumerate(zip(captions.cues, texts, strict=True), 1):
        setting = Setting(
            number, cue.start, cue.end, captions.sheet, cue.place, cue.markup, cue.fields, False, cue.heading
        )
        layout = Layout(setting)
        rows: list[tuple[Word, ...]] = []
        for line, text in zip(cue.lines, own, strict=True):
            if len(line) > 1 or line[0].face != PLAIN:
                rows = list(map(tuple, _rows(cue, setting, is_sign=False)))
                break
            rows.append((Word(text, speaker=line[0].speaker, layout=layout),))
        cues.append(Cue(cue.start, cue.end, tuple(rows)))
    return cues


def to_transcript(captions: Captions) -> Transcript:
    """Each cue is a segment. Lines that only scroll by again, and speakers' names, are taken out of the text."""
    if backwards := [cue.start for cue in captions.cues if cue.end < cue.start]:
        log.warning("cues that end before they start get another end: %d, from %s", len(backwards), stamp(backwards[0]))
    texts = _texts(captions.cues)
    if (unrolled := _unrolled(captions.cues, texts)) is None:
        cues = _set(captions, texts)
    else:
        cues, texts = [(cue, None, False) for cue in unrolled], _texts(unrolled)
    voiced = any(run.speaker for cue in captions.cues for line in cue.lines for run in line)
    labels = split_labels([lines[0] if lines and not voiced else "" for lines in texts])
    names = {name for name, _ in labels if name}
    utterances = []
    for (cue, setting, is_sign), (name, rest) in zip(cues, labels, strict=True):
        prefixes: Sequence[str] = ()
        if name:
            cue, prefixes = _named(cue, name, rest, names)
        words = list(chain.from_iterable(_rows(cue, setting, is_sign, prefixes)))
        utterances.append(Utterance(words, cue.start, cue.end))
    return assemble(utterances, captions.sheet.language or None)


def _texts(cues: Sequence[Caption]) -> list[list[str]]:
    return [list(map(text_of, cue.lines)) for cue in cues]


def _set(captions: Captions, texts: Sequence[list[str]]) -> list[tuple[Caption, Setting | None, bool]]:
    """Each caption with its setting, and whether it is a sign."""
    cues, sheet = captions
    pairs, signs = _pairs(texts), _signs(captions, texts)
    found: list[tuple[Caption, Setting | None, bool]] = []
    for number, (cue, paired, is_sign) in enumerate(zip(cues, pairs, signs, strict=True), 1):
        setting = Setting(number, cue.start, cue.end, sheet, cue.place, cue.markup, cue.fields, paired, cue.heading)
        found.append((cue, setting, is_sign))
    return found


def _signs(captions: Captions, texts: Sequence[list[str]]) -> list[bool]:
    """A sign is called one, or else stays far too long for speech while whole cues of dialogue come and go."""
    dialogue = sorted((cue.start, cue.end) for cue in captions.cues if cue.place is None)

    def outlasts_dialogue(cue: Caption, lines: list[str]) -> bool:
        # Elsewhere than in ASS, a cue in the usual place that does so has a mistyped end.
        needed = 1 if cue.place else 2 if captions.sheet.format == "ass" else 0
        if not needed or sum(map(len, lines)) >= _SIGN_SPEED * (cue.end - cue.start):
            return False
        first = bisect_left(dialogue, (cue.start, 0.0))
        return sum(end < cue.end for _, end in dialogue[first : first + needed + 1]) >= needed

    return [cue.sign or outlasts_dialogue(cue, lines) for cue, lines in zip(captions.cues, texts, strict=True)]


def _pairs(cues: Sequence[list[str]]) -> list[bool]:
    """Which cues say the same in two languages, on lines of their own."""
    texts = [lines if len(lines) > 1 else [] for lines in cues]
    spaced_words = [_spaced_words_beside_unspaced(lines) for lines in texts]
    if any(spaced_words):
        # In a Chinese file, a line of one or two Latin words is more likely a name.
        least = 1 if sum(map(bool, spaced_words)) > len(cues) / 2 else 3
        return [count >= least for count in spaced_words]
    doubles = [lines for lines in texts if len(lines) == 2]
    if len(doubles) < 0.8 * len(cues):
        return [False] * len(cues)
    top, bottom = ([word_key(word) for lines in doubles[:200] for word in lines[row].split()] for row in (0, 1))
    differ = min(len(top), len(bottom)) >= _ENOUGH_WORDS and detect_language(top) != detect_language(bottom)
    return [differ and bool(lines) for lines in texts]


def _spaced_words_beside_unspaced(lines: list[str]) -> int:
    if all(map(str.isascii, lines)):
        return 0
    spaced = [line for line in lines if line.isascii() or not any(map(is_unspaced, line))]
    if len(spaced) == len(lines):
        return 0
    return sum(any(map(str.isalpha, word)) for line in spaced for word in line.split())


def _rows(cue: Caption, setting: Setting | None, is_sign: bool, prefixes: Sequence[str] = ()) -> list[list[Word]]:
    """Each line's words. Lines are cut into words apart, so that a dash or a note stays on its own."""
    rows: list[list[Word]] = []
    is_timed = any(run.start is not None for line in cue.lines for run in line)
    for number, line in enumerate(cue.lines):
        words = _words(line, cue.start if is_timed and not number else None)
        if not words:
            continue
        if rows and not is_spaced_from(rows[-1][-1], words[0]):
            words[0] = words[0]._replace(space=False)
        if setting:
            words = _laid_out(words, line, Layout(setting, number), prefixes[number] if prefixes else "")
        rows.append([word._replace(tag="sign") for word in words] if is_sign else words)
    return rows


def _words(line: Line, start: float | None) -> list[Word]:
    """`start` is the time of the first word, if the markup times only those after it."""
    if len(line) == 1 and line[0].start is None and start is None:
        return said(line[0].text, speaker=line[0].speaker).words
    tokens: list[Token] = []
    gap = ""  # a space between timed words goes with the second, as recognisers write it
    for part, part_start, end, speaker, _ in line:
        if part == " " and part_start is None:
            gap = part
            continue
        if tokens and tokens[-1].start == part_start and tokens[-1][2:4] == (end, speaker):  # only the face differs
            gap = tokens.pop().text + gap
        tokens.append(Token(gap + part, part_start, end, speaker))
        gap = ""
    text = "".join([token.text for token in tokens])
    shown = [token for token in tokens if token.text.strip()]
    if not shown:
        return []
    if start is not None and shown[0].start is None:
        tokens[tokens.index(shown[0])] = shown[0]._replace(start=start)
    elif all(token.start is None and token.speaker == shown[0].speaker for token in shown):
        return said(text, speaker=shown[0].speaker).words
    return said(text, tokens=tokens).words


def _laid_out(words: list[Word], line: Line, layout: Layout, prefix: str) -> list[Word]:
    faces = {run.face for run in line if run.text.strip()}
    if len(faces) > 1:
        layouts = [layout._replace(faces=found) for found in _faces_by_word(words, line)]
    else:
        face = faces.pop()
        layouts = [layout if face == PLAIN else layout._replace(faces=((0, face),))] * len(words)
    if prefix:
        layouts[0] = layouts[0]._replace(label=prefix)
    return list(map(with_layout, words, layouts))


def _faces_by_word(words: Sequence[Word], line: Line) -> list[tuple[tuple[int, Face], ...]]:
    """For a line whose face changes, even inside a word. The words hold the line's characters, but for its spaces."""
    faces = iter([run.face for run in line for character in run.text if not character.isspace()])
    found = []
    for word in words:
        changes: list[tuple[int, Face]] = []
        for offset, character in enumerate(word.written, -len(word.lead)):
            face = None if character.isspace() else next(faces, PLAIN)
            if face and not (changes and changes[-1][1] == face):
                changes.append((offset if changes else 0, face))
        found.append(() if changes == [(0, PLAIN)] else tuple(changes))
    return found


def _named(cue: Caption, speaker: str, rest: str, names: set[str]) -> tuple[Caption, list[str]]:
    """The cue with the names that open its lines turned into speakers, and what was taken off each line."""
    lines, prefixes = [], []
    for number, line in enumerate(cue.lines):
        text = text_of(line)
        if number:
            name, _, rest = text.partition(": ")
            speaker, rest = (name, rest) if rest and name in names else (speaker, text)
        lines.append(_ending(line, rest, speaker))
        prefixes.append(text.removesuffix(rest))
    if len(lines) > 1 and not text_of(lines[0]):  # a name on a line of its own
        prefixes[1] = f"{prefixes[0]}\n{prefixes[1]}"
    return cue._replace(lines=lines), prefixes


def _ending(line: Line, rest: str, speaker: str | None) -> Line:
    """The line from `rest` on, as the speaker's."""
    excess = len("".join(text_of(line).split())) - len("".join(rest.split()))
    kept = []
    for run in line:
        text = run.text
        while excess and text:
            excess -= not text[0].isspace()
            text = text[1:]
        kept.append(run._replace(text=text, speaker=speaker))
    return kept


def _unrolled(cues: list[Caption], texts: Sequence[list[str]]) -> list[Caption] | None:
    """Rolling captions show each line two or three times: only its first showing is kept. None if they do not roll."""
    repeats = [0] + [_repeated_lines(before, now) for before, now in pairwise(texts)]
    holds = [count > 0 and cue.end - cue.start < _HOLD for cue, count in zip(cues, repeats, strict=False)]
    scrolls = sum(0 < count < len(lines) for lines, count in zip(texts, repeats, strict=False))
    if sum(holds) <= len(cues) / 5 and (scrolls < 2 or scrolls < len(cues) / 2):
        return None
    kept = []
    for cue, count, hold in zip(cues, repeats, holds, strict=True):
        lines = cue.lines[count if hold else min(count, len(cue.lines) - 1) :]
        if lines:
            kept.append(cue._replace(lines=lines))
    return kept


def _repeated_lines(before: list[str], now: list[str]) -> int:
    """How many lines at the top of a cue stood at the bottom of the last."""
    if not now or now[0] not in before:
        return 0
    most = min(len(before), len(now), 4)
    return next((count for count in range(most, 0, -1) if before[-count:] == now[:count]), 0)
