"""Giving a command the options that `settings` declares."""

from collections.abc import Callable
from typing import Annotated, Any, TypedDict, TypeVar, Unpack

from cyclopts import Parameter

from earmark.settings import Groups
from earmark.settings.declaration import options_of

Command = TypeVar("Command", bound=Callable[..., Any])


def with_options(groups: Groups) -> Callable[[Command], Command]:
    """Make the command's `**options` stand for the groups' options. Only those that the user gives are passed."""
    annotations = {}
    for group in groups:
        for option in options_of(group):
            heading = option.rules.heading or group.HEADING
            negative = option.flag.replace("--", "--no-") if option.rules.negatable else ()
            parameter = Parameter(help=option.described, group=heading, alias=option.rules.aliases, negative=negative)
            annotations[option.name] = Annotated[option.kind, parameter]
    keywords = TypedDict("keywords", annotations, total=False)  # type: ignore[misc]

    def decorate(command: Command) -> Command:
        command.__annotations__["options"] = Unpack[keywords]
        return command

    return decorate
