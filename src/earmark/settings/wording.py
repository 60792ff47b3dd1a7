"""How the spoken words are shown."""

from dataclasses import dataclass
from pathlib import Path

from earmark.settings.declaration import Group, option


@dataclass(frozen=True, kw_only=True)
class WordingSettings(Group):
    HEADING = "Wording"

    wording: str | None = option(
        None,
        "clean: figures in digits, and no fillers or stutters. verbatim: as said. "
        "Default: clean for speech that nobody has edited, but verbatim for punctuate and convert.",
        choices=("clean", "verbatim"),
        public=True,
    )
    glossary: Path | None = option(
        None, "A file of the house's names and spellings, one a line: Monro, or Monro = Munro, Mon Row."
    )
