"""`earmark serve`."""

import os
from typing import Any

from earmark.cli.options import with_options
from earmark.errors import EarmarkError, InputError
from earmark.settings.recognition import AUTO
from earmark.web.settings import ServerSettings

_VARIABLES = {"token": "EARMARK_TOKEN", "data_dir": "EARMARK_DATA"}


@with_options([ServerSettings])
def serve(**options: Any) -> None:
    """Start the web page and the HTTP API.

    For example:
      earmark serve
      earmark serve --port 9000 -m base
      EARMARK_TOKEN=... earmark serve --host 0.0.0.0
    """
    from_environment = {name: os.environ.get(variable) for name, variable in _VARIABLES.items()}
    settings = ServerSettings.of(from_environment | options)
    _check_files(settings)
    try:
        from earmark.web.server import listen
    except ModuleNotFoundError as error:
        if error.name not in ("fastapi", "starlette", "uvicorn", "pydantic"):
            raise
        raise EarmarkError("the server needs the web extra: pip install '.[web]' in earmark's folder") from error
    listen(settings)


def _check_files(settings: ServerSettings) -> None:
    """A wrong name is for the server's owner to hear of now, and not for each client later."""
    from earmark.punctuation.registry import kind_of
    from earmark.recognition.registry import source_of

    kind_of(settings.punctuator)
    if settings.model != AUTO:
        source_of(settings.model)
    for sample in settings.jingle:
        if not sample.is_file():
            raise InputError(f"the jingle {sample} is not a file")
