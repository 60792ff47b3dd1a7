"""A summary that keeps up with a stream, in bounded memory."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from earmark.settings.summary import SummarySettings
from earmark.summary import Summary, make_summary
from earmark.transcript import Transcript, Word

MOST_WORDS = 12_000  # over an hour of speech; beyond this the older half is cut down to its own key sentences


class RunningSummary:
    def __init__(self, every: float) -> None:
        """`every` is in seconds of the stream's time or, for untimed words, of the clock's."""
        self._every, self._due = every, every
        self._began = time.monotonic()
        self._words: list[Word] = []  # the worker replaces only the older ones, while `add` appends
        self._worker = ThreadPoolExecutor(1)
        self._job: Future[object] | None = None

    def add(self, words: Sequence[Word]) -> None:
        self._words += words

    def due(self) -> bool:
        """True once each period."""
        if not self._words:
            return False
        end = self._words[-1].end
        now = time.monotonic() - self._began if end is None else end
        if now < self._due and len(self._words) < 2 * MOST_WORDS:
            return False
        self._due = now + self._every
        return True

    def publish_if_due(self, language: str | None, publish: Callable[[Summary], object]) -> None:
        """On another thread, so that the captions do not wait. The last one's error is raised here."""
        if (self._job is None or self._job.done()) and self.due():
            self.wait()
            self._job = self._worker.submit(lambda: publish(self.summary(language)))

    def wait(self) -> None:
        if self._job:
            self._job.result()

    def summary(self, language: str | None) -> Summary:
        if len(self._words) > MOST_WORDS:
            half = len(self._words) // 2
            kept = make_summary(_sentences(self._words[:half], language), SummarySettings(ratio=0.25)).sentences
            self._words[:half] = [word for sentence in kept for word in self._words[sentence.first : sentence.stop]]
        return make_summary(_sentences(self._words, language), SummarySettings())


def _sentences(words: Sequence[Word], language: str | None) -> Transcript:
    return Transcript(tuple(words), language=language).with_sentences()
