"""What is read, and in which language."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from earmark.errors import OptionError
from earmark.languages import code_of
from earmark.settings.declaration import Group, option


@dataclass(frozen=True, kw_only=True)
class LanguageSettings(Group):
    HEADING = "Input"

    language: str | None = option(
        None, "A code such as en or zh, or a tag such as pt-PT. Detected if left out.", aliases=("-l",), public=True
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.language is None:
            return
        is_tag = re.fullmatch(r"[\w -]{2,35}", self.language, re.ASCII)
        if not is_tag or not re.fullmatch("[a-z]{2,3}", code_of(self.language)):
            raise OptionError(f"--language takes a tag such as en, pt-PT or zh-TW, not {self.language!r}")


@dataclass(frozen=True, kw_only=True)
class InputSettings(Group):
    HEADING = "Input"

    audio: Path | None = option(None, "The recording that belongs to a transcript.")
    listen: bool = option(False, "With --audio: recognise the recording too, and weigh its marks as evidence.")
    rttm: Path | None = option(None, "The speaker turns that belong to a transcript.")
    recording: str | None = option(None, "Which recording to read from a file that holds several.")
    rename: Sequence[str] = option(
        (), "OLD=NEW: rename a speaker. May be repeated.", pattern=r"[^=]*[^=\s]\s*=\s*\S.*", wanted="OLD=NEW"
    )
    text: Path | None = option(
        None, "What is said in the recording: align this text instead of recognising.", heading="Recordings"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.listen and not self.audio:
            raise OptionError("--listen needs the recording: name it with --audio")

    @property
    def names(self) -> dict[str, str]:
        """Each renamed speaker's new name."""
        pairs = [pair.split("=", 1) for pair in self.rename]
        return {old.strip(): new.strip() for old, new in pairs}
