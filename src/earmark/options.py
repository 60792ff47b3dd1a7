"""Every option, once: the Python functions take these keywords and the commands the same names with hyphens.

An option that is left out takes the default of the stage that reads it.
"""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, TypedDict

from cyclopts import Parameter

from earmark.errors import OptionError
from earmark.languages import code_of
from earmark.punctuation.registry import kind_of


def _about(group: str) -> Any:
    def option(text: str, *aliases: str) -> Parameter:
        return Parameter(help=text, group=group, alias=aliases)

    return option


_input, _speech, _marks = _about("Input"), _about("Recordings"), _about("Punctuation")
_cues, _summary = _about("Subtitles"), _about("Summary")
_paper = _about("The paper's summary methods")


class LanguageOption(TypedDict, total=False):
    language: Annotated[str, _input("en, pt, zh, or a tag such as pt-PT or zh-TW. Detected if left out.", "-l")]


class ListeningOptions(LanguageOption, total=False):
    model: Annotated[str, _speech("Whisper: a size, a hub name or a folder. Default: small.", "-m")]
    prompt: Annotated[str, _speech("Text for Whisper to go on from, to set style and spelling.")]
    speakers: Annotated[int | str, _speech("A number, auto, channels or off. Default: auto in run and live, else off.")]
    jingle: Annotated[Sequence[Path], _speech("A sample of a jingle to find. May be repeated.")]
    hotwords: Annotated[str, _speech("Names and terms to expect, separated by commas.")]
    speaker_model: Annotated[Path, _speech("A WeSpeaker-style ONNX file to tell voices apart with.")]


class LoadOptions(ListeningOptions, total=False):
    audio: Annotated[Path, _input("The recording that belongs to a transcript.")]
    rttm: Annotated[Path, _input("The speaker turns that belong to a transcript.")]
    recording: Annotated[str, _input("Which recording to read from a file that holds several.")]
    rename: Annotated[Sequence[str], _input("OLD=NEW: rename a speaker. May be repeated.")]
    text: Annotated[Path, _speech("What is said in the recording: align this text instead of recognising.")]


class PunctuatorOptions(TypedDict, total=False):
    punctuator: Annotated[str, _marks("neural (the default), maxent, or the folder of a trained model.")]
    redo: Annotated[bool, _marks("Replace the input's marks instead of keeping them.")]


class PunctuateOptions(LoadOptions, PunctuatorOptions, total=False):
    pass


class StyleOptions(TypedDict, total=False):
    style: Annotated[str, _cues("netflix (the default) or bbc.")]
    max_line_width: Annotated[int, _cues("Characters a line.", "--max_line_width")]
    max_line_count: Annotated[int, _cues("Lines a cue.", "--max_line_count")]
    max_words_per_line: Annotated[int, _cues("Words a line.", "--max_words_per_line")]
    max_speakers: Annotated[int, _cues("Speakers in one cue.")]
    min_duration: Annotated[float, _cues("The shortest cue, in seconds.")]
    max_duration: Annotated[float, _cues("The longest cue, in seconds.")]
    min_gap: Annotated[float, _cues("The shortest gap between cues, in seconds.")]
    close_gap: Annotated[float, _cues("Close gaps shorter than this many seconds.")]
    max_linger: Annotated[float, _cues("How long a cue may stay after its speech, in seconds.")]
    max_cps: Annotated[float, _cues("Reading speed, in characters a second.")]
    max_wpm: Annotated[float, _cues("Reading speed, in words a minute.")]
    frame_rate: Annotated[float, _cues("Frames a second, for limits counted in frames.")]
    highlight_words: Annotated[bool, _cues("Light each word as it is said, in WebVTT and ASS.", "--highlight_words")]
    colours: Annotated[bool, _cues("Tell speakers apart by colour.")]
    keep_suspect: Annotated[bool, _cues("Show words that the recogniser probably invented.")]


class SubtitleOptions(PunctuateOptions, StyleOptions, total=False):
    pass


class SelectionOptions(TypedDict, total=False):
    method: Annotated[str, _summary("auto (the default), or a method of the paper such as dlm, irm+prior or ilp.")]
    ratio: Annotated[float, _summary("The largest share of the words to keep, such as 0.1.")]
    sentences: Annotated[int, _summary("How many sentences to keep.")]
    seconds: Annotated[float, _summary("The longest that the summary may play.")]
    units: Annotated[str, _summary("sentences, or segments to choose among the input's own, unpunctuated.")]
    query: Annotated[str, _summary("A subject to steer the summary towards.")]
    collection: Annotated[Path, _summary("An index made by 'earmark index', for feedback and background.")]
    smoothing: Annotated[float, _paper("The background model's weight. Default: 0.5.")]
    dirichlet: Annotated[float, _paper("Smooth by length instead, with this mu.")]
    neighbours: Annotated[int, _paper("k: the neighbours in each sentence's cluster. Default: 5.")]
    feedback_clusters: Annotated[int, _paper("M: the clusters that irm and ismm take. Default: 3.")]
    feedback_documents: Annotated[int, _paper("The passages that rm and smm take. Default: 10.")]
    feedback_weight: Annotated[float, _paper("The feedback model's weight. Default: 0.2.")]
    external_share: Annotated[float, _paper("The collection's share in rm+irm and smm+ismm. Default: 0.5.")]
    noise: Annotated[float, _paper("Alpha: the background's weight in smm and ismm. Default: 0.5.")]
    prior: Annotated[str, _paper("printed (the default) or normalised by the document's length.")]
    diversity: Annotated[float, _paper("The weight of redundancy in MMR. Default: 0.2.")]
    threshold: Annotated[float, _paper("The cosine that makes an edge in lexrank. Default: 0.1.")]
    time_limit: Annotated[float, _paper("Seconds for ilp's solver. Default: 5.")]


class SummarizeOptions(PunctuateOptions, SelectionOptions, total=False):
    pass


class RunOptions(SubtitleOptions, SelectionOptions, total=False):
    pass


class LiveOptions(ListeningOptions, PunctuatorOptions, StyleOptions, total=False):
    lookahead: Annotated[int, _marks("The most words to wait for before settling a mark. Default: 4.")]


def chosen(options: Mapping[str, Any], *names: str | type) -> dict[str, Any]:
    """The options that were given, of those named singly or by their group."""
    keys = [key for name in names for key in ([name] if isinstance(name, str) else name.__annotations__)]
    return {key: options[key] for key in keys if options.get(key) is not None}


def check_options(options: Mapping[str, Any], group: type) -> None:
    """Refuse what would otherwise be ignored, or fail only after a long recognition."""
    for name in options.keys() - group.__annotations__.keys():
        raise OptionError(f"unknown option {name!r}; the options are: {', '.join(group.__annotations__)}")
    given = chosen(options, group)
    for name in ("jingle", "rename"):
        if isinstance(given.get(name), str | Path):
            raise OptionError(f"{name} takes a list")
    if not re.fullmatch("[1-9][0-9]?|auto|channels|off", str(given.get("speakers", "off"))):
        raise OptionError(f"--speakers takes a number from 1 to 99, auto, channels or off, not {given['speakers']!r}")
    if not re.fullmatch("[a-z]{2,3}", code_of(given.get("language", "und"))):
        raise OptionError(f"--language takes a tag such as en, pt-PT or zh-TW, not {given['language']!r}")
    for pair in given.get("rename", ()):
        if not re.fullmatch(r"[^=]*[^=\s]\s*=\s*\S.*", pair):
            raise OptionError(f"--rename takes OLD=NEW, not {pair!r}")
    if given.get("lookahead", 0) not in range(41):
        raise OptionError(f"--lookahead takes a number of words from 0 to 40, not {given['lookahead']!r}")
    if "punctuator" in given:
        kind_of(str(given["punctuator"]))
