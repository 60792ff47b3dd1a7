"""A house style and the user's changes to its limits, and how a file is timed. A limit that is None is the house's."""

from dataclasses import dataclass

from earmark.settings.declaration import Group, option

_DAY = 86400  # seconds


@dataclass(frozen=True, kw_only=True)
class _Framed(Group):
    HEADING = "Subtitles"

    frame_rate: float | None = option(None, "Frames a second. A video gives its own.", least=10, most=1000)


@dataclass(frozen=True, kw_only=True)
class DeliverySettings(_Framed):
    """For any subtitle file that is written, whether or not earmark cut its cues."""

    from_frame_rate: float | None = option(
        None, "Convert times made for this rate to --frame-rate, frame for frame.", least=10, most=1000
    )
    offset: float | None = option(None, "Seconds to add to every time; may be negative.", least=-_DAY, most=_DAY)
    start_timecode: str | None = option(
        None,
        "The timecode of the first frame, such as 10:00:00:00, or 01:00:00;00 in drop-frame.",
        pattern=r"(?:[01]?\d|2[0-3]):[0-5]\d:[0-5]\d[:;]\d\d",
        wanted="HH:MM:SS:FF",
    )
    drop_frame: bool | None = option(None, "Count in drop-frame timecode, as STL and SCC do at 29.97.", negatable=True)

    @property
    def retimes(self) -> bool:
        return bool(self.offset or self.start_timecode or self.from_frame_rate)


@dataclass(frozen=True, kw_only=True)
class LimitSettings(_Framed):
    """For a stream as for a file."""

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
    children: bool = option(False, "Keep to the reading speed for children's programmes.")
    highlight_words: bool | None = option(
        None, "Light each word as it is said, in WebVTT and ASS.", aliases=("--highlight_words",)
    )
    colours: bool | None = option(None, "Tell speakers apart by colour.", negatable=True)
    keep_suspect: bool | None = option(None, "Show words that the recogniser probably invented, or doubts.")


@dataclass(frozen=True, kw_only=True)
class SubtitleSettings(DeliverySettings, LimitSettings):
    fix: bool = option(False, "Mend a subtitle file: change only the cues that break a limit. With --audio, retime it.")
    sdh: bool = option(False, "For deaf viewers: label named speakers, and caption music.", public=True)
    shots: str = option("auto", "Time cues to a video's shot changes: auto or off.", choices=("auto", "off"))
