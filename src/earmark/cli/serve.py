"""`earmark serve`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from earmark.errors import EarmarkError, InputError
from earmark.settings import Settings as PipelineSettings


def serve(
    *,
    port: int | None = None,
    host: str | None = None,
    token: Annotated[str | None, Parameter(env_var="EARMARK_TOKEN")] = None,
    allow_host: Sequence[str] = (),
    data_dir: Annotated[Path | None, Parameter(env_var="EARMARK_DATA")] = None,
    model: Annotated[str | None, Parameter(alias="-m")] = None,
    punctuator: str | None = None,
    jingle: Sequence[Path] = (),
    max_upload: float | None = None,
    max_queue: int | None = None,
    max_live: int | None = None,
) -> None:
    """Start the web page and the HTTP API.

    For example:
      earmark serve
      earmark serve --port 9000 -m base
      EARMARK_TOKEN=... earmark serve --host 0.0.0.0

    Args:
        port: The port to listen on. Default: 8321.
        host: The address to listen on. Default: 127.0.0.1; any but loopback needs a token.
        token: A secret of 16 characters or more that every client must send.
        allow_host: A further name by which clients reach this server. May be repeated; needs a token.
        data_dir: Where jobs and corrections are kept. Default: your user's data folder.
        model: Whisper: a size, a hub name or a folder. Default: small.
        punctuator: neural (the default), maxent, or the folder of a trained model.
        jingle: A sample of a jingle to find in every recording. May be repeated.
        max_upload: The largest upload, in megabytes. Default: 2000.
        max_queue: How many jobs and requests may wait or run. Default: 32.
        max_live: How many live streams may run at once. Default: 2.
    """
    given = {name: value for name, value in locals().items() if value is not None}
    models: dict[str, object] = {name: given.pop(name) for name in ("model", "punctuator", "jingle") if name in given}
    PipelineSettings.of(models)
    for sample in jingle:
        if not sample.is_file():
            raise InputError(f"the jingle {sample} is not a file")
    try:
        from earmark.web.server import listen
        from earmark.web.settings import Settings
    except ModuleNotFoundError as error:
        if error.name not in ("fastapi", "starlette", "uvicorn", "pydantic"):
            raise
        raise EarmarkError("the server needs the web extra: pip install '.[web]' in earmark's folder") from error
    listen(Settings(**given, models=models))
