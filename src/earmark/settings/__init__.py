"""Every option, once: the Python functions take these keywords and the commands the same names with hyphens.

An entry point builds `Settings`, which checks them, and each stage is given its own group.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from earmark.settings.declaration import Group, refuse_unknown
from earmark.settings.inputs import InputSettings, LanguageSettings
from earmark.settings.punctuation import PunctuationSettings, StreamSettings
from earmark.settings.recognition import RecognitionSettings
from earmark.settings.sound import SoundSettings
from earmark.settings.subtitles import DeliverySettings, LimitSettings, SubtitleSettings
from earmark.settings.summary import SummarySettings
from earmark.settings.wording import WordingSettings

Groups = Sequence[type[Group]]

# The groups that each command and function takes.
LISTEN: Groups = (LanguageSettings, RecognitionSettings, SoundSettings, WordingSettings)
LOAD: Groups = (*LISTEN, InputSettings)
CONVERT: Groups = (*LOAD, DeliverySettings)
PUNCTUATE: Groups = (*LOAD, PunctuationSettings)
SUBTITLE: Groups = (*PUNCTUATE, SubtitleSettings)
SUMMARIZE: Groups = (*PUNCTUATE, SummarySettings)
RUN: Groups = (*SUBTITLE, SummarySettings)
LIVE: Groups = (*LISTEN, PunctuationSettings, StreamSettings, LimitSettings)


@dataclass(frozen=True, kw_only=True)
class Settings:
    language: str | None = None
    input: InputSettings = field(default_factory=InputSettings)
    recognition: RecognitionSettings = field(default_factory=RecognitionSettings)
    sound: SoundSettings = field(default_factory=SoundSettings)
    punctuation: PunctuationSettings = field(default_factory=PunctuationSettings)
    stream: StreamSettings = field(default_factory=StreamSettings)
    wording: WordingSettings = field(default_factory=WordingSettings)
    subtitles: SubtitleSettings = field(default_factory=SubtitleSettings)
    summary: SummarySettings = field(default_factory=SummarySettings)

    @classmethod
    def of(cls, keywords: Mapping[str, Any], groups: Groups = RUN) -> Self:
        """From a caller's keywords, which must belong to the groups. None stands for the default."""
        refuse_unknown(keywords, groups)
        return cls(
            language=LanguageSettings.among(keywords).language,
            input=InputSettings.among(keywords),
            recognition=RecognitionSettings.among(keywords),
            sound=SoundSettings.among(keywords),
            punctuation=PunctuationSettings.among(keywords),
            stream=StreamSettings.among(keywords),
            wording=WordingSettings.among(keywords),
            subtitles=SubtitleSettings.among(keywords),
            summary=SummarySettings.among(keywords),
        )
