"""Who says each word of a recording: choosing a diariser, and reporting what it doubts."""

import logging
from dataclasses import replace
from os import PathLike

from earmark.audio.decoding import Recording
from earmark.errors import InputError
from earmark.formats.clock import short_stamp
from earmark.speakers.channels import MAX_CHANNELS, ChannelDiarizer
from earmark.speakers.diarizer import DOUBT, Diarization, Diarizer, speaker_count
from earmark.speakers.embeddings import choose_embedder
from earmark.speakers.turns import assign_speakers
from earmark.speakers.voices import VoiceDiarizer
from earmark.transcript import Transcript

_LISTED = 3  # times in a notice

log = logging.getLogger(__name__)


def choose_diarizer(
    recording: Recording, *, speakers: int | str = "auto", speaker_model: str | PathLike[str] | None = None
) -> Diarizer:
    """`speakers` is their number, "auto" or "channels". What cannot work is refused here, before any long work."""
    embedder = choose_embedder(speaker_model)
    if speakers != "channels":
        return VoiceDiarizer(embedder, speaker_count(speakers))
    if not 2 <= recording.channels <= MAX_CHANNELS:
        raise InputError(
            f"--speakers channels needs 2 to {MAX_CHANNELS} channels and {recording.name} has {recording.channels}:"
            " use --speakers auto"
        )
    return ChannelDiarizer(VoiceDiarizer(embedder))


def label_speakers(
    transcript: Transcript,
    recording: Recording,
    *,
    speakers: int | str = "auto",
    speaker_model: str | PathLike[str] | None = None,
) -> Transcript:
    """Name each word's speaker S1, S2... in order of appearance, and cut segments where the speaker changes."""
    spoken = [word for word in transcript.words if not word.tag]
    if not spoken:
        return transcript
    if not transcript.timed:
        raise InputError("speakers need the words' times: give the transcript its recording with --audio")
    diarizer = choose_diarizer(recording, speakers=speakers, speaker_model=speaker_model)
    found = diarizer.diarize(recording, spoken)
    _report(recording.name, found, is_counted=speakers == "auto")
    doubts = [doubt for doubt in transcript.doubts if doubt.label != DOUBT] + list(found.doubts)
    return replace(assign_speakers(transcript, found.turns, snap=False), doubts=tuple(sorted(doubts)))


def _report(name: str, found: Diarization, is_counted: bool) -> None:
    """All near ties in one line."""
    parts = []
    if found.other_count:
        count = len({turn.label for turn in found.turns})
        parts.append(f"found {count} speaker{'s' * (count > 1)}, but there may be {found.other_count}")
    if found.doubts:
        times = ", ".join(short_stamp(doubt.start) for doubt in found.doubts[:_LISTED])
        more = len(found.doubts) - _LISTED
        rest = f" and {more} more place{'s' * (more > 1)}, which the JSON lists" if more > 0 else ""
        parts.append(f"who speaks is a near tie at {times}{rest}")
    if parts and is_counted:
        parts.append("if you know the number of speakers, give it with --speakers N")
    if parts:
        log.warning("%s: %s", name, "; ".join(parts))
