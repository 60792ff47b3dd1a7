"""What every request and WebSocket must pass before it reaches a route."""

import re
import secrets
import socket

from fastapi import HTTPException
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from earmark.web.refusals import refusal
from earmark.web.settings import ServerSettings, is_address, is_loopback

MOST_WITHOUT_FILES = 4_000_000  # bytes of a body that is no upload, since such a body is held in memory

_COOKIE = "earmark-token"
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d{1,5})?")
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class Guards:
    """ASGI middleware. Any site that the user visits can send requests to loopback, so even that is not trusted."""

    def __init__(self, app: ASGIApp, settings: ServerSettings) -> None:
        self.app = app
        self.settings = settings
        self.names = {name.lower() for name in (*settings.allow_host, settings.host)}
        if settings.token:
            self.names.add(socket.gethostname().lower())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        request = HTTPConnection(scope)
        answer = self._check_site(request) or self._check_token(request) or self._check_size(request)
        return await (answer or self.app)(scope, self._limited(request, receive), send_with_headers)

    def _check_site(self, request: HTTPConnection) -> Response | None:
        host = request.headers.get("host", "").lower()
        found = _HOST.fullmatch(host)
        name = found[1] or found[2] if found else ""
        # A site can point a name of its own at this machine, but not an address.
        if not (is_loopback(name) or name in self.names or (self.settings.token and is_address(name))):
            return refusal(
                request, 403, f"this server does not answer to the Host {host!r}: see earmark serve --allow-host"
            )
        origin = request.headers.get("origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return refusal(request, 403, f"pages of another Origin, {origin!r}, may not use this server")
        return None

    def _check_token(self, request: HTTPConnection) -> Response | None:
        if not (token := self.settings.token):
            return None

        def right(given: str) -> bool:
            return secrets.compare_digest(given.encode(), token.encode())

        if request.scope["type"] == "http" and request.scope["path"] == "/" and "token" in request.query_params:
            if right(request.query_params["token"].replace(" ", "+")):
                welcome = RedirectResponse("/", 303)  # which takes the token out of the address bar
                welcome.set_cookie(_COOKIE, token, httponly=True, samesite="lax", secure=request.url.is_secure)
                return welcome
        else:
            scheme, _, given = request.headers.get("authorization", "").partition(" ")
            if (scheme.lower() == "bearer" and right(given.strip())) or right(request.cookies.get(_COOKIE, "")):
                return None
        cure = "send 'Authorization: Bearer TOKEN', or open /?token=TOKEN in a browser"
        return refusal(request, 401, f"this server needs its token: {cure}", {"WWW-Authenticate": "Bearer"})

    def _limit(self, request: HTTPConnection) -> tuple[float, str]:
        """The most bytes that the body may have, and what to say past them."""
        most = self.settings.max_upload * 1e6
        if most <= MOST_WITHOUT_FILES or request.headers.get("content-type", "").startswith("multipart/form-data"):
            return most, f"the upload is over this server's limit of {most / 1e6:g} MB: see earmark serve --max-upload"
        return MOST_WITHOUT_FILES, f"the request is over {MOST_WITHOUT_FILES / 1e6:g} MB: upload long text as a file"

    def _check_size(self, request: HTTPConnection) -> Response | None:
        most, message = self._limit(request)
        length = request.headers.get("content-length", "")
        return refusal(request, 413, message) if length.isdecimal() and float(length) > most else None

    def _limited(self, request: HTTPConnection, receive: Receive) -> Receive:
        """A body sent in chunks declares no length, so it is counted as it comes."""
        left, message = self._limit(request)

        async def counted() -> Message:
            nonlocal left
            received = await receive()
            left -= len(received.get("body", b""))
            if left < 0:
                raise HTTPException(413, message)
            return received

        return counted
