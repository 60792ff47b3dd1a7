"""Words that the recogniser probably invented, or doubts. On air, words that nobody said are worse than a blank."""

import logging
from collections.abc import Iterable, Sequence
from itertools import groupby

from earmark.subtitles.styles import Style
from earmark.transcript import Span, Word, join_words, lie_within
from earmark.words.hallucinations import flag_loops

log = logging.getLogger(__name__)
SLOWEST, FASTEST = 1 / 3, 8  # words, or Chinese characters, that a person says in a second
_OMISSION = "[…]"
_REASONS = {"suspect": "were probably not said", "unsure": "the recogniser is unsure of"}


def trusted(words: Iterable[Word], style: Style, doubts: Sequence[Span] = ()) -> tuple[list[Word], list[Span]]:
    """The words to show, and the stretches that are left out, with a notice of those."""
    words = list(words)
    unsure = sorted(doubt for doubt in doubts if doubt.label == "unsure")
    if style.keep_suspect or not (unsure or any(word.suspect for word in words)):
        return words, []
    kept: list[Word] = []
    dropped: list[tuple[str, Sequence[Word]]] = []
    for reason, pairs in groupby(zip(_reasons(words, unsure), words, strict=True), lambda pair: pair[0]):
        run = [word for _, word in pairs]
        if reason is None:
            kept += run
            continue
        dropped.append((reason, run))
        is_inside = bool(kept) and not kept[-1].ends_sentence and kept[-1].speaker == run[0].speaker
        if reason == "unsure" and (is_inside or not run[-1].ends_sentence):
            # The rest of the sentence, closed up, would say something else.
            kept.append(run[-1]._replace(text=_OMISSION, lead="", space=run[0].space, layout=None))
        elif is_inside and run[-1].ends_sentence:
            kept[-1] = kept[-1]._replace(mark=run[-1].mark)  # or the sentence would run into the next
    for reason in _REASONS:
        _report([word for label, run in dropped if label == reason for word in run], reason)
    return kept, [Span(run[0].start or 0, run[-1].end or 0, reason) for reason, run in dropped]


def _reasons(words: list[Word], unsure: Sequence[Span]) -> list[str | None]:
    """Why each word is left out, if it is."""
    doubted = lie_within(words, unsure)
    repeats = flag_loops([word._replace(suspect=False) if word.suspect else word for word in words])
    reasons: list[str | None] = []
    for suspect, pairs in groupby(zip(words, repeats, strict=True), lambda pair: pair[0].suspect):
        run, again = zip(*pairs, strict=True)
        is_chorus = suspect and all(word.suspect for word in again) and _could_be_said(run)
        if suspect and not is_chorus:
            reasons += ["suspect"] * len(run)
        else:
            reasons += ["unsure" if doubted[at] and not word.tag else None for at, word in enumerate(run, len(reasons))]
    return reasons


def _report(dropped: list[Word], reason: str) -> None:
    if dropped:
        log.warning(
            "the subtitles leave out %d words that %s, from %r%s; --keep-suspect shows them",
            len(dropped),
            _REASONS[reason],
            join_words(dropped[:3]),
            "" if dropped[0].start is None else f" at {dropped[0].start:.1f} s",
        )


def _could_be_said(run: Sequence[Word]) -> bool:
    start, end = run[0].start, run[-1].end
    return start is None or end is None or SLOWEST * (end - start) <= len(run) <= FASTEST * (end - start)
