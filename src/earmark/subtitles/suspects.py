"""Words that the recogniser probably invented. On air, words that nobody said are worse than a blank."""

import logging
from collections.abc import Iterable, Sequence
from itertools import groupby

from earmark.subtitles.styles import Style
from earmark.transcript import Word, join_words
from earmark.words.hallucinations import flag_loops

log = logging.getLogger(__name__)
SLOWEST, FASTEST = 1 / 3, 8  # words, or Chinese characters, that a person says in a second


def trusted(words: Iterable[Word], style: Style) -> list[Word]:
    """The words to show, with a notice of any others."""
    words = list(words)
    if style.keep_suspect or not any(word.suspect for word in words):
        return words
    repeats = flag_loops([word._replace(suspect=False) if word.suspect else word for word in words])
    kept: list[Word] = []
    dropped: list[Word] = []
    for suspect, pairs in groupby(zip(words, repeats, strict=True), lambda pair: pair[0].suspect):
        run, again = zip(*pairs, strict=True)
        if not suspect or (all(word.suspect for word in again) and _could_be_said(run)):  # a chorus or a chant
            kept += run
            continue
        dropped += run
        if kept and run[-1].ends_sentence and not kept[-1].ends_sentence:
            kept[-1] = kept[-1]._replace(mark=run[-1].mark)  # or the sentence would run into the next
    if dropped:
        log.warning(
            "the subtitles leave out %d words that were probably not said, from %r%s; --keep-suspect shows them",
            len(dropped),
            join_words(dropped[:3]),
            "" if dropped[0].start is None else f" at {dropped[0].start:.1f} s",
        )
    return kept


def _could_be_said(run: Sequence[Word]) -> bool:
    start, end = run[0].start, run[-1].end
    return start is None or end is None or SLOWEST * (end - start) <= len(run) <= FASTEST * (end - start)
