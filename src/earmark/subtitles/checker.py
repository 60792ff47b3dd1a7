"""Finding the cues, ours or another tool's, that break a style's limits."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any, NamedTuple

from earmark.errors import counted
from earmark.formats.captions.display import DASHES, place_in, setting_of, sheet_of, words_in
from earmark.formats.clock import stamp
from earmark.languages import spoken_language
from earmark.languages.tokens import is_unspaced, word_key
from earmark.languages.zh import dictionary_words
from earmark.settings.subtitles import LimitSettings, SubtitleSettings
from earmark.subtitles.styles import Style, style_for
from earmark.transcript import Cue, Picture, Place, Sheet, Word, join_words

_ASS_PRECISION = 0.01  # seconds
_APART = 0.25  # seconds for which a cue in another place must overlap its neighbour to be meant to

Found = Iterator[tuple[str, str]]  # each rule, with the detail


class Fault(NamedTuple):
    number: int  # the cue's place, from 1
    start: float
    rule: str  # width, lines, words, speakers, punctuation, short, long, speed, overlap, gap, shot or late
    detail: str

    def __str__(self) -> str:
        return f"cue {self.number} at {stamp(self.start)}: {self.detail}"


class Load(NamedTuple):
    """What there is to read in one language."""

    characters: float
    words: int
    style: Style

    @property
    def seconds(self) -> float:
        return self.style.reading_time(self.characters, self.words)


def check_cues(
    cues: Sequence[Cue],
    language: str | None = None,
    settings: LimitSettings | None = None,
    picture: Picture | None = None,
    **options: Any,
) -> list[Fault]:
    """Every broken limit, in the cues' order. Give settings or their keywords; without a language the text tells it."""
    sheet = sheet_of(cues)
    language = language or (sheet and sheet.language) or None
    language = language or spoken_language(words_in(cues))
    return find_faults(cues, style_of_file(language, settings or SubtitleSettings.of(options), picture, sheet))


def style_of_file(language: str | None, settings: LimitSettings, picture: Picture | None, sheet: Sheet | None) -> Style:
    """With what a subtitle file says of its frames and its precision."""
    if sheet and sheet.frame_rate and not picture:
        picture = Picture(sheet.frame_rate)
    style = style_for(language, settings, picture)
    return replace(style, precision=_ASS_PRECISION) if sheet and sheet.format == "ass" else style


def find_faults(cues: Sequence[Cue], style: Style) -> list[Fault]:
    faults = []
    for lane in lanes(cues):
        for at, following in zip_longest(lane, lane[1:]):
            cue = cues[at]
            texts = [join_words(line) for line in cue.lines]
            own = style.for_language(next((line[0].language for line in cue.lines if line), None))
            next_start = None if following is None else cues[following].start
            found = [
                *text_faults(cue, texts, own),
                *duration_faults(cue.end - cue.start, load_of(cue, texts, own), own),
                *gap_faults(cue.end, next_start, style),
                *start_faults(cue.start, style),
                *end_faults(cue.end, next_start, style),
            ]
            faults += [Fault(at + 1, cue.start, rule, detail) for rule, detail in found]
    return sorted(faults, key=lambda fault: fault.number)


def is_sign(cue: Cue) -> bool:
    return any(cue.lines) and all(word.tag == "sign" for line in cue.lines for word in line)


def lanes(cues: Sequence[Cue]) -> list[list[int]]:
    """The cues that follow each other on screen, in order of time. Signs are in none: the limits are for speech.

    A cue that stands elsewhere so as to be shown with another is in a lane for that place.
    """
    order = sorted((at for at, cue in enumerate(cues) if not is_sign(cue)), key=lambda at: cues[at].start)
    found: dict[Place | None, list[int]] = {}
    for rank, at in enumerate(order):
        cue = cues[at]
        setting = setting_of(cue)
        place = setting.place if setting else None
        neighbours = [cues[other] for other in order[max(0, rank - 2) : rank + 2]] if place else []
        is_apart = any(place_in(other) != place and overlap(cue, other) > _APART for other in neighbours)
        found.setdefault(place if is_apart else None, []).append(at)
    return list(found.values())


def overlap(cue: Cue, other: Cue) -> float:
    return min(cue.end, other.end) - max(cue.start, other.start)


def is_paired(cue: Cue) -> bool:
    setting = setting_of(cue)
    return bool(setting and setting.paired)


def _line_styles(cue: Cue, texts: list[str], style: Style) -> list[Style]:
    """A bilingual cue's lines each keep to their own script's limits."""
    if not is_paired(cue) or style.other_script is None:
        return [style] * len(texts)
    return [style.other_script if any(map(is_unspaced, text)) == style.language.spaced else style for text in texts]


def _count_words(line: Sequence[Word], text: str, style: Style) -> int:
    if style.language.segmented:
        return len(dictionary_words([word_key(word.text) for word in line]))
    return sum(any(map(str.isalnum, token)) for token in text.split())


def load_of(cue: Cue, texts: list[str], style: Style) -> Load:
    """Of a bilingual cue a viewer reads one language, so the slower counts."""
    loads = [
        Load(own.width(text), _count_words(line, text, own) if own.max_wpm else 0, own)
        for line, text, own in zip(cue.lines, texts, _line_styles(cue, texts, style), strict=True)
    ]
    if is_paired(cue):
        return max(loads, key=lambda load: load.seconds)
    return Load(sum([load.characters for load in loads]), sum([load.words for load in loads]), style)


def text_faults(cue: Cue, texts: list[str], style: Style) -> Found:
    if len(texts) > style.max_line_count:
        yield "lines", f"{len(texts)} lines, over {style.max_line_count}"
    for number, (line, text, own) in enumerate(zip(cue.lines, texts, _line_styles(cue, texts, style), strict=True), 1):
        if own.width(text) > own.max_line_width:
            yield "width", f"line {number} has {own.width(text):g} characters, over {own.max_line_width}"
        if own.max_words_per_line and (count := _count_words(line, text, own)) > own.max_words_per_line:
            yield "words", f"line {number} has {count} words, over {own.max_words_per_line}"
        if len({word.speaker for word in line} - {None}) > 1:
            yield "speakers", f"line {number} has more than one speaker"
        if own.plain_chinese and ("，" in text or "。" in text):
            yield "punctuation", f"line {number} has ， or 。, where the style takes a space"
        if own.plain_chinese and text.endswith("、"):
            yield "punctuation", f"line {number} ends in 、"
    named = {word.speaker for line in cue.lines for word in line} - {None}
    dashed = 0 if is_paired(cue) else sum(text.startswith(DASHES) for text in texts)
    if (speakers := max(len(named), dashed)) > style.max_speakers:
        yield "speakers", f"{speakers} speakers, over {style.max_speakers}"


def _rounding(style: Style) -> float:
    """Frames fall between the times that a file can hold."""
    return style.precision + 0.0005


def duration_faults(seconds: float, load: Load, style: Style) -> Found:
    if seconds <= 0:
        yield "short", "is never shown: it ends no later than it starts"
        return
    rounding = _rounding(style)
    if seconds < style.min_duration - rounding:
        yield "short", f"lasts {seconds:.3f} s, under {style.min_duration:.3f} s"
    if seconds > style.max_duration + rounding:
        yield "long", f"lasts {seconds:.3f} s, over {style.max_duration:g} s"
    characters, words, own = load
    if characters * own.seconds_a_character > seconds + rounding:
        yield "speed", f"{characters / seconds:.1f} characters a second, over {own.max_cps:g}"
    if words * own.seconds_a_word > seconds + rounding:
        yield "speed", f"{60 * words / seconds:.0f} words a minute, over {own.max_wpm:g}"


def _is_closed(gap: float, style: Style) -> bool:
    return gap <= style.min_gap + (1 / style.frame_rate - _rounding(style) if style.frame_rate else 0.01)


def gap_faults(end: float, next_start: float | None, style: Style) -> Found:
    if next_start is None:
        return
    gap, rounding = next_start - end, _rounding(style)
    if gap < -0.00075:
        yield "overlap", f"overlaps the next cue by {-gap:.3f} s"
    elif gap < style.least_gap - rounding:
        yield "gap", f"{gap:.3f} s before the next cue, under {style.min_gap:.3f} s"
    elif gap < style.close_gap - rounding and not _is_closed(gap, style):
        advice = f"close it to {style.min_gap:.3f} s or leave {style.close_gap:g} s"
        yield "gap", f"{gap:.3f} s before the next cue: {advice}"


def cuts_near(time: float, style: Style) -> list[float]:
    """The shot changes within the style's margin, the nearest first."""
    reach = style.shot_margin - 0.5 / style.ticks_a_second
    near = style.cuts[bisect_left(style.cuts, time - reach) : bisect_left(style.cuts, time + reach)]
    return sorted(near, key=lambda cut: abs(cut - time))


def start_faults(start: float, style: Style) -> Found:
    """A cue starts on a shot's first frame, or well away from it."""
    if style.cuts:
        yield from _shot_faults("starts", start, 0, style)


def end_faults(end: float, next_start: float | None, style: Style) -> Found:
    """It ends the least gap before a shot change, or well away. Where the next cue follows at once, that one counts."""
    if style.cuts and (next_start is None or not _is_closed(next_start - end, style)):
        yield from _shot_faults("ends", end, style.min_gap, style)


def _shot_faults(verb: str, time: float, lead: float, style: Style) -> Found:
    near = cuts_near(time, style)
    if near and not any(abs(cut - lead - time) < 0.5 / style.ticks_a_second + style.precision for cut in near):
        frames = round(abs(time - near[0]) * style.ticks_a_second)
        side = "after" if time > near[0] else "before"
        where = f"{counted(frames, 'frame')} {side}" if frames else "on"
        yield "shot", f"{verb} {where} the shot change at {stamp(near[0])}"
