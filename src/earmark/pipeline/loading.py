"""From a source to its words, with their recording and speakers: read, recognised or aligned."""

import logging
import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from earmark import formats
from earmark._base.meanwhile import meanwhile
from earmark.errors import InputError, OptionError
from earmark.languages import language_of
from earmark.settings import Settings
from earmark.settings.recognition import RecognitionSettings
from earmark.speakers.turns import assign_speakers
from earmark.transcript import Span, Transcript

if TYPE_CHECKING:
    from earmark.audio.decoding import Recording

log = logging.getLogger(__name__)
Source: TypeAlias = "Transcript | Recording | str | os.PathLike[str]"

_OVERRUN = 5  # seconds by which words may start after their recording's end


def load(source: Source, settings: Settings, *, find_speakers: bool = False) -> Transcript:
    """The words as they come, with their recording and speakers. `find_speakers` is the default of --speakers."""
    given = settings.input
    turns = formats.read_turns(given.rttm, recording=given.recording) if given.rttm else None
    media = media_of(source)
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


def load_to_mend(source: Source, settings: Settings) -> Transcript:
    """A subtitle file with its recording, but neither aligned nor punctuated: its words are to stay as they are."""
    if media_of(source):
        raise OptionError("--fix takes a subtitle file as the input: name the recording with --audio")
    transcript = _renamed(_read(source, settings), settings.input.names)
    audio = settings.input.audio
    return transcript.with_recording(_opened(audio, settings)) if audio else transcript


def ready(transcript: Transcript) -> Transcript:
    """For the later stages: with a language, and with its recording open if that is still there."""
    if transcript.audio is not None and not transcript.audio.is_file():
        log.warning("the recording %s is gone: name it with --audio to use it", transcript.audio)
        transcript = replace(transcript, audio=None, recording=None)
    elif transcript.audio is not None and transcript.timed:
        from earmark.audio.decoding import recording_of

        transcript = transcript.with_recording(recording_of(transcript))
    return _with_language(transcript)


def media_of(source: Source) -> "Recording | Path | None":
    if isinstance(source, str | os.PathLike):
        return Path(source) if formats.is_media(Path(source)) else None
    return None if isinstance(source, Transcript) else source


def _opened(media: "Recording | Path", settings: Settings) -> "Recording":
    from earmark.audio.decoding import open_recording

    if not isinstance(media, Path):
        return media
    return open_recording(media, track=settings.sound.track, language=settings.language)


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


def _steered(settings: Settings) -> RecognitionSettings:
    """With the glossary's names among the hotwords."""
    recognition, glossary = settings.recognition, settings.wording.glossary
    if glossary is None:
        return recognition
    from earmark.wording import Glossary

    names = [recognition.hotwords, Glossary.read(glossary).hotwords]
    return replace(recognition, hotwords=", ".join(filter(None, names)))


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
