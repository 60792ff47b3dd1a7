"""Which model writes the marks, and what becomes of those that the input has."""

from dataclasses import dataclass

from earmark.settings.declaration import Group, option

DEFAULT_PUNCTUATOR = "neural"


@dataclass(frozen=True, kw_only=True)
class PunctuationSettings(Group):
    HEADING = "Punctuation"

    punctuator: str = option(DEFAULT_PUNCTUATOR, "neural, maxent, or the folder of a trained model.")
    redo: bool = option(False, "Replace the input's marks instead of keeping them.", public=True)


@dataclass(frozen=True, kw_only=True)
class StreamSettings(Group):
    HEADING = "Punctuation"

    lookahead: int = option(4, "The most words to wait for before settling a mark.", most=40)
