"""Which recogniser hears a recording, and what it is told to expect."""

from dataclasses import dataclass

from earmark.settings.declaration import Group, option

AUTO = "auto"
DEFAULT_MODEL = AUTO


@dataclass(frozen=True, kw_only=True)
class RecognitionSettings(Group):
    HEADING = "Recordings"

    model: str = option(
        DEFAULT_MODEL,
        "The recogniser: auto (the best for each language), parakeet, a Whisper size, a hub name or a folder.",
        aliases=("-m",),
    )
    prompt: str | None = option(None, "Text whose spellings, and with Whisper whose style, to follow.", public=True)
    hotwords: str | None = option(None, "Names and terms to expect, separated by commas.", public=True)
