"""What the server's owner decides. No request can change any of it."""

import ipaddress
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from earmark.errors import OptionError
from earmark.settings.recognition import DEFAULT_MODEL

_SHORTEST_TOKEN = 16


@dataclass(frozen=True)
class Settings:
    host: str = "127.0.0.1"
    port: int = 8321
    token: str | None = field(default=None, repr=False)
    allow_host: Sequence[str] = ()  # further names by which clients reach the server
    data_dir: Path = field(default_factory=lambda: user_data_path("earmark"))
    max_upload: float = 2000  # megabytes a request
    max_queue: int = 32  # jobs and requests that wait or run
    max_live: int = 2  # live streams at once
    models: Mapping[str, Any] = field(default_factory=dict)  # the pipeline's options that name files or models

    def __post_init__(self) -> None:
        if not 0 <= self.port <= 65535:
            raise OptionError(f"--port takes a number from 1 to 65535, or 0 for any free one, not {self.port}")
        for name in ("max_upload", "max_queue", "max_live"):
            if not 0 < getattr(self, name) < 1e9:
                raise OptionError(f"--{name.replace('_', '-')} takes a number above 0, not {getattr(self, name)}")
        for name in self.allow_host:
            if not re.fullmatch(r"[\w.-]+", name):
                raise OptionError(
                    f"--allow-host takes a name with no scheme or port, such as example.org, not {name!r}"
                )
        cure = f"give --token, or set EARMARK_TOKEN, with {_SHORTEST_TOKEN} or more letters, digits or -._~+/="
        if self.token is None and (self.allow_host or not is_loopback(self.host)):
            raise OptionError(f"other machines could reach {[*self.allow_host, self.host][0]!r}, so {cure}")
        if self.token is not None and not re.fullmatch(rf"[\w.~+/=-]{{{_SHORTEST_TOKEN},}}", self.token, re.ASCII):
            raise OptionError(f"the token is too short or has other signs: {cure}")

    @property
    def model_name(self) -> str:
        """The recogniser as clients may know it: a folder's name without its path."""
        return Path(self.models.get("model", DEFAULT_MODEL)).name


def is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


def is_loopback(host: str) -> bool:
    return ipaddress.ip_address(host).is_loopback if is_address(host) else host.lower() == "localhost"
