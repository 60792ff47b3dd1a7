"""The editor's last word on the summary, and keeping it while the words change."""

from bisect import bisect_right
from collections.abc import Sequence

from earmark.page.outline import Outline
from earmark.transcript import Transcript

Places = Sequence[int | None]  # for each word before a change, its index afterwards, or None if it is gone


def sentence_at(transcript: Transcript, word: int) -> tuple[int, int]:
    """The `first` and `stop` of the sentence that holds the word."""
    segment = transcript.segments[bisect_right(transcript.segments, word, key=lambda segment: segment.stop)]
    return segment.first, segment.stop


def with_pick(outline: Outline, first: int, stop: int) -> Outline:
    """The editor's choice ranks first, so a shorter summary keeps it."""
    if (first, stop) in outline.chosen:
        return outline
    others = without_pick(outline, first, stop)
    return others._replace(picks=((first, stop), *others.picks), picked=others.picked + 1)


def without_pick(outline: Outline, first: int, stop: int) -> Outline:
    """Nothing takes its place, and a longer summary does not bring it back."""

    def others(picks: Sequence[tuple[int, int]]) -> tuple[tuple[int, int], ...]:
        return tuple(pick for pick in picks if pick[1] <= first or stop <= pick[0])

    return outline._replace(picks=others(outline.picks), picked=len(others(outline.chosen)))


def following(outline: Outline, old: Transcript, new: Transcript, places: Places) -> Outline:
    """The same sentences and chapters in the corrected text. Of two that were joined, the better stands for both."""
    picks: list[tuple[int, int]] = []
    picked = 0
    for rank, pick in enumerate(outline.picks):
        moved = _moved(pick, old, new, places)
        if moved and not any(first < moved[1] and moved[0] < stop for first, stop in picks):
            picks.append(moved)
            picked += rank < outline.picked
    return Outline(tuple(picks), picked, _moved_chapters(outline, new, places))


def _moved(pick: tuple[int, int], old: Transcript, new: Transcript, places: Places) -> tuple[int, int] | None:
    first, stop = pick
    left = [place for place in places[first:stop] if place is not None]
    if not left:
        return None
    opens_sentence = sentence_at(old, first)[0] == first
    ends_sentence = sentence_at(old, stop - 1)[1] == stop
    return (
        sentence_at(new, left[0])[0] if opens_sentence else left[0],
        sentence_at(new, left[-1])[1] if ends_sentence else left[-1] + 1,
    )


def _moved_chapters(outline: Outline, new: Transcript, places: Places) -> tuple[tuple[int, str], ...]:
    titles: dict[int, str] = {}
    stops = [*(first for first, _ in outline.chapters[1:]), len(places)]
    for (first, title), stop in zip(outline.chapters, stops, strict=False):
        place = next((place for place in places[first:stop] if place is not None), None)
        if place is not None:
            titles.setdefault(sentence_at(new, place)[0] if titles else 0, title)
    return tuple(titles.items())
