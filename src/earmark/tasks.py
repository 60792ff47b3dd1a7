"""One command on one input: which files it makes, and making them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from earmark import formats, pipeline
from earmark._base.files import write_text
from earmark.errors import OptionError
from earmark.formats.writers import CUE_WRITERS, DIGEST_FORMATS
from earmark.result import ENDINGS
from earmark.settings import Settings
from earmark.transcript import Transcript

FORMATS = {  # the first is the default
    "transcribe": formats.FORMATS,
    "punctuate": formats.FORMATS,
    "convert": ("json", *(name for name in formats.FORMATS if name != "json")),
    "subtitle": tuple(CUE_WRITERS),
    "live": ("txt", "json", "srt", "vtt"),
    "summarize": ("md", "json", "txt", "vtt", "chapters", *DIGEST_FORMATS),
}


def output_format(command: str, asked: str | None, output: Path | None) -> str:
    """The format asked for, or else the one that the output's name gives, or else the command's default."""
    name = formats.format_name(asked or (output.suffix if output else "") or FORMATS[command][0])
    if name not in FORMATS[command]:
        raise OptionError(f"{command} cannot write {name!r}; choose a --format from: {', '.join(FORMATS[command])}")
    return name


@dataclass(frozen=True)
class Task:
    command: str
    source: Path
    target: Path | None  # the file to write, None for standard output, and for `run` FOLDER/STEM
    format: str = ""
    options: Mapping[str, Any] = field(default_factory=dict)

    def into(self, folder: Path, stem: str) -> "Task":
        if self.command == "run":
            return replace(self, target=folder / stem)
        ending = {"textgrid": "TextGrid", "chapters": "chapters.txt"}.get(self.format, self.format)
        if self.command == "summarize" and self.format != "chapters":
            ending = f"{'digest' if self.format in DIGEST_FORMATS else 'summary'}.{ending}"
        return replace(self, target=folder / f"{stem}.{ending}")

    @property
    def settings(self) -> Settings:
        return Settings.of(self.options)

    @property
    def inputs(self) -> list[Path]:
        """The source and every file or folder that an option names."""
        values = [item for value in self.options.values() for item in (value if isinstance(value, list) else [value])]
        models = [Path(self.options[name]) for name in ("model", "punctuator") if name in self.options]
        return [self.source, *(value for value in values if isinstance(value, Path)), *filter(Path.is_dir, models)]

    @property
    def outputs(self) -> list[Path]:
        if self.target is None:
            return []
        return [Path(f"{self.target}.{ending}") for ending in ENDINGS] if self.command == "run" else [self.target]


def perform(task: Task) -> str:
    """Write the task's files. Without a target, return the text instead."""
    if task.command == "run" and task.target:
        replace(pipeline.run(task.source, task.settings), stem=task.target.name).save(task.target.parent)
        return ""
    if task.format in DIGEST_FORMATS:
        if task.target is None or task.target.suffix.lower() != f".{task.format}":
            raise OptionError(f"a digest is audio: name its file with --output NAME.{task.format}")
        pipeline.summarize(task.source, task.settings).save(task.target)
        return ""
    text = render(task.command, task.source, task.format, task.settings)
    if task.target is None:
        return text
    write_text(task.target, text)
    return ""


def render(command: str, source: pipeline.Source, format: str, settings: Settings) -> str:
    if command == "summarize":
        return pipeline.summarize(source, settings).render(format)
    if command == "subtitle":
        return pipeline.subtitle(source, settings).render(format)
    if command == "convert":
        return formats.render_transcript(pipeline.load(source, settings), format)
    if format not in CUE_WRITERS:
        return formats.render_transcript(pipeline.punctuate(source, settings), format)
    if command == "punctuate" and not isinstance(source, Transcript) and formats.is_subtitles(source):
        return formats.render_transcript(pipeline.punctuate(source, settings, keep_cues=True), format)
    return pipeline.subtitle(source, settings).render(format)
