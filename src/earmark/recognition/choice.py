"""Which model does what in a job: `auto` takes the best for each language, and makes do when it cannot be had."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from earmark._base.hub import DownloadError
from earmark._base.meanwhile import each_at_once
from earmark.recognition.parakeet.recognizer import LANGUAGES as PARAKEET_LANGUAGES
from earmark.recognition.recognizer import Recognizer, check_language, model_code
from earmark.recognition.registry import is_at_hand, load_model
from earmark.settings.recognition import AUTO, DEFAULT_MODEL

Model = str | Path | Recognizer

_FIRST, _GENERAL, _SCOUT = "parakeet", "turbo", "tiny"
_WHISPERS = ("turbo", "large-v3", "large-v2", "medium", "small", "base", "tiny")  # the best first
_GENERAL_LANGUAGES = frozenset(
    """af am ar as az ba be bg bn bo br bs ca cs cy da de el en es et eu fa fi fo fr gl gu ha haw he hi hr ht hu hy
    id is it ja jw ka kk km kn ko la lb ln lo lt lv mg mi mk ml mn mr ms mt my ne nl nn no oc pa pl ps pt ro ru
    sa sd si sk sl sn so sq sr su sv sw ta te tg th tk tl tr tt uk ur uz vi yi yo yue zh""".split()
)

log = logging.getLogger(__name__)


def best_for(language: str | None) -> str:
    """The name of the model that `auto` takes."""
    if language is None or model_code(language) in PARAKEET_LANGUAGES:
        return _FIRST
    check_language(_GENERAL_LANGUAGES, language)  # a slip of the keys must not wait for a download
    return _GENERAL


def needed_for(language: str) -> list[str]:
    """The names of all the models that `auto` may call on."""
    return list(dict.fromkeys([best_for(language), _SCOUT, _GENERAL]))


def load_recognizer(model: Model = DEFAULT_MODEL, language: str | None = None) -> Recognizer:
    """The named one, or for `auto` the best for the language. It is downloaded, converted and loaded once."""
    return Ensemble(model).recognizer(language)


def preload(model: Model, language: str | None) -> None:
    """Load what is sure to be needed, or likely and on the disk, so that other work can overlap with it."""
    if model != AUTO:
        load_recognizer(model, language)
    else:
        likely = [best_for(language)] if language else [_FIRST, _SCOUT]
        each_at_once(load_model, list(filter(is_at_hand, likely)))


class Ensemble:
    """The models of one job. A chosen model does all the work itself."""

    def __init__(self, model: Model) -> None:
        self._chosen: Recognizer | None = None
        if model != AUTO:
            self._chosen = load_model(model) if isinstance(model, str | Path) else model
        self._missing: dict[str, DownloadError] = {}
        self._noticed: set[str] = set()

    def recognizer(self, language: str | None) -> Recognizer:
        recognizer = self._chosen or self._or_stand_in(best_for(language), _WHISPERS)
        check_language(recognizer.languages, language)
        return recognizer

    def scout(self) -> Recognizer | None:
        """What tells languages by their sound, if anything can."""
        if self._chosen:
            return self._chosen if self._chosen.identifies else None
        with suppress(DownloadError):
            return self._load(_SCOUT)
        stand_in = _first_at_hand(reversed(_WHISPERS))
        if not stand_in and is_at_hand(_FIRST):
            self._notice(_SCOUT, "the language is judged from the words alone")
        return stand_in

    def second(self, first: Recognizer) -> Recognizer | None:
        """Another kind of recogniser, for what the first could not make out."""
        if self._chosen or first.family != _FIRST:
            return None
        try:
            return self._or_stand_in(_GENERAL, _WHISPERS[:-2])  # the two smallest would only add errors
        except DownloadError:
            self._notice(_GENERAL, "doubtful speech gets no second opinion")
            return None

    def _load(self, name: str) -> Recognizer:
        """A download that failed is not tried again in this job."""
        if name not in self._missing:
            try:
                return load_model(name)
            except DownloadError as error:
                self._missing[name] = error
        raise self._missing[name]

    def _or_stand_in(self, name: str, stand_ins: Iterable[str]) -> Recognizer:
        try:
            return self._load(name)
        except DownloadError:
            stand_in = _first_at_hand(stand_ins)
            if not stand_in:
                raise
        self._notice(name, f"{stand_in.name.replace('--', '/')} stands in")
        return stand_in

    def _notice(self, name: str, outcome: str) -> None:
        if name not in self._noticed:
            self._noticed.add(name)
            log.warning("%s: %s", outcome, self._missing[name])


def _first_at_hand(names: Iterable[str]) -> Recognizer | None:
    return next((load_model(name) for name in names if is_at_hand(name)), None)
