"""Which of a file's sound tracks to listen to. Indexes count from 0; users count from 1."""

import logging
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from earmark.errors import OptionError
from earmark.languages import code_of

LEVEL_STEP = 0.5  # seconds
_SILENT = -75.0  # dB of full scale
_LIVELY = 6.0  # dB by which a track's loud moments must top its quiet ones, which hiss and a line-up tone never do
_ACTIVE = 12.0  # dB under its loudest moments within which a track is in use
_ALONE = 0.5  # the share of a track's use in which it must be that much ahead of the others, to be mixed with them

Levels = NDArray[np.float64]  # dB of full scale, for each LEVEL_STEP

log = logging.getLogger(__name__)


class TrackInfo(NamedTuple):
    language: str | None  # as tagged
    channels: int
    rate: int
    is_default: bool


def describe_tracks(container: Any) -> list[TrackInfo]:
    default = container.streams.best("audio")
    tracks = []
    for stream in container.streams.audio:
        codec = stream.codec_context  # None if there is no decoder for it
        channels, rate = (max(1, codec.layout.nb_channels), codec.sample_rate) if codec else (0, 0)
        language = None if stream.language in (None, "und") else stream.language
        tracks.append(TrackInfo(language, channels, rate, stream.index == default.index))
    return tracks


def asked_tracks(tracks: Sequence[TrackInfo], asked: int | str, name: str) -> list[int]:
    """Those that `--track` names."""
    readable = [index for index, track in enumerate(tracks) if track.channels]
    if asked == "all":
        return readable
    if not isinstance(asked, int) or asked - 1 not in readable:
        raise OptionError(f"{name} has no sound track {asked} that can be read: it has {_listed(tracks, readable)}")
    return [asked - 1]


def choose_tracks(
    tracks: Sequence[TrackInfo], language: str | None, levels_of: Callable[[int], Levels], name: str
) -> list[int]:
    """The track in the wanted language, or else the player's, unless it is silent; and those that take turns with it.

    So each speaker's own track is heard, and a dub, a commentary or a second mix of the same sound is not.
    """
    readable = asked_tracks(tracks, "all", name)
    if len(readable) == 1:
        return readable
    levels_of = cache(levels_of)

    def preference(index: int) -> tuple[bool, bool]:
        tag = tracks[index].language
        is_wanted = bool(language and tag and code_of(tag) == code_of(language))
        return not is_wanted, not tracks[index].is_default

    order = sorted(readable, key=preference)
    main = next((index for index in order if _is_lively(levels_of(index))), order[0])
    chosen = [main]
    for index in order:
        is_candidate = index != main and tracks[index].language == tracks[main].language
        if is_candidate and _takes_turns(levels_of(index), map(levels_of, chosen)):
            chosen.append(index)
    chosen.sort()
    if others := [index for index in readable if index not in chosen]:
        used, unused = _listed(tracks, chosen), _listed(tracks, others)
        log.warning("%s: using sound %s, not %s; --track N or --track all chooses", name, used, unused)
    else:
        log.warning("%s: sound %s take turns, so they are mixed; --track N chooses one", name, _listed(tracks, chosen))
    return chosen


def stream_track(tracks: Sequence[TrackInfo], asked: int | str | None, name: str) -> int:
    """A stream cannot be looked through beforehand, so it is heard as a player would, unless a track is named."""
    readable = asked_tracks(tracks, asked or "all", name)
    if len(readable) == 1:
        return readable[0]
    if asked:
        raise OptionError(f"a stream's tracks cannot be mixed: choose one of {_listed(tracks, readable)} with --track")
    default = next((index for index in readable if tracks[index].is_default), readable[0])
    others = _listed(tracks, [index for index in readable if index != default])
    log.warning("%s: using sound %s, not %s; --track N chooses", name, _listed(tracks, [default]), others)
    return default


def _is_lively(levels: Levels) -> bool:
    return bool(len(levels) and _loudest(levels) > max(_SILENT, np.quantile(levels, 0.1) + _LIVELY))


def _loudest(levels: Levels) -> float:
    """But for a click or two."""
    return float(np.quantile(levels, 0.995))


def _takes_turns(levels: Levels, others: Iterable[Levels]) -> bool:
    if not _is_lively(levels):
        return False
    active = levels > _loudest(levels) - _ACTIVE
    alone = active.copy()
    for other in others:
        shared = min(len(levels), len(other))
        lead = (levels[:shared] - _loudest(levels)) - (other[:shared] - _loudest(other))
        alone[:shared] &= lead > _LIVELY
    return bool(alone.sum() > _ALONE * active.sum())


def _listed(tracks: Sequence[TrackInfo], indexes: Sequence[int]) -> str:
    """Such as "tracks 1 (por), 3". A tag comes from the file, so only its letters are shown."""
    tags = ["".join(filter(str.isalpha, tracks[index].language or ""))[:8] for index in indexes]
    items = [f"{index + 1} ({tag})" if tag else str(index + 1) for index, tag in zip(indexes, tags, strict=True)]
    return ("track " if len(items) == 1 else "tracks ") + ", ".join(items)
