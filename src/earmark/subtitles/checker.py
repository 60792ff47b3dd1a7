"""Finding the cues, ours or another tool's, that break a style's limits."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from earmark.languages import spoken_language
from earmark.languages.tokens import word_key
from earmark.languages.zh import dictionary_words
from earmark.settings.subtitles import SubtitleSettings
from earmark.subtitles.styles import Style, style_for, width
from earmark.transcript import Cue, Word, join_words

ROUNDING = 0.0015  # files hold milliseconds, and frames fall between them


class Fault(NamedTuple):
    number: int  # the cue's place, from 1
    start: float
    rule: str  # width, lines, words, speakers, punctuation, short, long, speed, overlap or gap
    detail: str

    def __str__(self) -> str:
        from earmark.formats.clock import stamp

        return f"cue {self.number} at {stamp(self.start)}: {self.detail}"


def check_cues(
    cues: Sequence[Cue], language: str | None = None, settings: SubtitleSettings | None = None, **options: Any
) -> list[Fault]:
    """Every broken limit, in the cues' order. Give settings or their keywords; without a language the text tells it."""
    language = language or spoken_language([word for cue in cues for line in cue.lines for word in line])
    return find_faults(cues, style_for(language, settings or SubtitleSettings.of(options)))


def find_faults(cues: Sequence[Cue], style: Style) -> list[Fault]:
    faults = []
    for number, (cue, following) in enumerate(zip(cues, [*cues[1:], None], strict=False), 1):
        texts = [join_words(line) for line in cue.lines]
        found = [*_text_faults(cue, texts, style), *_time_faults(cue, texts, style)]
        found += _gap_faults(following.start - cue.end, style) if following else ()
        faults += [Fault(number, cue.start, rule, detail) for rule, detail in found]
    return faults


def _count_words(line: Sequence[Word], text: str, style: Style) -> int:
    if style.language.segmented:
        return len(dictionary_words([word_key(word.text) for word in line]))
    return sum(any(map(str.isalnum, token)) for token in text.split())


def _text_faults(cue: Cue, texts: list[str], style: Style) -> Iterator[tuple[str, str]]:
    if len(texts) > style.max_line_count:
        yield "lines", f"{len(texts)} lines, over {style.max_line_count}"
    for number, (line, text) in enumerate(zip(cue.lines, texts, strict=True), 1):
        if width(text) > style.max_line_width:
            yield "width", f"line {number} has {width(text)} characters, over {style.max_line_width}"
        if style.max_words_per_line and (count := _count_words(line, text, style)) > style.max_words_per_line:
            yield "words", f"line {number} has {count} words, over {style.max_words_per_line}"
        if len({word.speaker for word in line} - {None}) > 1:
            yield "speakers", f"line {number} has more than one speaker"
        if style.plain_chinese and ("，" in text or "。" in text):
            yield "punctuation", f"line {number} has ， or 。, where the style takes a space"
        if style.plain_chinese and text.endswith("、"):
            yield "punctuation", f"line {number} ends in 、"
    named = {word.speaker for line in cue.lines for word in line} - {None}
    if (speakers := max(len(named), sum(text[:1] in "-–—" for text in texts if text))) > style.max_speakers:
        yield "speakers", f"{speakers} speakers, over {style.max_speakers}"


def _time_faults(cue: Cue, texts: list[str], style: Style) -> Iterator[tuple[str, str]]:
    seconds = cue.end - cue.start
    if seconds <= 0:
        yield "short", "is never shown: it ends no later than it starts"
        return
    if seconds < style.min_duration - ROUNDING:
        yield "short", f"lasts {seconds:.3f} s, under {style.min_duration:.3f} s"
    if seconds > style.max_duration + ROUNDING:
        yield "long", f"lasts {seconds:.3f} s, over {style.max_duration:g} s"
    characters = sum(map(width, texts))
    if characters * style.seconds_a_character > seconds + ROUNDING:
        yield "speed", f"{characters / seconds:.1f} characters a second, over {style.max_cps:g}"
    if style.max_wpm:
        words = sum(_count_words(line, text, style) for line, text in zip(cue.lines, texts, strict=True))
        if words * style.seconds_a_word > seconds + ROUNDING:
            yield "speed", f"{60 * words / seconds:.0f} words a minute, over {style.max_wpm:g}"


def _gap_faults(gap: float, style: Style) -> Iterator[tuple[str, str]]:
    closed = style.min_gap + (1 / style.frame_rate if style.frame_rate else 0.01)
    if gap < -ROUNDING / 2:
        yield "overlap", f"overlaps the next cue by {-gap:.3f} s"
    elif gap < style.least_gap - ROUNDING:
        yield "gap", f"{gap:.3f} s before the next cue, under {style.min_gap:.3f} s"
    elif closed - ROUNDING < gap < style.close_gap - ROUNDING:
        yield (
            "gap",
            f"{gap:.3f} s before the next cue: close it to {style.min_gap:.3f} s or leave {style.close_gap:g} s",
        )
