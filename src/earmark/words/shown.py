"""The words that a reader sees, from those that were said."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from earmark.languages.tokens import split_signs
from earmark.transcript import Transcript, Word


def as_shown(transcript: Transcript) -> Transcript:
    """The displayed words, with the same segments one for one. A segment is empty if none of its words is shown.

    A figure is one word, which may hold spaces, and has the time of all the words that it stands for.
    """
    words = transcript.words
    if all(word.shown is None for word in words):
        return transcript
    shown_before = list(accumulate((word.shown != "" for word in words), initial=0))
    segments = tuple(
        segment._replace(first=shown_before[segment.first], stop=shown_before[segment.stop])
        for segment in transcript.segments
    )
    return replace(transcript, words=tuple(shown_words(words)), segments=segments)


def shown_words(words: Sequence[Word]) -> list[Word]:
    """As `as_shown`, for a sentence or any other run of words."""
    return [
        words[first] if words[first].shown is None else _displayed(words[first:stop])
        for first, stop in shown_spans(words)
    ]


def shown_spans(words: Sequence[Word]) -> Iterator[tuple[int, int]]:
    """For each displayed word, the `first` and `stop` of the spoken words that it stands for."""
    count = len(words)
    for first, word in enumerate(words):
        if word.shown == "":
            continue
        stop = first + 1
        while stop < count and words[stop].absorbed:
            stop += 1
        yield first, stop


def _displayed(spoken: Sequence[Word]) -> Word:
    head, last = spoken[0], spoken[-1]
    lead, text, mark = _parts(head, last)
    word = head._replace(lead=lead, text=text, mark=mark, shown=None)
    if len(spoken) == 1:
        return word
    return word._replace(
        end=max((each.end for each in spoken if each.end is not None), default=None),
        confidence=min((each.confidence for each in spoken if each.confidence is not None), default=None),
        estimated=head.estimated or last.estimated,
        suspect=any(each.suspect for each in spoken),
        boundary=last.boundary,
        phones=(),
    )


def _parts(head: Word, last: Word) -> tuple[str, str, str]:
    """The shown form's opening signs, text and closing signs."""
    shown = head.shown or ""
    lead, text, mark = split_signs(shown)
    if not text:
        return "", shown, ""
    # A space belongs to the signs that it sets off: "- Yes", "oui ?".
    bare = text.strip()
    lead += text[: text.index(bare)]
    mark = shown[len(lead) + len(bare) :]
    # The dot of "U.S." may also be the stop, and that of "etc." may be none.
    if bare.endswith(".") and last.mark.startswith("."):
        return lead, bare[:-1], "." + mark
    if mark.startswith(".") and last.text.endswith("."):
        return lead, bare + ".", mark[1:]
    return lead, bare, mark
