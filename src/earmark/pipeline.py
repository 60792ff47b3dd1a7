"""The order of the stages. Each function runs those that its source still needs."""

import logging
import os
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from earmark import formats
from earmark._base.meanwhile import meanwhile
from earmark.errors import InputError, OptionError
from earmark.languages import language_of
from earmark.punctuation.registry import kind_of, load_punctuator
from earmark.punctuation.restoration import restore
from earmark.result import Result
from earmark.settings import Settings
from earmark.settings.recognition import RecognitionSettings
from earmark.speakers.turns import assign_speakers
from earmark.transcript import Picture, Span, Transcript

if TYPE_CHECKING:
    from earmark.audio.decoding import Recording
    from earmark.subtitles import Fault, Subtitles
    from earmark.summary import Summary

log = logging.getLogger(__name__)
Source: TypeAlias = "Transcript | Recording | str | os.PathLike[str]"

_TEXT_SUFFIXES = (".txt", ".text", ".md")  # a person may have written these, time stamps or not
_OVERRUN = 5  # seconds by which words may start after their recording's end


def load(source: Source, settings: Settings, *, find_speakers: bool = False) -> Transcript:
    """The words as they come, with their recording and speakers. `find_speakers` is the default of --speakers."""
    given = settings.input
    turns = formats.read_turns(given.rttm, recording=given.recording) if given.rttm else None
    media = _media_of(source)
    if media and given.text:
        transcript = _with_recording(_read(given.text, settings), _opened(media, settings), settings)
    elif media:
        transcript = _recognized(_opened(media, settings), settings, turns or ())
    elif given.text:
        raise OptionError("--text needs a recording as the input; give a transcript its recording with --audio")
    else:
        transcript = _read(source, settings)
        if given.audio:
            transcript = _with_recording(transcript, _opened(given.audio, settings), settings)
    if turns is None:
        transcript = _with_speakers(transcript, settings, find_speakers)
    else:
        transcript = assign_speakers(transcript, turns)
    return _renamed(transcript, given.names)


def convert(source: Source, settings: Settings) -> Transcript:
    """The words as they come, and shown as they were said unless the settings ask otherwise."""
    return _worded(load(source, settings), settings, clean=False)


def punctuate(source: Source, settings: Settings, *, keep_cues: bool = False, tidy: bool = False) -> Transcript:
    """With `tidy`, clean wording is the default for speech that nobody has edited."""
    with _punctuator_loading(source, settings):
        loaded = _ready(load(source, settings))
    restored = restore(loaded, settings.punctuation, keep_cues=keep_cues)
    return _worded(restored, settings, clean=tidy and _is_unedited(source, loaded, settings))


def subtitle(source: Source, settings: Settings, format: str | None = None, *, tidy: bool = True) -> "Subtitles":
    """Given the `format` that they are for, the cues keep to its rows and frames too."""
    from earmark.subtitles import make_subtitles
    from earmark.subtitles.styles import style_for

    style_for(settings.language, settings.subtitles)  # limits that clash must not wait for the recogniser
    with _watching(source, settings) as watching:
        transcript = _to_mend(source, settings) if settings.subtitles.fix else punctuate(source, settings, tidy=tidy)
    return make_subtitles(_for_subtitles(transcript, watching, settings), settings.subtitles, format)


def check(path: Path, settings: Settings) -> "list[Fault]":
    """The limits that a subtitle file breaks. With a video as `audio`, its rules for shot changes too."""
    from earmark.subtitles import check_cues

    cues, video = formats.read_cues(path), settings.input.audio
    return check_cues(cues, settings.language, settings.subtitles, _picture(video, settings) if video else None)


def summarize(source: Source, settings: Settings, *, tidy: bool = True) -> "Summary":
    from earmark.summary import check_collection, make_summary

    check_collection(settings.summary)
    if settings.summary.units == "sentences":
        return make_summary(punctuate(source, settings, tidy=tidy), settings.summary)
    loaded = _ready(load(source, settings))
    clean = tidy and _is_unedited(source, loaded, settings)
    return make_summary(_worded(loaded, settings, clean=clean), settings.summary)


def run(source: Source, settings: Settings) -> Result:
    from earmark.subtitles import make_subtitles
    from earmark.subtitles.styles import style_for
    from earmark.summary import check_collection, make_summary

    style_for(settings.language, settings.subtitles)
    check_collection(settings.summary)
    with _watching(source, settings) as watching, _punctuator_loading(source, settings):
        loaded = _ready(load(source, settings, find_speakers=True))
    clean = _is_unedited(source, loaded, settings)
    transcript = _worded(restore(loaded, settings.punctuation), settings, clean=clean)
    candidates = transcript if settings.summary.units == "sentences" else _worded(loaded, settings, clean=clean)
    summary = make_summary(candidates, settings.summary)
    transcript = _for_subtitles(transcript, watching, settings)
    subtitles = make_subtitles(transcript, settings.subtitles)
    origin = Path(source) if isinstance(source, str | os.PathLike) else transcript.lasting_audio
    return Result(transcript, subtitles, summary, origin.stem if origin else "transcript")


def _media_of(source: Source) -> "Recording | Path | None":
    if isinstance(source, str | os.PathLike):
        return Path(source) if formats.is_media(Path(source)) else None
    return None if isinstance(source, Transcript) else source


def _opened(media: "Recording | Path", settings: Settings) -> "Recording":
    from earmark.audio.decoding import open_recording

    if not isinstance(media, Path):
        return media
    return open_recording(media, track=settings.sound.track, language=settings.language)


def _punctuator_loading(source: Source, settings: Settings) -> AbstractContextManager[object]:
    """Load the punctuator while a recording is heard. If that fails, its first use says why."""
    name = settings.punctuation.punctuator
    kind_of(name)  # an unknown one must not wait for the recogniser
    if settings.input.text or not _media_of(source):
        return nullcontext()
    return meanwhile(partial(load_punctuator, name))


def _watching(source: Source, settings: Settings) -> AbstractContextManager["Future[Picture | None] | None"]:
    """Find a video's shot changes while it is heard."""
    media = _media_of(source) or settings.input.audio
    return meanwhile(partial(_picture, media, settings)) if isinstance(media, Path) else nullcontext()


def _picture(video: Path, settings: Settings) -> Picture | None:
    from earmark.video.shots import read_picture

    return read_picture(video, find_cuts=settings.subtitles.shots == "auto")


def _for_subtitles(transcript: Transcript, watching: "Future[Picture | None] | None", settings: Settings) -> Transcript:
    """With its recording's picture, and for --sdh its music, unless those are known."""
    if watching:
        transcript = replace(transcript, picture=watching.result())
    elif transcript.recording and transcript.lasting_audio and not (transcript.picture and transcript.picture.cuts):
        transcript = replace(transcript, picture=_picture(transcript.lasting_audio, settings))
    if settings.subtitles.sdh and settings.input.audio and transcript.recording and not transcript.jingles:
        from earmark.audio.decoding import recording_of
        from earmark.audio.jingles import find_jingles

        transcript = replace(transcript, jingles=tuple(find_jingles(recording_of(transcript), settings.sound.jingle)))
    return transcript


def _to_mend(source: Source, settings: Settings) -> Transcript:
    """A subtitle file with its recording, but neither aligned nor punctuated: its words are to stay as they are."""
    if _media_of(source):
        raise OptionError("--fix takes a subtitle file as the input: name the recording with --audio")
    transcript = _renamed(_read(source, settings), settings.input.names)
    audio = settings.input.audio
    return transcript.with_recording(_opened(audio, settings)) if audio else transcript


def _is_unedited(source: Source, loaded: Transcript, settings: Settings) -> bool:
    from earmark.wording import is_unedited

    is_text = isinstance(source, str | os.PathLike) and Path(source).suffix.lower() in _TEXT_SUFFIXES
    is_untimed = not (source if isinstance(source, Transcript) else loaded).timed
    is_recognised = loaded.marks_by is not None or any(word.confidence is not None for word in loaded.words)
    return is_unedited(loaded, written=is_text or is_untimed or settings.input.text is not None or not is_recognised)


def _worded(transcript: Transcript, settings: Settings, *, clean: bool) -> Transcript:
    """`clean` is the default of --wording."""
    wording = settings.wording
    if settings.punctuation.redo and any(word.shown is not None for word in transcript.words):
        wording = replace(wording, wording=wording.wording or "clean")  # what was shown has the old marks
    if not (clean or wording.wording or wording.glossary):
        return transcript
    from earmark.wording import apply_wording

    return apply_wording(transcript, wording, clean_by_default=clean)


def _steered(settings: Settings) -> RecognitionSettings:
    """With the glossary's names among the hotwords."""
    recognition, glossary = settings.recognition, settings.wording.glossary
    if glossary is None:
        return recognition
    from earmark.wording import Glossary

    return replace(
        recognition, hotwords=", ".join(filter(None, (recognition.hotwords, Glossary.read(glossary).hotwords)))
    )


def _ready(transcript: Transcript) -> Transcript:
    """For the later stages: with a language, and with its recording open if that is still there."""
    if transcript.audio is not None and not transcript.audio.is_file():
        log.warning("the recording %s is gone: name it with --audio to use it", transcript.audio)
        transcript = replace(transcript, audio=None, recording=None)
    elif transcript.audio is not None and transcript.timed:
        from earmark.audio.decoding import recording_of

        transcript = transcript.with_recording(recording_of(transcript))
    return _with_language(transcript)


def _with_language(transcript: Transcript) -> Transcript:
    return replace(transcript, language=language_of(transcript)) if transcript.words else transcript


def _recognized(recording: "Recording", settings: Settings, turns: Sequence[Span]) -> Transcript:
    from earmark.audio.jingle_matcher import read_jingles
    from earmark.audio.jingles import find_jingles, speechless
    from earmark.audio.pitch import recording_contours
    from earmark.audio.vad import speech_probabilities
    from earmark.recognition import preload, recognize
    from earmark.speakers.diarization import choose_diarizer
    from earmark.speakers.voices import share_states, suits_head

    sound, recognition = settings.sound, _steered(settings)
    if sound.speakers != "off":
        choose_diarizer(recording, speakers=sound.speakers or "auto", speaker_model=sound.speaker_model)
    samples = read_jingles(sound.jingle)  # a bad one must not wait for a model's download
    with meanwhile(partial(find_jingles, recording, samples)) as finding:
        preload(recognition.model, settings.language)
        speech_probabilities(recording)
    jingles = finding.result()
    skip = speechless(recording, jingles, samples)
    observer = share_states(recording) if suits_head(recognition.model) else None
    with meanwhile(partial(recording_contours, recording)):  # the recording keeps them for the later stages
        transcript = recognize(
            recording, language=settings.language, skip=skip, turns=turns, on_states=observer, **vars(recognition)
        )
    if not transcript.words:
        log.warning("%s: no speech found", recording.name)
    return replace(transcript.with_recording(recording), jingles=tuple(jingles))


def _read(source: Source, settings: Settings) -> Transcript:
    if isinstance(source, str | os.PathLike):
        source = formats.load_transcript(Path(source), recording=settings.input.recording)
    assert isinstance(source, Transcript)
    transcript = replace(source, language=settings.language or source.language)
    if settings.sound.track:
        return replace(transcript, track=settings.sound.track, recording=None)
    return transcript


def _with_recording(transcript: Transcript, recording: "Recording", settings: Settings) -> Transcript:
    """Given words with their recording: its jingles are found, and words without times of their own are aligned."""
    from earmark.audio.jingles import find_jingles

    if settings.sound.jingle:
        transcript = replace(transcript, jingles=tuple(find_jingles(recording, settings.sound.jingle)))
    words = transcript.words
    untimed = sum(word.start is None or word.estimated for word in words)
    if untimed > len(words) / 2:
        from earmark.recognition import align

        transcript = align(_with_language(transcript), recording, model=settings.recognition.model)
    elif words and (words[-1].start or 0) > recording.duration + _OVERRUN:
        ending = f"{recording.name} ends at {recording.duration:.0f} s"
        raise InputError(f"{ending}, before the words do: is it the right recording?")
    elif settings.input.listen:
        from earmark.recognition import listen_to

        transcript = listen_to(_with_language(transcript), recording, model=settings.recognition.model)
    return transcript.with_recording(recording)


def _with_speakers(transcript: Transcript, settings: Settings, by_default: bool) -> Transcript:
    sound = settings.sound
    audible = transcript.audio is not None and transcript.audio.is_file()
    wanted = sound.speaker_model or (by_default and audible and not transcript.speakers)
    speakers = sound.speakers or ("auto" if wanted else "off")
    if speakers == "off" or not transcript.words:
        return transcript
    if not audible:
        raise OptionError("--speakers needs the recording: name it with --audio")
    from earmark.audio.decoding import recording_of
    from earmark.speakers.diarization import label_speakers

    return label_speakers(transcript, recording_of(transcript), speakers=speakers, speaker_model=sound.speaker_model)


def _renamed(transcript: Transcript, names: dict[str, str]) -> Transcript:
    if not names:
        return transcript
    for old in names.keys() - set(transcript.speakers):
        log.warning("no speaker is called %r; the speakers are: %s", old, ", ".join(transcript.speakers) or "none")
    return transcript.with_names(names)
