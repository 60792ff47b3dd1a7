"""What the subtitle writers share: a transcript's cues, and a line as pieces that each have one voice and one face."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from math import ceil
from typing import NamedTuple, cast

from earmark.formats.assembly import is_spaced_from
from earmark.formats.captions.markup import NAMED_COLOURS, PLAIN, USUAL_PLACE, Line, text_of
from earmark.formats.clock import Timebase
from earmark.languages.tokens import is_unspaced
from earmark.transcript import Cue, Face, Place, Setting, Sheet, Transcript, Word, join_words

LINE_WIDTH = 42
DASHES = ("-", "–", "—")  # any of them opens a reply
ALIGNED_COLUMNS = {"left": 0, "start": 0, "right": 2, "end": 2}  # in WebVTT and TTML; the others are centred
# The BBC's, in its order. White is no colour.
SPEAKER_COLOURS = ("", NAMED_COLOURS["yellow"], NAMED_COLOURS["cyan"], NAMED_COLOURS["lime"])
LINE_HEIGHT = 0.08  # as a share of the picture's, where a place must be worked out from a count of lines
MARGIN = 0.05  # likewise


class Look(NamedTuple):
    """How cues are to be shown."""

    language: str | None = None
    highlight: bool = False
    colours: dict[str | None, str] | None = None  # RRGGBB by speaker
    timebase: Timebase | None = None  # if the frame rate is known, or the format needs one
    origin: float = 0.0  # seconds of timecode at the programme's start, which the cues' times include


class Piece(NamedTuple):
    space: bool  # whether one stands before it
    text: str
    speaker: str | None
    face: Face
    word: Word | None = None  # the word that it opens, if each has a piece of its own


def setting_of(cue: Cue) -> Setting | None:
    """How a subtitle file set the cue's first word."""
    layout = cue.lines[0][0].layout if cue.lines and cue.lines[0] else None
    return layout.setting if layout else None


def sheet_of(cues: Sequence[Cue]) -> Sheet | None:
    return next((setting.sheet for setting in map(setting_of, cues) if setting), None)


def words_in(cues: Iterable[Cue]) -> list[Word]:
    return [word for cue in cues for line in cue.lines for word in line]


def faces_in(cues: Iterable[Cue]) -> set[Face]:
    return {face for word in words_in(cues) if word.layout for _, face in word.layout.faces}


def on_lines(words: Sequence[Word], lines: Iterable[Sequence[Word]]) -> tuple[tuple[Word, ...], ...]:
    """Changed copies of the lines' words, set on the same lines."""
    edges = accumulate(map(len, lines), initial=0)
    return tuple(tuple(words[first:stop]) for first, stop in pairwise(edges))


def place_in(cue: Cue) -> Place:
    setting = setting_of(cue)
    return (setting and setting.place) or USUAL_PLACE


def row_and_column(place: Place) -> tuple[int, int]:
    """The anchor's, each 0, 1 or 2 from the top left."""
    return 2 - (place.anchor - 1) // 3, (place.anchor - 1) % 3


def anchor_at(row: int, column: int) -> int:
    return 3 * (2 - row) + column + 1


def point_of(place: Place) -> tuple[float, float]:
    """Where the anchor lies, as shares of the picture."""
    row, column = row_and_column(place)
    usual = (MARGIN, 0.5, 1 - MARGIN)
    return usual[column] if place.x is None else place.x, usual[row] if place.y is None else place.y


def top_of(place: Place, line_count: int) -> float:
    """Where the first line starts, as a share of the picture's height."""
    row, _ = row_and_column(place)
    height = line_count * LINE_HEIGHT
    return max(0.0, min(point_of(place)[1] - height * row / 2, 1 - height))


def untouched_markup(cue: Cue, look: Look, format: str, parse: Callable[[str], list[Line]]) -> str | None:
    """The cue's text as its file spelt it, if that was in this format and nothing about it has changed."""
    setting = setting_of(cue)
    if not setting or not setting.markup or setting.sheet.format != format or look.highlight:
        return None
    if look.colours and any(look.colours.values()):
        return None
    lines = parse(setting.markup)
    if [text_of(line) for line in lines] != [join_words(line) for line in cue.lines]:
        return None
    voices = {run.speaker for line in lines for run in line} - {None}
    return setting.markup if voices <= {word.speaker for line in cue.lines for word in line} else None


def pieces(line: Sequence[Word], look: Look) -> list[Piece]:
    """With `look.highlight`, each word opens a piece."""
    if is_plain(line, look):
        return [Piece(False, join_words(line), line[0].speaker, PLAIN)]
    found: list[Piece] = []
    for (speaker, faces), group in groupby(line, _voice_and_faces):
        colour = look.colours.get(speaker, "") if look.colours else ""
        words = list(group)
        for run in [[word] for word in words] if look.highlight or len(faces) > 1 else [words]:
            for number, (text, face) in enumerate(_parts(run, faces)):
                space = bool(found) and not number and run[0].space
                face = face._replace(colour=colour) if colour and not face.colour else face
                opened = run[0] if look.highlight and not number else None
                if found and not opened and found[-1][2:4] == (speaker, face):
                    found[-1] = found[-1]._replace(text=found[-1].text + " " * space + text)
                else:
                    found.append(Piece(space, text, speaker, face, opened))
    return found


def is_plain(line: Sequence[Word], look: Look) -> bool:
    """Whether it is one piece without a face, as nearly every line is."""
    if not line or look.highlight or look.colours:
        return False
    speaker = line[0].speaker
    for word in line:  # noqa: SIM110 - twice as quick as `all`
        if word.speaker != speaker or (word.layout and word.layout.faces):
            return False
    return True


def _voice_and_faces(word: Word) -> tuple[str | None, tuple[tuple[int, Face], ...]]:
    return word.speaker, word.layout.faces if word.layout else ()


def _parts(words: list[Word], faces: tuple[tuple[int, Face], ...]) -> Iterator[tuple[str, Face]]:
    """Only a single word can have several faces."""
    text = join_words(words)
    if len(faces) < 2:
        yield text, faces[0][1] if faces else PLAIN
        return
    edges = [0, *(max(0, len(words[0].lead) + offset) for offset, _ in faces[1:]), len(text)]
    for (first, stop), (_, face) in zip(pairwise(edges), faces, strict=True):
        if text[first:stop]:
            yield text[first:stop], face


def segment_cues(transcript: Transcript) -> list[Cue]:
    """A timed transcript's segments as cues. One that was a cue keeps its lines; in others, long lines are folded."""
    cues = []
    for segment in transcript.segments:
        if words := transcript.words_of(segment):
            start = words[0].start if segment.start is None else segment.start
            end = words[-1].end if segment.end is None else segment.end
            first, last = words[0].layout, words[-1].layout
            was_cue = first and last and first.setting.number == last.setting.number
            cues.append(Cue(cast(float, start), cast(float, end), kept_lines(words) if was_cue else _folded(words)))
    return cues


def kept_lines(words: Iterable[Word]) -> tuple[tuple[Word, ...], ...]:
    """The lines that a cue's words stood on, with the speakers' names back in the text."""
    lines: list[list[Word]] = []
    number, named = -1, None
    for word in words:
        layout = word.layout
        if not lines or (layout and layout.line != number):
            lines.append([])
            number = layout.line if layout else 0
        if layout and layout.label:
            named = word.speaker
            label = layout.label if (named or "") in layout.label else f"{named}: "  # renamed since
            above, _, label = label.rpartition("\n")
            if above:
                lines.insert(-1, [word._replace(lead="", text=above, mark="", speaker=None)])
            word = word._replace(lead=label + word.lead)
        lines[-1].append(word._replace(speaker=None) if named and word.speaker == named else word)
    return tuple(map(tuple, lines))


def _folded(words: tuple[Word, ...]) -> tuple[tuple[Word, ...], ...]:
    """A line for each speaker, or several even ones."""
    turns = [at for at, (a, b) in enumerate(pairwise(words), 1) if a.speaker != b.speaker or _dashed(b)]
    return tuple(line for a, b in pairwise([0, *turns, len(words)]) for line in even_lines(words[a:b], LINE_WIDTH))


def _dashed(word: Word) -> bool:
    return word.space and word.lead.startswith(DASHES)


def even_lines(words: tuple[Word, ...], width: int) -> list[tuple[Word, ...]]:
    """As few lines as would hold the text, of about the same length. A Chinese character counts for two."""
    widths = [len(word.written) * (1 + is_unspaced(word.text[0])) + word.space for word in words]
    total = sum(widths)
    count = ceil((total - words[0].space) / width)
    edges = [0]
    for at, before in enumerate(accumulate(widths[:-1]), 1):
        breakable = words[at].space or not is_spaced_from(words[at - 1], words[at])
        if breakable and before + widths[at] / 2 >= total * len(edges) / count:
            edges.append(at)
    return [words[a:b] for a, b in pairwise([*edges, len(words)])]


def speaker_colours(cues: Sequence[Cue]) -> dict[str | None, str]:
    """A colour for each speaker, in order of appearance; a fifth speaker starts the colours again."""
    speakers = dict.fromkeys(word.speaker for word in words_in(cues) if word.speaker)
    return {speaker: SPEAKER_COLOURS[at % len(SPEAKER_COLOURS)] for at, speaker in enumerate(speakers)}
