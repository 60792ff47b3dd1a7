"""What the routes share, and the kind of route that takes a form and queues work."""

from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Annotated, Any
from urllib.parse import parse_qsl

from fastapi import Depends, HTTPException, Request, Response
from fastapi.routing import APIRoute
from starlette.datastructures import FormData, UploadFile
from starlette.requests import HTTPConnection

from earmark.web.corrections.history import History
from earmark.web.jobs import Jobs
from earmark.web.settings import ServerSettings
from earmark.web.work import WorkQueue

_MOST_FIELDS = 1000


@dataclass
class Services:
    settings: ServerSettings
    queue: WorkQueue
    jobs: Jobs
    history: History
    live_streams: int = 0


async def services_of(connection: HTTPConnection) -> Services:
    services: Services = connection.app.state.services
    return services


Server = Annotated[Services, Depends(services_of)]


class _FormRequest(Request):
    """Starlette reads a plain form's bytes as Latin-1, and of two files of one name it passes on the last."""

    async def form(self, **limits: Any) -> FormData:  # type: ignore[override]
        if self.headers.get("content-type", "").lower().startswith("application/x-www-form-urlencoded"):
            return _plain_form(await self.body())
        form = await super().form(**limits)
        files = [name for name, value in form.multi_items() if isinstance(value, UploadFile)]
        if repeated := next((name for name in files if len(form.getlist(name)) > 1), None):
            await form.close()
            raise HTTPException(400, f"{repeated} is given more than once: send one file a request")
        return form


def _plain_form(body: bytes) -> FormData:
    try:
        fields = parse_qsl(body.decode(), keep_blank_values=True, errors="strict", max_num_fields=_MOST_FIELDS)
    except UnicodeDecodeError:
        raise HTTPException(400, "the form is not in UTF-8: upload text of another encoding as a file") from None
    return FormData([*fields])


class QueuedRoute(APIRoute):
    """When the queue is full, it is refused before its upload is read."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_if_room(request: Request) -> Response:
            (await services_of(request)).queue.check_room()
            return await handle(_FormRequest(request.scope, request.receive))

        return handle_if_room
