"""The limits of each house style, by language, and the user's changes to them."""

import math
import unicodedata
from dataclasses import dataclass, replace

from earmark.errors import OptionError
from earmark.languages import code_of
from earmark.settings.subtitles import SubtitleSettings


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
    close_gap: float = 0.5  # a shorter gap between cues is closed to `min_gap`
    max_linger: float = 0.5  # how long a cue may outlast its speech in order to be read
    max_cps: float = 0.0  # characters a second, with spaces
    max_wpm: float = 0.0
    frame_rate: float = 0.0  # if given, times fall on frames
    highlight_words: bool = False
    colours: bool = False
    keep_suspect: bool = False
    language: str = "und"  # a code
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
_UNSPACED = {"zh", "ja", "yue"}


def style_for(language: str | None, settings: SubtitleSettings) -> Style:
    """A house's limits for the language, with the user's changes."""
    name, code = settings.style, code_of(language or "und")
    given = {key: value for key, value in vars(settings).items() if key != "style" and value is not None}
    house = replace(_HOUSES[name], min_gap=_GAP_FRAMES[name] / given.get("frame_rate", _USUAL_FRAME_RATE))
    house = replace(house, language=code, plain_chinese=house.plain_chinese and code == "zh")
    if code in _UNSPACED:
        house = replace(house, max_line_width=16, max_cps=9, max_wpm=0)
    elif code == "pt" and house.max_cps:
        house = replace(house, max_cps=17)
    if "max_cps" in given or "max_wpm" in given:
        house = replace(house, max_cps=0, max_wpm=0)
    if _too_small_to_wait(replace(house, **given)):
        house = replace(house, min_duration=0, min_gap=0)
    house = replace(house, min_duration=min(house.min_duration, given.get("max_duration", math.inf)))
    chosen = replace(house, **given)
    if chosen.min_duration > chosen.max_duration:
        raise OptionError(f"--min-duration {chosen.min_duration:g} is over --max-duration {chosen.max_duration:g}")
    return chosen


def _too_small_to_wait(style: Style) -> bool:
    """Whether a full cue is said in under the shortest time, so that holding each would fall behind the speech."""
    characters, words = style.max_line_width * style.max_line_count, style.max_words_per_line * style.max_line_count
    return characters < (7 if style.language in _UNSPACED else 24) or 0 < words < 4


def width(text: str) -> int:
    """Characters as a viewer counts them: an accent stored apart from its letter adds none."""
    return len(text if text.isascii() else unicodedata.normalize("NFC", text))
