"""Listening on a port until the user stops the server."""

import socket
import sys

import uvicorn

from earmark.errors import OptionError
from earmark.web.app import create_app
from earmark.web.routes.live import MOST_BYTES_A_MESSAGE
from earmark.web.settings import ServerSettings, is_address


def listen(settings: ServerSettings) -> None:
    with _open_port(settings) as listener:
        config = uvicorn.Config(
            create_app(settings),
            log_level="warning",  # which also keeps addresses, and a token in one, out of the log
            ws_max_size=MOST_BYTES_A_MESSAGE,
            timeout_graceful_shutdown=3,
        )
        where = _address(settings.host, listener.getsockname()[1]) + ("?token=YOUR_TOKEN" if settings.token else "")
        print(f"earmark is at {where} and keeps its jobs in {settings.data_folder}. Ctrl-C stops it.", file=sys.stderr)
        uvicorn.Server(config).run([listener])


def _open_port(settings: ServerSettings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family)
    except OSError as error:
        reason = str(error.strerror).partition(" (while")[0]
        raise OptionError(
            f"cannot listen on {settings.host} port {settings.port} ({reason}): give another --port or --host"
        ) from error
    # Connections inherit this. Without it a small answer waits 40 ms for the client to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _address(host: str, port: int) -> str:
    if host in ("", "0.0.0.0", "::"):
        host = socket.gethostname()
    return f"http://[{host}]:{port}/" if is_address(host) and ":" in host else f"http://{host}:{port}/"
