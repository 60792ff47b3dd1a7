"""A house style, and the user's changes to its limits. A limit that is None is the house's."""

from dataclasses import dataclass

from earmark.settings.declaration import Group, option


@dataclass(frozen=True, kw_only=True)
class SubtitleSettings(Group):
    HEADING = "Subtitles"

    style: str = option("netflix", "Whose limits to keep to: netflix or bbc.", choices=("netflix", "bbc"), public=True)
    max_line_width: int | None = option(
        None, "Characters a line.", least=1, most=1000, aliases=("--max_line_width",), public=True
    )
    max_line_count: int | None = option(
        None, "Lines a cue.", least=1, most=10, aliases=("--max_line_count",), public=True
    )
    max_words_per_line: int | None = option(None, "Words a line.", most=1000, aliases=("--max_words_per_line",))
    max_speakers: int | None = option(None, "Speakers in one cue.", least=1, most=2)
    min_duration: float | None = option(None, "The shortest cue, in seconds.", most=60)
    max_duration: float | None = option(None, "The longest cue, in seconds.", least=0.1, most=600)
    min_gap: float | None = option(None, "The shortest gap between cues, in seconds.", most=10)
    close_gap: float | None = option(None, "Close gaps shorter than this many seconds.", most=10)
    max_linger: float | None = option(None, "How long a cue may stay after its speech, in seconds.", most=10)
    max_cps: float | None = option(None, "Reading speed, in characters a second.", most=1000)
    max_wpm: float | None = option(None, "Reading speed, in words a minute.", most=10000)
    frame_rate: float | None = option(None, "Frames a second, for limits counted in frames.", least=10, most=1000)
    highlight_words: bool | None = option(
        None, "Light each word as it is said, in WebVTT and ASS.", aliases=("--highlight_words",)
    )
    colours: bool | None = option(None, "Tell speakers apart by colour.")
    keep_suspect: bool | None = option(None, "Show words that the recogniser probably invented.")
