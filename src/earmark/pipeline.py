"""The order of the stages. Each function runs those that its source still needs.

A source is a `Transcript`, or the path of a recording or of a transcript in any known format.
"""

import logging
import os
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from earmark import formats
from earmark._base.meanwhile import meanwhile
from earmark.errors import InputError, OptionError
from earmark.languages import language_of
from earmark.options import (
    LoadOptions,
    PunctuateOptions,
    PunctuatorOptions,
    RunOptions,
    SelectionOptions,
    StyleOptions,
    SubtitleOptions,
    SummarizeOptions,
    check_options,
    chosen,
)
from earmark.punctuation.registry import DEFAULT, load_punctuator
from earmark.punctuation.restoration import restore
from earmark.result import Result
from earmark.speakers.turns import assign_speakers
from earmark.transcript import Transcript

if TYPE_CHECKING:
    from earmark.subtitles import Fault, Subtitles
    from earmark.summary import Summary

log = logging.getLogger(__name__)
Source = Transcript | str | os.PathLike[str]


def load(source: Source, **options: Unpack[LoadOptions]) -> Transcript:
    """Read a transcript, or recognise a recording, and leave the text as it comes."""
    check_options(options, LoadOptions)
    return _load(source, options)[0]


def from_text(text: str, language: str | None = None) -> Transcript:
    """A transcript from a string, which is read as a file with that content would be."""
    transcript = formats.parse_transcript(text.encode("utf-8-sig"), "the text")
    return replace(transcript, language=language or transcript.language)


def transcribe(source: Source, **options: Unpack[PunctuateOptions]) -> Transcript:
    """Recognise a recording, or align a given `text` with it, and punctuate the words."""
    return punctuate(source, **options)


def punctuate(source: Source, *, keep_cues: bool = False, **options: Unpack[PunctuateOptions]) -> Transcript:
    """Add the marks and capitals that are missing. Segments become sentences, unless `keep_cues`."""
    check_options(options, PunctuateOptions)
    return _punctuate(source, options, keep_cues)


def subtitle(source: Source, **options: Unpack[SubtitleOptions]) -> "Subtitles":
    """Cut the words into timed cues, within a style's limits."""
    from earmark.subtitles import make_subtitles

    check_options(options, SubtitleOptions)
    make_subtitles(Transcript(), **chosen(options, StyleOptions))  # a bad option must not wait for the recogniser
    return make_subtitles(_punctuate(source, options), **chosen(options, StyleOptions))


def check(
    path: str | os.PathLike[str], *, language: str | None = None, **options: Unpack[StyleOptions]
) -> "list[Fault]":
    """The limits of a style that a subtitle file's cues break."""
    from earmark.subtitles import check_cues

    check_options(options, StyleOptions)
    return check_cues(formats.read_cues(Path(path)), language, **chosen(options, StyleOptions))


def summarize(source: Source, **options: Unpack[SummarizeOptions]) -> "Summary":
    """Choose the key sentences, and find the chapters."""
    from earmark.summary import make_summary

    check_options(options, SummarizeOptions)
    make_summary(Transcript(), **chosen(options, SelectionOptions))
    transcript = _load(source, options)[0] if options.get("units") == "segments" else _punctuate(source, options)
    return make_summary(_ready(transcript), **chosen(options, SelectionOptions))


def run(source: Source, **options: Unpack[RunOptions]) -> Result:
    """Everything: the transcript with its speakers, subtitles and summary."""
    from earmark.subtitles import make_subtitles
    from earmark.summary import make_summary

    check_options(options, RunOptions)
    style, selection = chosen(options, StyleOptions), chosen(options, SelectionOptions)
    make_subtitles(Transcript(), **style)
    make_summary(Transcript(), **selection)
    with _punctuator_loading(source, options):
        loaded, heard = _load(source, options, speakers_by_default=True)
    loaded = _ready(loaded)
    transcript = restore(loaded, heard=heard, **chosen(options, PunctuatorOptions))
    summary = make_summary(loaded if options.get("units") == "segments" else transcript, **selection)
    origin = transcript.audio if isinstance(source, Transcript) else Path(source)
    return Result(transcript, make_subtitles(transcript, **style), summary, origin.stem if origin else "transcript")


def _punctuate(source: Source, options: Mapping[str, Any], keep_cues: bool = False) -> Transcript:
    with _punctuator_loading(source, options):
        transcript, heard = _load(source, options)
    return restore(_ready(transcript), heard=heard, keep_cues=keep_cues, **chosen(options, PunctuatorOptions))


def _punctuator_loading(source: Source, options: Mapping[str, Any]) -> AbstractContextManager[object]:
    """Load the punctuator while a recording is heard. If that fails, its first use says why."""
    if isinstance(source, Transcript) or options.get("text") or not formats.is_media(source):
        return nullcontext()
    return meanwhile(partial(load_punctuator, str(options.get("punctuator") or DEFAULT)))


def _ready(transcript: Transcript) -> Transcript:
    """For the later stages: with a language, and without a recording that is no longer there."""
    if transcript.audio is not None and not transcript.audio.is_file():
        log.warning("the recording %s is gone: name it with --audio to use it", transcript.audio)
        transcript = replace(transcript, audio=None)
    return _with_language(transcript)


def _with_language(transcript: Transcript) -> Transcript:
    return replace(transcript, language=language_of(transcript)) if transcript.words else transcript


def _load(source: Source, options: Mapping[str, Any], speakers_by_default: bool = False) -> tuple[Transcript, bool]:
    """The transcript with its recording and speakers, and whether its words are our own recogniser's."""
    turns = formats.read_turns(options["rttm"], **chosen(options, "recording")) if options.get("rttm") else None
    media = None if isinstance(source, Transcript) or not formats.is_media(Path(source)) else Path(source)
    heard = media is not None and not options.get("text")
    if media is None and options.get("text"):
        raise OptionError("--text needs a recording as the input; give a transcript its recording with --audio")
    if media is not None and heard:
        transcript = _recognized(media, options)
    else:
        transcript = _read(source if media is None else options["text"], media or options.get("audio"), options)
    wanted = speakers_by_default and not transcript.speakers and transcript.audio and transcript.audio.is_file()
    speakers = options.get("speakers") or ("auto" if wanted or options.get("speaker_model") else "off")
    if turns is not None:
        transcript = assign_speakers(transcript, turns)
    elif speakers != "off" and transcript.words:
        transcript = _with_speakers(transcript, speakers, options)
    return _renamed(transcript, options.get("rename") or ()), heard


def _recognized(media: Path, options: Mapping[str, Any]) -> Transcript:
    from earmark.audio.decoding import open_recording
    from earmark.audio.jingle_matcher import read_sample
    from earmark.audio.jingles import find_jingles, speechless
    from earmark.audio.pitch import recording_contours
    from earmark.audio.vad import speech_probabilities
    from earmark.recognition import load_recognizer, recognize
    from earmark.speakers.diarization import check_speakers

    recording = open_recording(media)
    if options.get("speakers") != "off" and (voices := chosen(options, "speakers", "speaker_model")):
        check_speakers(recording, **voices)
    samples = [Path(path) for path in options.get("jingle") or ()]
    for sample in samples:
        read_sample(sample)  # a bad one must not wait for a model's download
    with meanwhile(partial(find_jingles, recording, samples)) as finding:
        load_recognizer(**chosen(options, "model"))
        speech_probabilities(recording)
    jingles = finding.result()
    skip = speechless(recording, jingles, samples)
    with meanwhile(partial(recording_contours, recording)):  # the recording keeps them for the later stages
        transcript = recognize(recording, skip=skip, **chosen(options, "model", "language", "prompt", "hotwords"))
    if not transcript.words:
        log.warning("%s: no speech found", media)
    return replace(transcript, audio=media.resolve(), jingles=tuple(jingles))


def _read(source: Source, audio: Path | None, options: Mapping[str, Any]) -> Transcript:
    if isinstance(source, Transcript):
        transcript = source
    else:
        transcript = formats.load_transcript(Path(source), **chosen(options, "recording"))
    transcript = replace(transcript, **chosen(options, "language"))
    if audio is None:
        return transcript
    from earmark.audio.decoding import open_recording

    recording = open_recording(Path(audio))
    if options.get("jingle"):
        from earmark.audio.jingles import find_jingles

        transcript = replace(transcript, jingles=tuple(find_jingles(recording, [Path(p) for p in options["jingle"]])))
    if sum(word.start is None or word.estimated for word in transcript.words) > len(transcript.words) / 2:
        from earmark.recognition import align

        transcript = align(_with_language(transcript), recording, **chosen(options, "model"))
    elif transcript.words and (transcript.words[-1].start or 0) > recording.duration + 5:
        raise InputError(f"{audio} ends at {recording.duration:.0f} s, before the words do: is it the right recording?")
    return replace(transcript, audio=Path(audio).resolve())


def _with_speakers(transcript: Transcript, speakers: int | str, options: Mapping[str, Any]) -> Transcript:
    if not (transcript.audio and transcript.audio.is_file()):
        raise OptionError("--speakers needs the recording: name it with --audio")
    from earmark.audio.decoding import open_recording
    from earmark.speakers.diarization import label_speakers

    count: Any = int(speakers) if str(speakers).isdecimal() else speakers
    return label_speakers(
        transcript, open_recording(transcript.audio), speakers=count, **chosen(options, "speaker_model")
    )


def _renamed(transcript: Transcript, pairs: Sequence[str]) -> Transcript:
    names = {old.strip(): new.strip() for old, _, new in (pair.partition("=") for pair in pairs)}
    for old in names.keys() - set(transcript.speakers) if names else ():
        log.warning("no speaker is called %r; the speakers are: %s", old, ", ".join(transcript.speakers) or "none")
    return transcript.with_names(names) if names else transcript
