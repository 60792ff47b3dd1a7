"""What the page shows of a summary, as places in the transcript. An editor can change it, and it can be stored."""

from typing import NamedTuple, Self

from earmark.summary import Summary

_SLIDER_FACTOR = 3  # the slider reaches this many times the summary's length,
_SLIDER_LEAST, _SLIDER_MOST = 40, 150  # within these numbers of sentences


class Outline(NamedTuple):
    picks: tuple[tuple[int, int], ...]  # each sentence's `first` and `stop`, best first
    picked: int  # how many of them are the summary; the slider adds the others
    chapters: tuple[tuple[int, str], ...]  # each one's first word, and its title

    @classmethod
    def of(cls, summary: Summary) -> Self:
        picked = len(summary.sentences)
        reach = min(max(_SLIDER_FACTOR * picked, _SLIDER_LEAST), _SLIDER_MOST)
        chapters = tuple((chapter.first, chapter.title) for chapter in summary.chapters)
        return cls(tuple(summary.ranking(max(reach, picked))), picked, chapters)

    @property
    def chosen(self) -> tuple[tuple[int, int], ...]:
        return self.picks[: self.picked]
