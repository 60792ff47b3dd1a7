"""What a recogniser is: clips in, timed words out. Windows, the journal and pause trimming are shared by all."""

import math
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple, Protocol, Self

from earmark._base.arrays import Array
from earmark.audio.decoding import RATE, Samples
from earmark.errors import OptionError
from earmark.languages import code_of
from earmark.transcript import Word

_MODEL_CODES = {"nb": "no", "jv": "jw", "fil": "tl", "iw": "he"}

# Is given the times of some frames and the encoder's states there. Returns the times at which the voice changes.
StateObserver = Callable[[Array, Samples], Sequence[float]]


class Clip(NamedTuple):
    samples: Samples
    speech: Samples  # the probability of speech in each of the VAD's steps
    # Asked with the frames' times and states, by a recogniser whose first layers tell voices apart.
    # A clip that is not wanted goes no further, and gets no words.
    is_wanted: Callable[[Array, Samples], bool] | None = None

    @property
    def duration(self) -> float:
        return len(self.samples) / RATE


class Hints(NamedTuple):
    """What the user expects to be said."""

    prompt: str = ""
    hotwords: tuple[str, ...] = ()

    @classmethod
    def of(cls, prompt: str | None, hotwords: str | None) -> Self:
        """From the options as they are typed."""
        names = (name.strip() for name in re.split("[,;\n，、；]", hotwords or ""))
        return cls(prompt or "", tuple(filter(None, names)))


class Hypothesis(NamedTuple):
    """The words of one clip, timed from its start."""

    words: list[Word]
    language: str | None  # the one given, or else the one found


class Limits(NamedTuple):
    """What counts as a fault."""

    speech: float  # more seconds of it than this without a word
    confidence: float  # a few words in a row with less


class Retry(NamedTuple):
    """A further try at the faults in a recogniser's words."""

    limits: Limits
    longest: float  # seconds in a window
    context: float = 0.0  # seconds of the speech on each side that are heard with a fault


class Recognizer(Protocol):
    """Safe to share between threads. A class that inherits from it gets the defaults."""

    name: str  # stands for the weights
    family: str  # whose habits its marks follow
    languages: Collection[str]
    longest: float  # seconds in a window
    retries: Sequence[Retry]
    batch: int  # how many clips it is best given at once
    identifies: bool = False  # it can tell the language by the sound, and keeps to the one that it is given

    def transcribe(
        self, clips: Sequence[Clip], language: str | None, hints: Hints, *, quick: bool = False
    ) -> list[Hypothesis]:
        """One for each clip. With `quick` there is one clip, of a stream, and delay matters more than a rare error."""

    def shortest(self, language: str | None) -> float:
        """The seconds from which a window ends at a change of voice."""
        return math.inf

    def identify(self, clip: Clip) -> Mapping[str, float]:
        """The probability of each language, if it `identifies`."""
        return {}


def model_code(language: str) -> str:
    """The models' name for a language tag."""
    code = code_of(language)
    return _MODEL_CODES.get(code, code)


def check_language(languages: Collection[str], language: str | None) -> None:
    if language and model_code(language) not in languages:
        known = ", ".join(sorted(languages))
        raise OptionError(f"the model does not know the language '{language}': use {known}")
