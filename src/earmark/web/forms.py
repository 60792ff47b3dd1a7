"""The options that a request may set. Any other is refused, so none can name a path, a model or an address."""

from collections.abc import Collection
from typing import TYPE_CHECKING, Annotated, Any, Literal

from fastapi import File, UploadFile
from pydantic import BaseModel, ConfigDict, Field, create_model

from earmark.settings import PUNCTUATE, RUN, SUBTITLE, SUMMARIZE, Groups
from earmark.settings.declaration import Option, options_of
from earmark.settings.inputs import LanguageSettings
from earmark.settings.subtitles import LimitSettings
from earmark.settings.wording import WordingSettings

LONGEST_TEXT = 4000  # characters of an option; the declarations hold short ones, such as a language, to less
_NOT_OPTIONS = {"file", "audio", "text", "format"}


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    def options(self) -> dict[str, Any]:
        """Those that were given, for the pipeline. A browser sends an empty field for one that was not."""
        return {name: value for name, value in self if name not in _NOT_OPTIONS and value not in (None, "")}


def _public_options(name: str, groups: Groups, *, without: Collection[str] = ()) -> type[Options]:
    """A form of the groups' public options. It reads their types; `Settings` checks their values."""
    public = [option for group in groups for option in options_of(group) if option.rules.public]
    fields: dict[str, Any] = {option.name: _field(option) for option in public if option.name not in without}
    return create_model(name, __base__=Options, **fields)


def _field(option: Option) -> tuple[Any, Any]:
    if option.kind in (bool, int, float):
        return option.kind | None, Field(None, description=option.described)
    choices: dict[str, Any] = {"enum": list(option.rules.choices)} if option.rules.choices else {}
    return str | None, Field(None, description=option.described, max_length=LONGEST_TEXT, json_schema_extra=choices)


if TYPE_CHECKING:  # a class that is made at run time cannot be a base for the type checker

    class PunctuateOptions(Options): ...

    class SubtitleOptions(Options): ...

    class SummarizeOptions(Options): ...

    class JobOptions(Options): ...

    class CueOptions(Options): ...

else:
    PunctuateOptions = _public_options("PunctuateOptions", PUNCTUATE)
    SubtitleOptions = _public_options("SubtitleOptions", SUBTITLE)
    SummarizeOptions = _public_options("SummarizeOptions", SUMMARIZE)
    JobOptions = _public_options("JobOptions", RUN, without={"units"})  # a job's summary is of its sentences
    CueOptions = _public_options("CueOptions", (LanguageSettings, WordingSettings, LimitSettings))


class JobForm(JobOptions):
    file: Annotated[UploadFile, File(description="A recording, or a transcript in any known format.")]
    audio: Annotated[UploadFile | None, File(description="The recording that belongs to a transcript.")] = None


class SourceForm(PunctuateOptions):
    file: Annotated[UploadFile | None, File(description="A recording, or a transcript in any known format.")] = None
    text: str | None = Field(None, description="Instead of a file: its content.")
    format: str


class PunctuateForm(SourceForm):
    format: Literal["txt", "json", "md", "ctm", "textgrid", "csv", "rttm", "docx"] = "json"


class SubtitleForm(SourceForm, SubtitleOptions):
    format: Literal["srt", "vtt", "ass", "ttml", "ebu-tt-d", "imsc", "stl", "scc"] = "srt"


class SummarizeForm(SourceForm, SummarizeOptions):
    format: Literal["json", "md", "txt", "vtt", "chapters"] = "json"
