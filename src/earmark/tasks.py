"""One command on one input: which files it makes, and making them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from earmark import formats, pipeline
from earmark._base.files import write_bytes, write_text
from earmark.errors import OptionError
from earmark.formats.sources import read_bytes
from earmark.formats.writers import CUE_WRITERS, DIGEST_FORMATS
from earmark.result import ENDINGS, PAGE_SOUND, word_document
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
MODEL_OPTIONS = ("model", "punctuator")  # their text is a name, or else a folder
# Where it is not the format's name.
_ENDINGS = {"textgrid": "TextGrid", "chapters": "chapters.txt", "ebu-tt-d": "ebu-tt-d.xml", "imsc": "imsc.xml"}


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
    target: Path | None  # the one file to write, None for standard output, or in a batch FOLDER/STEM
    format: str = ""
    options: Mapping[str, Any] = field(default_factory=dict)  # as given, since they travel to workers
    batched: bool = False

    def into(self, folder: Path, stem: str) -> "Task":
        return replace(self, target=folder / stem, batched=True)

    @property
    def stem(self) -> str:
        return self.target.name if self.target and self.batched else self.source.stem

    @cached_property
    def settings(self) -> Settings:
        return Settings.of(self.options)

    @property
    def endings(self) -> tuple[str, ...]:
        """What follows the stem in the name of each file."""
        if self.command == "run":
            return (*ENDINGS, PAGE_SOUND)
        ending = _ENDINGS.get(self.format, self.format)
        if self.command != "summarize" or self.format == "chapters":
            return (ending,)
        return (f"digest.{ending}" if self.format in DIGEST_FORMATS else f"summary.{ending}",)

    @property
    def inputs(self) -> list[Path]:
        """The source and every file or folder that an option names."""
        values = [item for value in self.options.values() for item in (value if isinstance(value, list) else [value])]
        models = [Path(self.options[name]) for name in MODEL_OPTIONS if name in self.options]
        return [self.source, *(value for value in values if isinstance(value, Path)), *filter(Path.is_dir, models)]

    @property
    def outputs(self) -> list[Path]:
        if self.target is None:
            return []
        return [Path(f"{self.target}.{ending}") for ending in self.endings] if self.batched else [self.target]


def write_files(task: Task, files: Mapping[str, Path]) -> None:
    """Write each of the task's endings to the given file."""
    if task.command == "run":
        replace(pipeline.run(task.source, task.settings), stem=task.stem).write(files)
        return
    [path] = files.values()
    if task.format in DIGEST_FORMATS and path.suffix.lower() == f".{task.format}":
        pipeline.summarize(task.source, task.settings).save(path)
    elif task.format == "docx":
        transcript = _transcript(task.command, task.source, task.format, task.settings)
        summary = pipeline.summarize(transcript, Settings(), tidy=False)
        write_bytes(path, word_document(transcript, summary, task.stem))
    elif task.format in CUE_WRITERS and task.command != "summarize":
        write_bytes(path, _subtitle_file(task.command, task.source, task.format, task.settings))
    else:
        write_text(path, render(task.command, task.source, task.format, task.settings))


def render(command: str, source: pipeline.Source, format: str, settings: Settings) -> str:
    if format in DIGEST_FORMATS:
        raise OptionError(f"a digest is audio: name its file with --output NAME.{format}")
    if formats.is_binary(format):
        raise OptionError(f"{format} is not text: name its file with --output NAME.{format}")
    if command == "summarize":
        return pipeline.summarize(source, settings).render(format)
    if format in CUE_WRITERS:
        return _subtitle_file(command, source, format, settings).decode()
    if settings.subtitles.retimes:
        raise OptionError(f"an offset, a timecode or another frame rate is for subtitles, not for {format}")
    transcript = _transcript(command, source, format, settings)
    if format in ("ctm", "rttm") and isinstance(source, Path):  # their rows name the recording, after its file
        transcript = replace(transcript, audio=transcript.audio or source)
    return formats.render_transcript(transcript, format)


def _subtitle_file(command: str, source: pipeline.Source, format: str, settings: Settings) -> bytes:
    if command == "convert":
        changes_words = settings != Settings(subtitles=settings.subtitles)
        if isinstance(source, Path) and not changes_words and not formats.is_media(source):
            return formats.convert_subtitles(read_bytes(source), str(source), format, settings.subtitles)
        return formats.encode_transcript(pipeline.convert(source, settings), format, delivery=settings.subtitles)
    if command == "punctuate" and isinstance(source, Path) and formats.is_subtitles(source):
        return formats.encode_transcript(pipeline.punctuate(source, settings, keep_cues=True), format)
    return pipeline.subtitle(source, settings, format, tidy=command != "punctuate").encode(format)


def _transcript(command: str, source: pipeline.Source, format: str, settings: Settings) -> Transcript:
    if format == "rttm":
        return pipeline.load(source, settings, find_speakers=True)
    if command == "convert":
        return pipeline.convert(source, settings)
    return pipeline.punctuate(source, settings, tidy=command == "transcribe")
