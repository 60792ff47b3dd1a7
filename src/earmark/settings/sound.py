"""What is looked for in the sound itself: its track, jingles and voices."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from earmark.settings.declaration import Group, option


@dataclass(frozen=True, kw_only=True)
class SoundSettings(Group):
    HEADING = "Recordings"

    track: int | str | None = option(
        None,
        "Which sound track, from 1, or all to mix them. Default: chosen by --language and by what the tracks hold.",
        pattern="[1-9][0-9]?|all",
        wanted="a number from 1 or all",
        public=True,
    )
    jingle: Sequence[Path] = option((), "A sample of a jingle to find. May be repeated.")
    speakers: int | str | None = option(
        None,
        "A number, auto, channels or off. Default: auto in run and live, else off.",
        pattern="[1-9][0-9]?|auto|channels|off",
        wanted="a number from 1 to 99, auto, channels or off",
        public=True,
    )
    speaker_model: Path | None = option(
        None, "What tells voices apart: parakeet (if downloaded, the default), light or a WeSpeaker ONNX file."
    )
