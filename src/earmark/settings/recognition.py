"""Which recogniser hears a recording, and what it is told to expect."""

from dataclasses import dataclass

from earmark.settings.declaration import Group, option

DEFAULT_MODEL = "small"


@dataclass(frozen=True, kw_only=True)
class RecognitionSettings(Group):
    HEADING = "Recordings"

    model: str = option(DEFAULT_MODEL, "Whisper: a size, a hub name or a folder.", aliases=("-m",))
    prompt: str | None = option(None, "Text for Whisper to go on from, to set style and spelling.", public=True)
    hotwords: str | None = option(None, "Names and terms to expect, separated by commas.", public=True)
