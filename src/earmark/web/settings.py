"""What the server's owner decides. No request can change any of it."""

import ipaddress
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from earmark.errors import OptionError
from earmark.settings.declaration import Group, option
from earmark.settings.punctuation import PunctuationSettings
from earmark.settings.recognition import RecognitionSettings
from earmark.settings.sound import SoundSettings

_SHORTEST_TOKEN = 16


def _as_in(group: type[Group], name: str) -> Any:
    """A stage's own declaration of an option."""
    declared = group.__dataclass_fields__[name]
    return field(default=declared.default, metadata=declared.metadata)


@dataclass(frozen=True, kw_only=True, repr=False)  # a repr would show the token
class ServerSettings(Group):
    HEADING = "Server"

    port: int = option(8321, "The port to listen on; 0 takes any free one.", most=65535)
    host: str = option("127.0.0.1", "The address to listen on. Any but loopback needs a token.")
    token: str | None = option(
        None, f"A secret of {_SHORTEST_TOKEN} characters or more that every client must send. Or set EARMARK_TOKEN."
    )
    allow_host: Sequence[str] = option(
        (),
        "A further name by which clients reach this server. May be repeated; needs a token.",
        pattern=r"[\w.-]+",
        wanted="a name with no scheme or port, such as example.org",
    )
    data_dir: Path | None = option(
        None, "Where jobs and corrections are kept. Or set EARMARK_DATA. Default: your user's data folder."
    )
    max_upload: float = option(2000, "The largest upload, in megabytes.", positive=True)
    max_queue: int = option(32, "How many jobs and requests may wait or run.", least=1)
    max_live: int = option(2, "How many live streams may run at once.", least=1)

    model: str = _as_in(RecognitionSettings, "model")
    punctuator: str = _as_in(PunctuationSettings, "punctuator")
    jingle: Sequence[Path] = _as_in(SoundSettings, "jingle")

    def __post_init__(self) -> None:
        super().__post_init__()
        cure = f"give --token, or set EARMARK_TOKEN, with {_SHORTEST_TOKEN} or more letters, digits or -._~+/="
        if self.token is None and (self.allow_host or not is_loopback(self.host)):
            exposed = self.allow_host[0] if self.allow_host else self.host
            raise OptionError(f"other machines could reach {exposed!r}, so {cure}")
        if self.token is not None and not re.fullmatch(rf"[\w.~+/=-]{{{_SHORTEST_TOKEN},}}", self.token, re.ASCII):
            raise OptionError(f"the token is too short or has other signs: {cure}")

    @property
    def data_folder(self) -> Path:
        from platformdirs import user_data_path

        return self.data_dir or user_data_path("earmark")

    @property
    def models(self) -> dict[str, Any]:
        """The pipeline's options that name files or models."""
        return {"model": self.model, "punctuator": self.punctuator, "jingle": self.jingle}

    @property
    def shown_names(self) -> dict[Path, str]:
        """The jingles without their folders, for messages to clients: those are read as any recording is."""
        return {Path(path): Path(path).name for path in self.jingle}

    @property
    def model_name(self) -> str:
        """The recogniser as clients may know it: a folder's name without its path."""
        return Path(self.model).name


def is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


def is_loopback(host: str) -> bool:
    return ipaddress.ip_address(host).is_loopback if is_address(host) else host.lower() == "localhost"
