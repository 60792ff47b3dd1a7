"""A recording's waveform, pitch and energy, at one byte a value."""

import base64
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from earmark.transcript import Transcript

if TYPE_CHECKING:
    from earmark.audio.decoding import Recording

_BARS = 2000  # of the waveform: more than a wide screen shows
_FRAMES_A_POINT = 3  # of the contours: 30 ms still gives a syllable five points
_LOWEST, _PER_OCTAVE = 50, 64  # a pitch's byte counts steps of a fifth of a semitone from this many hertz
_DECIBELS = 55  # the range of energy that is shown, under the loud frames
# What browsers play, by FFmpeg's names. "mov" is MP4 and M4A too, and "matroska" WebM.
_PLAYED_CONTAINERS = frozenset("aac flac matroska mov mp3 ogg wav".split())
_PLAYED_CODECS = frozenset("aac flac mp3 opus vorbis pcm_u8 pcm_s16le pcm_s24le pcm_f32le pcm_alaw pcm_mulaw".split())


def pack(values: ArrayLike) -> str:
    return base64.b64encode(np.clip(np.rint(values), 0, 255).astype(np.uint8).tobytes()).decode()


def recording_signals(recording: "Recording") -> dict[str, Any]:
    from earmark.audio.pitch import FRAME_RATE, recording_contours

    if not recording.length:
        return {}
    blocks = recording.blocks(max(0.005, recording.duration / _BARS))
    loudness = np.sqrt([block @ block / len(block) for block in blocks])
    contours = recording_contours(recording)
    pitch, energy = (values[::_FRAMES_A_POINT] for values in (contours.pitch, contours.energy))
    return {
        "duration": recording.duration,
        "waveform": pack(_scaled(loudness)),
        "otherTrack": not _is_what_browsers_play(recording),
        "contours": {
            "offset": contours.start,
            "step": _FRAMES_A_POINT / FRAME_RATE,
            "lowest": _LOWEST,
            "perOctave": _PER_OCTAVE,
            "pitch": pack(_PER_OCTAVE * np.log2(np.maximum(pitch, _LOWEST) / _LOWEST)),
            "energy": pack(255 * (1 + (energy - np.quantile(energy, 0.99)) / _DECIBELS)),
        },
    }


def word_signals(transcript: Transcript) -> dict[str, Any]:
    """With no recording, the waveform shows how fast the letters come."""
    if not transcript.timed:
        return {"duration": 0}
    ends = np.sort([word.end or 0.0 for word in transcript.words])
    starts = np.sort([word.start or 0.0 for word in transcript.words])
    letters = np.array([len(word.text) for word in transcript.words])
    times = np.sort(np.column_stack([starts, ends]).ravel())
    said = np.column_stack([letters.cumsum() - letters, letters.cumsum()]).ravel()
    rate = np.diff(np.interp(np.linspace(0, ends[-1], _BARS + 1), times, said))
    return {"duration": float(ends[-1]), "waveform": pack(_scaled(rate))}


def needs_own_sound(recording: "Recording") -> bool:
    """Whether a page must play a copy of the sound, since a browser would give another track of the file, or none."""
    from earmark.audio.media import open_media

    if not recording.length:
        return False
    with open_media(recording.path, recording.name) as container:
        codec = container.streams.audio[0].codec_context
        is_known = codec and codec.codec.canonical_name in _PLAYED_CODECS
        is_playable = is_known and container.format.name.partition(",")[0] in _PLAYED_CONTAINERS
    return not (is_playable and _is_what_browsers_play(recording))


def _is_what_browsers_play(recording: "Recording") -> bool:
    """Of several sound tracks, some browsers play the first and some the default. None lets a page choose."""
    from earmark.audio.media import open_media
    from earmark.audio.tracks import describe_tracks

    with open_media(recording.path, recording.name) as container:
        tracks = describe_tracks(container)
    return len(tracks) == 1 or (recording.track == 1 and tracks[0].is_default)


def _scaled(levels: NDArray[Any]) -> NDArray[Any]:
    """To 255 at the loud end, where one bang does not flatten the rest."""
    return np.asarray(255 * levels / (np.quantile(levels, 0.995) or 1))
