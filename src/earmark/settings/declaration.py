"""How an option is declared, once, for Python, the command's help and the server's forms; and how it is checked."""

import math
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, ClassVar, NamedTuple, Self, get_args, get_origin

from earmark.errors import OptionError

_LARGEST = 1e15


@dataclass(frozen=True, kw_only=True)
class Rules:
    """What a value must be, beyond its type, and how the option is offered."""

    aliases: tuple[str, ...] = ()  # further spellings on the command line
    heading: str | None = None  # in the help, if not its group's
    public: bool = False  # a server's client may set it: it names no path, model or address
    negatable: bool = False  # a switch that may be on by default, so the command takes --no-NAME too
    tuned: bool = False  # its default depends on the method
    choices: tuple[str, ...] = ()
    least: float = 0
    most: float = math.inf
    positive: bool = False  # 0 is refused
    pattern: str | None = None  # of a text, or of each item of a list
    wanted: str | None = None  # what the pattern asks for, in words


class Option(NamedTuple):
    name: str
    kind: Any  # its type, without None
    default: Any
    help: str
    rules: Rules

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def described(self) -> str:
        """The help, with the default where that says something."""
        if self.rules.tuned:
            return f"{self.help} Default: tuned for each method."
        if self.default in (None, ()) or self.kind is bool:
            return self.help
        return f"{self.help} Default: {self.default}."

    def checked(self, value: Any) -> Any:
        """The value in its declared type."""
        if value is None and self.default is None:
            return None
        if get_origin(self.kind) is not Sequence:
            return self._checked_item(self.kind, value)
        if isinstance(value, str | os.PathLike):
            raise OptionError(f"{self.name} takes a list")
        [kind] = get_args(self.kind)
        return tuple(self._checked_item(kind, item) for item in value)

    def _checked_item(self, kind: Any, value: Any) -> Any:
        if kind is bool:
            self._require(isinstance(value, bool), "true or false", value)
            return value
        if kind in (int, float):
            return self._checked_number(kind, value)
        if kind is Path:
            self._require(isinstance(value, str | os.PathLike), "a path", value)
            return Path(value)
        return self._checked_text(kind, value)

    def _checked_number(self, kind: type, value: Any) -> Any:
        rules = self.rules
        noun = "a whole number" if kind is int else "a number"
        lower = "above 0" if rules.positive else f"from {rules.least:g}"
        upper = f" up to {rules.most:g}" if rules.most < math.inf else ""
        is_number = isinstance(value, Integral if kind is int else Real) and not isinstance(value, bool)
        is_within = is_number and rules.least <= value <= min(rules.most, _LARGEST)
        self._require(is_within and not (rules.positive and value == 0), f"{noun} {lower}{upper}", value)
        return value

    def _checked_text(self, kind: Any, value: Any) -> Any:
        """Where the type is `int | str`, digits are the number."""
        rules = self.rules
        takes_numbers = int in get_args(kind)
        text = str(value)
        if rules.choices:
            text = text.strip().lower()
            self._require(text in rules.choices, " or ".join(rules.choices), value)
        if rules.pattern:
            self._require(bool(re.fullmatch(rules.pattern, text)), rules.wanted or rules.pattern, value)
        self._require(takes_numbers or isinstance(value, str | os.PathLike), "text", value)
        return int(text) if takes_numbers and text.isdecimal() else text

    def _require(self, met: bool, wanted: str, value: Any) -> None:
        if not met:
            raise OptionError(f"{self.flag} takes {wanted}, not {value!r}")


def option(default: Any, help: str, **rules: Any) -> Any:
    """A field of a `Group`. The keywords are those of `Rules`."""
    return field(default=default, metadata={"help": help, "rules": Rules(**rules)})


@dataclass(frozen=True, kw_only=True)
class Group:
    """One stage's settings, which are checked as they are made."""

    HEADING: ClassVar[str]  # in the help

    def __post_init__(self) -> None:
        for declared in options_of(type(self)):
            object.__setattr__(self, declared.name, declared.checked(getattr(self, declared.name)))

    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> Self:
        """From a caller's keywords, all of which must be its own. None stands for the default."""
        refuse_unknown(keywords, [cls])
        return cls.among(keywords)

    @classmethod
    def among(cls, keywords: Mapping[str, Any]) -> Self:
        """From those of the keywords that are its own."""
        names = [declared.name for declared in options_of(cls)]
        return cls(**{name: keywords[name] for name in names if keywords.get(name) is not None})


def options_of(group: type[Group]) -> tuple[Option, ...]:
    return tuple(Option(each.name, _without_none(each.type), each.default, **each.metadata) for each in fields(group))


def refuse_unknown(keywords: Mapping[str, Any], groups: Sequence[type[Group]]) -> None:
    """An option that no stage reads would otherwise be ignored."""
    known = [declared.name for group in groups for declared in options_of(group)]
    for name in keywords:
        if name not in known:
            raise OptionError(f"unknown option {name!r}; the options are: {', '.join(known)}")


def _without_none(annotation: Any) -> Any:
    if not isinstance(annotation, UnionType):
        return annotation
    first, *others = [kind for kind in get_args(annotation) if kind is not NoneType]
    return first | others[0] if others else first
