"""The language of a stream of sound: found in its first seconds, and checked now and then."""

from earmark.recognition.recognizer import Clip, Recognizer

# In seconds of speech.
ENOUGH, MOST = 2.5, 6.0  # to wait for at the start
_CHECK_EVERY = 8.0
_SURE = 0.8  # a probability


class SpokenLanguage:
    """`code` stays None if none was given and no model can tell it by the sound."""

    def __init__(self, given: str | None, scout: Recognizer | None) -> None:
        self.code = given
        self._scout = scout
        self.settled = scout is None  # words need wait for it no longer
        self._checked = 0.0  # seconds of speech at the last check
        self._rival: str | None = None

    def listen(self, clip: Clip, spoken: float, last: bool) -> None:
        """`spoken` is the seconds of speech in the whole stream, and `last` whether the clip ends an utterance."""
        if self._scout is None:
            return
        if not self.settled and (spoken >= ENOUGH or last):
            self.code, sure = self._identify(self._scout, clip)
            self.settled = spoken >= (ENOUGH if sure else MOST)
            self._checked = spoken
        elif self.settled and spoken - self._checked >= _CHECK_EVERY and clip.duration >= ENOUGH:
            found, sure = self._identify(self._scout, clip)
            if sure and found == self._rival:  # twice running, so no mere quotation
                self.code = found
            self._rival = found if sure else None
            self._checked = spoken

    @staticmethod
    def _identify(scout: Recognizer, clip: Clip) -> tuple[str, bool]:
        probabilities = scout.identify(clip)
        best = max(probabilities, key=probabilities.__getitem__)
        return best, probabilities[best] >= _SURE
