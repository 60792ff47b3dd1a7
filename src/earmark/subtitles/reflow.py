"""Setting a finished cue's words afresh: on other lines, in several cues, or in one with its neighbour's."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from earmark.formats.captions.display import DASHES, on_lines, place_in
from earmark.subtitles.breaks.costs import break_costs
from earmark.subtitles.breaks.search import choose_breaks, choose_lines
from earmark.subtitles.breaks.units import Lines, Units, by_character, make_units, plain_chinese, without_dash
from earmark.subtitles.checker import is_paired, overlap, text_faults
from earmark.subtitles.styles import Style
from earmark.transcript import Cue, Word, join_words
from earmark.words.repair import spread

_LABEL = re.compile(r"[^\W\d_][^:：]{0,30}[:：]")
_EVEN_PACE = 0.01  # seconds a word, for a fold in which time plays no part
_SLOWEST_SPEECH = 0.25  # of the reading speed; a slower cue has outstayed its speech
_LARGEST_TRIM = 0.5  # seconds; a cue that is too long by less is trimmed, not split


def fits(cue: Cue, style: Style) -> bool:
    return not any(text_faults(cue, [join_words(line) for line in cue.lines], style))


def with_plain_chinese(cue: Cue) -> Cue:
    """Netflix's marks. Times in a cue are estimates, so they give no pause."""
    lines = []
    for line in cue.lines:
        if not join_words(line).isascii():
            plain = plain_chinese(line, pauses=False)
            line = (*plain[:-1], plain[-1]._replace(mark=plain[-1].mark.rstrip("、")))
        lines.append(line)
    return cue._replace(lines=tuple(lines))


def refolded(cue: Cue, style: Style) -> Cue | None:
    """The cue on lines that keep the limits, if it has room."""
    passages = _passages(cue.lines, style)
    folds = [_folded(lines, style) for lines in passages]
    # At first, only the passages that are too wide change.
    kept = [lines if _lines_fit(lines, style) else fold for lines, fold in zip(passages, folds, strict=True)]
    for attempt in (kept, folds):
        folded = cue._replace(lines=tuple(line for lines in attempt for line in lines or ()))
        if None not in attempt and fits(folded, style):
            return folded
    return None


def is_spoken_throughout(cue: Cue, style: Style) -> bool:
    """Whether a cue that lasts too long should be split, since its end would otherwise be cut off while it is said."""
    seconds = cue.end - cue.start
    words = [word for line in cue.lines for word in line]
    reading = style.paced.reading_time(style.width(join_words(words)), len(words))
    return seconds > style.max_duration + _LARGEST_TRIM and reading > _SLOWEST_SPEECH * seconds


def split(cue: Cue, style: Style) -> list[Cue] | None:
    """Several cues that share its time by their lengths, if there is time for each."""
    seconds = cue.end - cue.start
    passages = _passages(cue.lines, style)
    total = sum(map(_size, passages))
    parts: list[Lines] = []
    for lines in passages:
        for piece in _pieces(lines, seconds * _size(lines) / total, style):
            shared = (*parts[-1], *piece) if parts else piece
            is_brief = seconds * _size(shared) / total <= style.max_duration
            if parts and is_brief and _may_share(parts[-1], piece) and _lines_fit(shared, style):
                parts[-1] = shared
            else:
                parts.append(piece)
    shortest = style.min_duration + style.min_gap + 2 / style.ticks_a_second
    if len(parts) < 2 or seconds < len(parts) * shortest - style.min_gap:
        return None
    lengths = _shares([_size(lines) for lines in parts], seconds + style.min_gap, shortest)
    ticks = style.ticks_a_second
    inner = [round(round((cue.start + before) * ticks) / ticks, 3) for before in accumulate(lengths[:-1])]
    ends = [*(round(start - style.min_gap, 3) for start in inner), cue.end]
    cues = [_cue(start, end, lines) for start, end, lines in zip([cue.start, *inner], ends, parts, strict=True)]
    was_dialogue = sum(map(_is_dashed, cue.lines)) > 1
    return [_undashed(each) for each in cues] if was_dialogue else cues


def joined(first: Cue, second: Cue, style: Style) -> Cue | None:
    """One cue for two that follow each other at once, or are said at once, if they can share the screen."""
    if not any(first.lines) or not any(second.lines) or is_paired(first) or is_paired(second):
        return None
    start, end = min(first.start, second.start), max(first.end, second.end)
    is_near = second.start - first.end < max(style.close_gap, 0.2) and end - start <= style.max_duration
    if not is_near or place_in(first) != place_in(second) or not _may_share(first.lines, second.lines):
        return None
    last, following = first.lines[-1][-1], second.lines[0][0]
    at_once = overlap(first, second) > style.min_duration / 2
    if at_once or last.speaker != following.speaker or _is_dashed(second.lines[0]):
        lines = (*_dashed(first.lines, style), *_dashed(second.lines, style))
    else:
        lines = (*first.lines, *second.lines)
    cue = Cue(start, end, lines)
    if last.ends_sentence and not at_once:  # the next may be another person's, so it keeps a line of its own
        return cue if fits(cue, style) else None
    on_one_line = _folded(lines, style) if len(_passages(lines, style)) == 1 else None
    return cue._replace(lines=on_one_line) if on_one_line else refolded(cue, style)


def _size(lines: Lines) -> int:
    return sum(len(join_words(line)) + 1 for line in lines)


def _shares(sizes: Sequence[int], seconds: float, shortest: float) -> list[float]:
    """In proportion, but that the longer parts make up for any that would be too short."""
    lengths = [max(shortest, seconds * size / sum(sizes)) for size in sizes]
    spare = sum(lengths) - shortest * len(lengths)
    kept = max(0.0, 1 - (sum(lengths) - seconds) / spare) if spare > 0 else 0
    return [shortest + kept * (length - shortest) for length in lengths]


def _cue(start: float, end: float, lines: Lines) -> Cue:
    words = spread([word for line in lines for word in line], start, end)
    return Cue(start, end, on_lines(words, lines))


def _lines_fit(lines: Lines, style: Style) -> bool:
    return fits(Cue(0, 0, lines), style)


def _may_share(upper: Lines, lower: Lines) -> bool:
    """Never a sound or a song with dialogue."""
    return upper[-1][-1].tag == lower[0][0].tag


def _is_dashed(line: Sequence[Word]) -> bool:
    return line[0].lead.startswith(DASHES)


def _dashed(lines: Lines, style: Style) -> Lines:
    (first, *rest), *others = lines
    return lines if _is_dashed(lines[0]) else ((first._replace(lead=style.dash + first.lead), *rest), *others)


def _undashed(cue: Cue) -> Cue:
    """A speaker who now has the cue alone needs no dash."""
    (first, *rest), *others = cue.lines
    return cue if any(map(_is_dashed, others)) else cue._replace(lines=((without_dash(first), *rest), *others))


def _passages(lines: Lines, style: Style) -> list[Lines]:
    """Runs of lines that are one text. Another speaker, a sound and a line of a song each start their own."""
    passages: list[Lines] = []
    for line in lines:
        replies = [at for at, (before, word) in enumerate(pairwise(line), 1) if _is_reply(before, word)]
        for first, stop in pairwise([0, *replies, len(line)]):
            part = line[first:stop]
            # In Netflix's Chinese, the end of a line may stand for a comma.
            if passages and not style.plain_chinese and _continues(passages[-1][-1][-1], part):
                passages[-1] += (part,)
            else:
                passages.append((part,))
    return passages


def _continues(last: Word, line: Sequence[Word]) -> bool:
    first = line[0]
    is_labelled = first.text.isupper() and bool(_LABEL.match(join_words(line)))
    is_own_text = first.tag != last.tag or first.tag in ("music", "turn")
    return not (_is_reply(last, first) or _is_dashed(line) or is_labelled or is_own_text)


def _is_reply(before: Word, word: Word) -> bool:
    return before.speaker != word.speaker or (word.lead.startswith(DASHES) and word.space and before.ends_sentence)


def _units(lines: Lines, seconds: float | None, style: Style) -> Units:
    words = by_character([word for line in lines for word in line])
    timed = spread(words, 0, _EVEN_PACE * len(words) if seconds is None else seconds)
    bare = [word._replace(tag=None, layout=None) for word in timed]  # a passage is one text, whatever it holds
    return make_units(bare, style, following=timed[-1].end, shown=timed)


def _lines(units: Units, cuts: Sequence[int]) -> Lines:
    return tuple(tuple(units.shown[units.edges[first] : units.edges[stop]]) for first, stop in pairwise(cuts))


def _folded(lines: Lines, style: Style) -> Lines | None:
    """A passage on the fewest lines that hold it, broken where a captioner would."""
    words = tuple(word for line in lines for word in line)
    if _lines_fit((words,), style):
        return (words,)
    if style.width(join_words(words)) > (style.max_line_width + 1) * style.max_line_count:
        return None
    units = _units(lines, None, style)
    cuts = choose_lines(units, break_costs(units, style), style)
    if cuts is None:
        return None
    return _cue(words[0].start or 0, words[-1].end or 0, _lines(units, cuts)).lines


def _pieces(lines: Lines, seconds: float, style: Style) -> list[Lines]:
    """A passage as the texts of one or more cues."""
    if seconds <= style.max_duration and _lines_fit(lines, style):
        return [lines]
    timeless = replace(style, cuts=())
    units = _units(lines, max(seconds, _EVEN_PACE), timeless)
    return [_lines(units, cuts) for cuts in choose_breaks(units, break_costs(units, timeless), timeless)]
