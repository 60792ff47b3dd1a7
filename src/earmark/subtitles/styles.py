"""The limits of each house style, by language, and the user's changes to them."""

import math
import unicodedata
from dataclasses import dataclass, replace

from earmark.errors import OptionError
from earmark.languages import language_for
from earmark.languages.language import Language
from earmark.settings.subtitles import SubtitleSettings

_UNKNOWN = language_for(None)


@dataclass(frozen=True)
class Style:
    """Times are seconds. A limit of 0 on a rate or on words is no limit."""

    max_line_width: int = 42
    max_line_count: int = 2
    max_words_per_line: int = 0
    max_speakers: int = 2  # in one cue, one a line
    min_duration: float = 5 / 6
    max_duration: float = 7.0
    min_gap: float = 0.0
    least_gap: float = 0.0  # what a check accepts as `min_gap`
    close_gap: float = 0.5  # a shorter gap between cues is closed to `min_gap`
    max_linger: float = 0.5  # how long a cue may outlast its speech in order to be read
    max_cps: float = 0.0  # characters a second, with spaces
    max_wpm: float = 0.0
    frame_rate: float = 0.0  # if given, times fall on frames
    highlight_words: bool = False
    colours: bool = False
    keep_suspect: bool = False
    language: Language = _UNKNOWN
    dash: str = "-"  # opens each line of a cue with two speakers, unless they have colours
    plain_chinese: bool = False  # a space stands for each comma and full stop

    @property
    def seconds_a_character(self) -> float:
        return 1 / self.max_cps if self.max_cps else 0.0

    @property
    def seconds_a_word(self) -> float:
        return 60 / self.max_wpm if self.max_wpm else 0.0

    def reading_time(self, characters: int, words: int) -> float:
        return max(characters * self.seconds_a_character, words * self.seconds_a_word)


_HOUSES = {
    "netflix": Style(max_cps=20, plain_chinese=True),
    "bbc": Style(max_line_width=37, close_gap=1.0, max_linger=1.5, max_wpm=180, colours=True, dash="– "),
}
_GAP_FRAMES = {"netflix": 2, "bbc": 0}
_USUAL_FRAME_RATE = 24  # the slowest in common use, so two of its frames are at least two at any other
_FASTEST_FRAME_RATE = 30  # in common use
_UNSPACED_WIDTH = 16


def style_for(language: str | None, settings: SubtitleSettings) -> Style:
    """A house's limits for the language, with the user's changes."""
    given = {key: value for key, value in vars(settings).items() if key != "style" and value is not None}
    house = _in_language(_HOUSES[settings.style], language_for(language))
    house = replace(house, min_gap=_GAP_FRAMES[settings.style] / (settings.frame_rate or _USUAL_FRAME_RATE))
    if "max_cps" in given or "max_wpm" in given:
        house = replace(house, max_cps=0, max_wpm=0)
    if _too_small_to_wait(replace(house, **given)):
        house = replace(house, min_duration=0, min_gap=0)
    house = replace(house, min_duration=min(house.min_duration, given.get("max_duration", math.inf)))
    chosen = replace(house, **given)
    if chosen.min_duration > chosen.max_duration:
        raise OptionError(f"--min-duration {chosen.min_duration:g} is over --max-duration {chosen.max_duration:g}")
    # A file does not say its frame rate, so unless told, a check accepts the two frames of any common rate.
    exact = settings.frame_rate or settings.min_gap is not None
    return replace(chosen, least_gap=chosen.min_gap * (1 if exact else _USUAL_FRAME_RATE / _FASTEST_FRAME_RATE))


def _in_language(house: Style, language: Language) -> Style:
    house = replace(house, language=language, plain_chinese=house.plain_chinese and language.segmented)
    if not language.spaced:
        return replace(house, max_line_width=_UNSPACED_WIDTH, max_cps=language.subtitle_cps or 0, max_wpm=0)
    if house.max_cps and language.subtitle_cps:
        return replace(house, max_cps=language.subtitle_cps)
    return house


def _too_small_to_wait(style: Style) -> bool:
    """Whether a full cue is said in under the shortest time, so that holding each would fall behind the speech."""
    characters = style.max_line_width * style.max_line_count
    words = style.max_words_per_line * style.max_line_count
    return characters < (24 if style.language.spaced else 7) or 0 < words < 4


def width(text: str) -> int:
    """Characters as a viewer counts them: an accent stored apart from its letter adds none."""
    return len(text if text.isascii() else unicodedata.normalize("NFC", text))
