"""What the routes share, and a kind of route that is refused before its upload is read when the queue is full."""

from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Request, Response
from fastapi.routing import APIRoute
from starlette.requests import HTTPConnection

from earmark.web.jobs import Jobs
from earmark.web.settings import ServerSettings
from earmark.web.work import WorkQueue


@dataclass
class Services:
    settings: ServerSettings
    queue: WorkQueue
    jobs: Jobs
    live_streams: int = 0


async def services_of(connection: HTTPConnection) -> Services:
    services: Services = connection.app.state.services
    return services


Server = Annotated[Services, Depends(services_of)]


class QueuedRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_if_room(request: Request) -> Response:
            (await services_of(request)).queue.check_room()
            return await handle(request)

        return handle_if_room
