"""What is looked for in the sound itself: jingles and voices."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from earmark.settings.declaration import Group, option


@dataclass(frozen=True, kw_only=True)
class SoundSettings(Group):
    HEADING = "Recordings"

    jingle: Sequence[Path] = option((), "A sample of a jingle to find. May be repeated.")
    speakers: int | str | None = option(
        None,
        "A number, auto, channels or off. Default: auto in run and live, else off.",
        pattern="[1-9][0-9]?|auto|channels|off",
        wanted="a number from 1 to 99, auto, channels or off",
        public=True,
    )
    speaker_model: Path | None = option(None, "A WeSpeaker-style ONNX file to tell voices apart with.")
