"""A whole transcript's subtitles: a finished file keeps its cues and is mended, and other words are cut afresh."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from os import PathLike
from pathlib import Path
from statistics import median

from earmark._base.files import write_bytes
from earmark.errors import InputError, counted
from earmark.formats import encode_cues, format_name, format_of, render_cues
from earmark.formats.broadcast import scc, stl
from earmark.formats.broadcast.delivery import moved, moved_word, speed_change
from earmark.formats.captions.display import words_in
from earmark.languages import language_of
from earmark.settings.subtitles import DeliverySettings, SubtitleSettings
from earmark.subtitles import sdh
from earmark.subtitles.checker import Fault, find_faults, is_paired, is_sign, style_of_file
from earmark.subtitles.junctions import retime
from earmark.subtitles.pace import Pacer
from earmark.subtitles.repair import Change, changes, kept_cues, repair
from earmark.subtitles.styles import Style
from earmark.subtitles.suspects import trusted
from earmark.transcript import Cue, Picture, Sheet, Span, Transcript, Word, join_words
from earmark.words.shown import shown_words

log = logging.getLogger(__name__)
LATEST = 2.0  # seconds after its first word by which a cue should be on screen
_ROWS = {"stl": stl.TELETEXT_WIDTH, "scc": scc.COLUMNS}  # characters
# A recogniser's segments are not finished subtitles: many are oversized, or stop anywhere, or are single words.
_OVERSIZED = 1.25  # times the widest line, since another house's are a little longer
_MOST_OVERSIZED = 1 / 3  # of the cues
_FEWEST_CLOSED = 0.4  # of the cues, by a mark
_SHORTEST_USUAL = 0.7  # seconds


@dataclass(frozen=True)
class Subtitles:
    cues: tuple[Cue, ...] = field(repr=False)  # timed by the recording: an offset or a timecode is added on writing
    language: str | None
    style: Style
    faults: tuple[Fault, ...] = field(default=(), repr=False)
    changes: tuple[Change, ...] = field(default=(), repr=False)  # to the cues of a finished file
    left_out: tuple[Span, ...] = field(default=(), repr=False)  # labelled "suspect", "unsure" or "overlap"
    delivery: DeliverySettings = field(default_factory=DeliverySettings, repr=False)

    def render(self, format: str = "srt") -> str:
        """As srt, vtt, ass, ttml, ebu-tt-d, imsc or scc."""
        return render_cues(self.cues, self._profile(format), **self._look(format))

    def encode(self, format: str = "srt") -> bytes:
        """The file's bytes, in those formats or as stl."""
        return encode_cues(self.cues, self._profile(format), **self._look(format))

    def save(self, path: str | PathLike[str], format: str | None = None) -> None:
        """Write them in the format, or else in the one that the file's name gives."""
        write_bytes(Path(path), self.encode(format or format_of(path)))

    def _profile(self, format: str) -> str:
        return self.style.ttml_profile if format_name(format) == "ttml" else format

    def _look(self, format: str) -> dict[str, object]:
        highlight = self.style.highlight_words
        if highlight and format_name(format) not in ("vtt", "ass"):
            log.warning("%s has no highlighting: write vtt or ass to have each word light up", format)
        return {
            "language": self.language,
            "highlight": highlight,
            "colours": self.style.colours,
            "delivery": self.delivery,
        }


def make_subtitles(transcript: Transcript, settings: SubtitleSettings, format: str | None = None) -> Subtitles:
    """Timed cues for punctuated words. Given the `format` that they are for, they keep to its rows and frames too."""
    style, scale = _style_and_scale(transcript, settings, format and format_name(format))
    words = shown_words(transcript.words)
    left_out: list[Span] = []
    if not settings.fix:
        words, left_out = trusted(words, style, transcript.doubts)
    elif words and not _is_from_cues(words):
        raise InputError("only a subtitle file can be mended, not a transcript or rolling captions; leave out --fix")
    changed: list[Change] = []
    late: dict[Word, float] = {}
    given = kept_cues(words) if _is_from_cues(words) else []
    if settings.fix or _is_finished(given, style):
        if settings.sdh:
            given = kept_cues(sdh.labelled(words, style))
        given = [moved(cue, scale, 0) for cue in given] if scale != 1 else given
        if settings.fix and transcript.recording:
            given = _in_time(given, transcript)
        cues = repair(given, style)
        changed = changes(given, cues)
    else:
        words = [moved_word(word, scale, 0) for word in words] if scale != 1 else words
        cues, late, backchannels = _cut(_without_labels(words, settings.sdh), style, settings.sdh, transcript.doubts)
        left_out += backchannels
    if settings.sdh:
        pieces = [Span(start * scale, end * scale, label) for start, end, label in transcript.jingles]
        cues = sdh.with_music(cues, pieces, style)
    if style.cuts:
        cues = retime(cues, style, shots_only=True)
    faults = sorted([*find_faults(cues, style), *_late_faults(cues, late)], key=lambda fault: fault.number)
    _report(cues, faults, changed, in_full=settings.fix)
    delivery = DeliverySettings(
        frame_rate=style.frame_rate or None,
        offset=settings.offset,
        start_timecode=settings.start_timecode,
        drop_frame=settings.drop_frame,
    )
    language = language_of(transcript) if transcript.words else transcript.language
    return Subtitles(tuple(cues), language, style, tuple(faults), tuple(changed), tuple(sorted(left_out)), delivery)


def _style_and_scale(transcript: Transcript, settings: SubtitleSettings, format: str | None) -> tuple[Style, float]:
    """The limits, and what the times are multiplied by for another frame rate."""
    layout = next((word.layout for word in transcript.words if word.layout), None)
    picture = transcript.picture
    scale = speed_change(settings, settings.frame_rate or (picture and picture.frame_rate) or None)
    if picture and settings.shots == "off":
        picture = Picture(picture.frame_rate)
    elif picture and not layout:  # the words were timed by this picture, so it changes speed with them
        picture = picture._replace(cuts=tuple(cut * scale for cut in picture.cuts))
    sheet = layout.setting.sheet if layout else None
    language = language_of(transcript)
    others = sorted({word.language for word in transcript.words if word.language} - {language})
    style, *styles = (_style_in_format(each, settings, picture, sheet, format) for each in (language, *others))
    return replace(style, other_languages=tuple(zip(others, styles, strict=True))), scale


def _style_in_format(
    language: str | None, settings: SubtitleSettings, picture: Picture | None, sheet: Sheet | None, format: str | None
) -> Style:
    style = style_of_file(language, settings, picture, sheet)
    if format not in _ROWS:
        return style
    timebase = stl.timebase_for(style.frame_rate, settings.drop_frame) if format == "stl" else scc.timebase_for(None)
    width = settings.max_line_width or min(style.max_line_width, _ROWS[format])
    settings = replace(settings, frame_rate=timebase.rate, max_line_width=width)
    return style_of_file(language, settings, picture, sheet)


def _is_from_cues(words: Sequence[Word]) -> bool:
    return sum(word.layout is not None for word in words) > len(words) / 2


def _is_finished(cues: Sequence[Cue], style: Style) -> bool:
    """Whether cues look set by a person, and their times are all that is known of the speech."""
    speech = [cue for cue in cues if not is_sign(cue)]
    words = words_in(speech)
    if not words or any(map(is_paired, speech)):
        return bool(cues)
    if sum(word.estimated for word in words) < len(words) / 2 or any(w.layout and w.layout.label for w in words):
        return False
    widest = _OVERSIZED * style.max_line_width
    oversized = sum(any(style.width(join_words(line)) > widest for line in cue.lines) for cue in speech)
    closed = sum(bool(cue.lines[-1][-1].mark or cue.lines[-1][-1].tag) for cue in speech)
    return (
        oversized <= _MOST_OVERSIZED * len(speech)
        and closed >= _FEWEST_CLOSED * len(speech)
        and median(cue.end - cue.start for cue in speech) >= _SHORTEST_USUAL
    )


def _without_labels(words: list[Word], with_sdh: bool) -> list[Word]:
    """New cues do not carry a file's labels, such as `ANA:`, so its speakers are named as any others are."""
    result = list(words)
    for at, word in enumerate(words):
        if word.layout and word.layout.label:
            result[at] = word._replace(layout=word.layout._replace(label=""))
    if result != words and not with_sdh:
        log.warning("the file's name labels become speakers in the new cues: --sdh shows them, and --fix keeps them")
    return result


def _cut(
    words: list[Word], style: Style, with_labels: bool, doubts: Sequence[Span]
) -> tuple[list[Cue], dict[Word, float], list[Span]]:
    """The cues; when each cue's first word was said; and the backchannels left out."""
    from earmark.subtitles.breaks.units import by_character  # not for a finished file, which needs no model
    from earmark.subtitles.cutter import cut_by_language
    from earmark.subtitles.overlaps import has_overlaps, take_turns

    signs = kept_cues([word for word in words if word.tag == "sign"])
    words = by_character([word for word in words if word.tag != "sign"])
    left_out: list[Word] = []
    if has_overlaps(words):
        voices: dict[str | None, list[Word]] = {}
        for word in words:
            voices.setdefault(word.speaker, []).append(word)
        words, spoken, left_out = take_turns([Pacer(style).place(own) for own in voices.values()], style.language)
    else:
        given = [word.start for word in words if word.tag != "turn"]
        words = Pacer(style).place(words)
        spoken = _waiting_since(given, words)
    if left_out:
        example = f"{join_words(left_out[:1])!r} at {left_out[0].start:.1f} s"
        count = counted(len(left_out), "word")
        log.warning("the subtitles leave out %s that listeners said over a speaker, from %s", count, example)
    cues = cut_by_language(sdh.labelled(words, style, doubts) if with_labels else words, style)
    firsts = accumulate((sum(map(len, cue.lines)) for cue in cues), initial=0)
    said = {cue.lines[0][0]: spoken[first] for cue, first in zip(cues, firsts, strict=False)}
    spans = [Span(word.start or 0, word.end or 0, "overlap") for word in left_out]
    return sorted([*signs, *cues], key=lambda cue: cue.start), said, spans


def _waiting_since(given: Sequence[float | None], paced: Sequence[Word]) -> list[float]:
    """When each word was said, if that was before the last one. Pacing moves others only to mend their times."""
    latest = accumulate((start or 0 for start in given), max)
    return [
        start if start is not None and start < last else word.start or 0
        for start, last, word in zip(given, latest, paced, strict=True)
    ]


def _late_faults(cues: Sequence[Cue], said: dict[Word, float]) -> list[Fault]:
    delays = [cue.start - said.get(cue.lines[0][0], cue.start) for cue in cues] if said else []
    return [
        Fault(number, cue.start, "late", f"starts {delay:.1f} s after its first word")
        for number, (cue, delay) in enumerate(zip(cues, delays, strict=False), 1)
        if delay > LATEST
    ]


def _in_time(cues: list[Cue], transcript: Transcript) -> list[Cue]:
    """Moved to the recording's speech."""
    from earmark.audio.decoding import recording_of
    from earmark.audio.vad import STEP, speech_probabilities
    from earmark.subtitles.sync import Alignment, find_alignment

    alignment = find_alignment(cues, speech_probabilities(recording_of(transcript)), STEP)
    if alignment is None:
        log.warning("the cues do not clearly match the recording's speech at any offset, so they are not moved")
    if alignment is None or alignment == Alignment():
        return cues
    result = [moved(cue, *alignment) for cue in cues]
    first, last = result[0].start - cues[0].start, result[-1].start - cues[-1].start
    drift = f" at the start and {last:+.2f} s at the end" if alignment.scale != 1 else ""
    log.warning("to match the speech, every cue is moved, by %+.2f s%s", first, drift)
    return [cue._replace(start=max(0.0, cue.start), end=max(0.0, cue.end)) for cue in result]


def _report(cues: Sequence[Cue], faults: Sequence[Fault], changed: Sequence[Change], in_full: bool) -> None:
    count = len({fault.number for fault in faults})
    if in_full:
        for change in changed:
            log.warning("changed %s", change)
        for fault in faults:
            log.warning("left, in the new %s", fault)
        log.warning("%s changed; %d of %d still break a limit", counted(len(changed), "cue"), count, len(cues))
    elif faults:
        log.warning("to keep every word, %d of %d cues break a limit; the first is %s", count, len(cues), faults[0])
