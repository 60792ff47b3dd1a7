"""The limits of each house style, by language, and the user's changes to them."""

import math
import unicodedata
from dataclasses import dataclass, field, fields, replace
from typing import NamedTuple

from earmark.errors import OptionError
from earmark.formats.clock import exact_rate
from earmark.languages import language_for
from earmark.languages.language import Language
from earmark.settings.subtitles import LimitSettings, SubtitleSettings
from earmark.transcript import Picture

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
    frame_rate: float = 0.0  # if known, times fall on frames
    precision: float = 0.001  # of the times in the file
    cuts: tuple[float, ...] = field(default=(), repr=False)  # the picture's shot changes, on frames
    shot_margin: float = 0.5  # a cue changes with the shot, or at least this far from it
    highlight_words: bool = False
    colours: bool = False
    keep_suspect: bool = False
    language: Language = _UNKNOWN
    dash: str = "-"  # opens each line of a cue with two speakers, unless they have colours
    plain_chinese: bool = False  # a space stands for each comma and full stop
    half_widths: bool = False  # a Latin letter, a digit or a space counts as half a character
    capital_labels: bool = False  # ANA: and MUSIC, or else [Ana] and [music]
    ttml_profile: str = "ttml"  # the format that the house means by TTML
    other_script: "Style | None" = field(default=None, repr=False)  # for the other line of a bilingual cue
    other_languages: "tuple[tuple[str, Style], ...]" = field(default=(), repr=False)  # for words that name theirs

    @property
    def seconds_a_character(self) -> float:
        return 1 / self.max_cps if self.max_cps else 0.0

    @property
    def seconds_a_word(self) -> float:
        return 60 / self.max_wpm if self.max_wpm else 0.0

    @property
    def ticks_a_second(self) -> float:
        """New times are whole frames, or else what the file can hold."""
        return self.frame_rate or 1 / self.precision

    @property
    def paced(self) -> "Style":
        """A style with a reading speed, by which to guess how long words take: this one, if it has a limit."""
        return self if self.max_cps or self.max_wpm else _HOUSES["netflix"]

    def for_language(self, language: str | None) -> "Style":
        """The style for a word whose `language` is this."""
        return next((style for name, style in self.other_languages if name == language), self)

    def reading_time(self, characters: float, words: int) -> float:
        return max(characters * self.seconds_a_character, words * self.seconds_a_word)

    def width(self, text: str) -> float:
        if not self.half_widths:
            return width(text)
        return sum(1 if unicodedata.east_asian_width(c) in "WF" else 0.5 for c in unicodedata.normalize("NFC", text))


class _Limits(NamedTuple):
    """Characters a line, and a second for adults and for children."""

    width: int
    adults: float
    children: float


class _Guide(NamedTuple):
    """Netflix's for one language."""

    usual: _Limits = _Limits(42, 17, 13)
    sdh: _Limits = _Limits(42, 20, 17)
    half_widths: bool = False
    min_duration: float = Style.min_duration


_CHINESE = _Guide(_Limits(16, 9, 7), _Limits(18, 11, 9))
_GUIDES = {
    "en": _Guide(_Limits(42, 20, 17)),
    "ar": _Guide(_Limits(42, 20, 17), _Limits(42, 23, 20)),
    "hi": _Guide(_Limits(42, 22, 18), _Limits(42, 25, 20)),
    "th": _Guide(_Limits(35, 17, 13), _Limits(35, 20, 17)),
    "zh": _CHINESE,
    "yue": _CHINESE,
    "ja": _Guide(_Limits(13, 4, 4), _Limits(16, 7, 7), half_widths=True, min_duration=0.5),
    "ko": _Guide(_Limits(16, 12, 9), _Limits(16, 14, 11), half_widths=True),
}
_SPACED_DASH = frozenset("ar cs es fr hu id it ko ms pl ro ru sk th vi".split())
_HOUSES = {
    "netflix": Style(max_cps=20, plain_chinese=True),
    "bbc": Style(
        max_line_width=37,
        close_gap=1.0,
        max_linger=1.5,
        max_wpm=180,
        colours=True,
        dash="– ",
        capital_labels=True,
        ttml_profile="ebu-tt-d",
    ),
}
_BBC_CHILDREN_WPM = 160  # the slow end of its range: it gives no figure for children
_GAP_FRAMES = {"netflix": 2, "bbc": 0}
_USUAL_FRAME_RATE = 24  # the slowest in common use, so two of its frames are at least two at any other
_FASTEST_FRAME_RATE = 30  # in common use
_SCRIPT_EXAMPLES = {True: "zh", False: "en"}  # the other script's limits, by whether this one is spaced
_CHANGEABLE = [each.name for each in fields(LimitSettings) if hasattr(Style, each.name) and each.name != "frame_rate"]


def style_for(language: str | None, settings: LimitSettings, picture: Picture | None = None) -> Style:
    """A house's limits for the language, with the user's changes. The settings' frame rate outranks the picture's."""
    style = _style(language_for(language), settings, picture)
    other = _style(language_for(_SCRIPT_EXAMPLES[style.language.spaced]), settings, picture)
    return replace(style, other_script=other)


def _style(language: Language, settings: LimitSettings, picture: Picture | None) -> Style:
    given = {name: getattr(settings, name) for name in _CHANGEABLE if getattr(settings, name) is not None}
    frame_rate = exact_rate(settings.frame_rate or (picture.frame_rate if picture else 0))
    house = replace(
        _house(language, settings),
        frame_rate=frame_rate,
        min_gap=_GAP_FRAMES[settings.style] / (frame_rate or _USUAL_FRAME_RATE),
        cuts=tuple(round(round(cut * frame_rate) / frame_rate, 3) for cut in picture.cuts) if picture else (),
    )
    if "max_cps" in given or "max_wpm" in given:
        house = replace(house, max_cps=0, max_wpm=0)
    if _too_small_to_wait(replace(house, **given)):
        house = replace(house, min_duration=0, min_gap=0)
    house = replace(house, min_duration=min(house.min_duration, given.get("max_duration", math.inf)))
    chosen = replace(house, **given)
    if chosen.min_duration > chosen.max_duration:
        raise OptionError(f"--min-duration {chosen.min_duration:g} is over --max-duration {chosen.max_duration:g}")
    # Few files say their frame rate, so unless told, a check accepts the two frames of any common rate.
    exact = frame_rate or settings.min_gap is not None
    return replace(chosen, least_gap=chosen.min_gap * (1 if exact else _USUAL_FRAME_RATE / _FASTEST_FRAME_RATE))


def _house(language: Language, settings: LimitSettings) -> Style:
    """The BBC has no guide for the wide scripts, so they take Netflix's limits there too."""
    house = _HOUSES[settings.style]
    house = replace(house, language=language, plain_chinese=house.plain_chinese and language.segmented)
    guide = _GUIDES.get(language.code, _Guide())
    if house.max_wpm and language.spaced and not guide.half_widths:
        return replace(house, max_wpm=_BBC_CHILDREN_WPM) if settings.children else house
    limits = guide.sdh if isinstance(settings, SubtitleSettings) and settings.sdh else guide.usual
    return replace(
        house,
        max_line_width=limits.width,
        max_cps=limits.children if settings.children else limits.adults,
        max_wpm=0,
        min_duration=guide.min_duration,
        half_widths=guide.half_widths,
        dash=house.dash.strip() + " " if language.code in _SPACED_DASH else house.dash,
    )


def _too_small_to_wait(style: Style) -> bool:
    """Whether a full cue is said in under the shortest time, so that holding each would fall behind the speech."""
    characters = style.max_line_width * style.max_line_count
    words = style.max_words_per_line * style.max_line_count
    is_wide = style.half_widths or not style.language.spaced
    return characters < (7 if is_wide else 24) or 0 < words < 4


def width(text: str) -> int:
    """Characters as a viewer counts them: an accent stored apart from its letter adds none."""
    return len(text if text.isascii() else unicodedata.normalize("NFC", text))
