"""The application: its routes behind the guards."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI
from starlette.concurrency import run_in_threadpool

from earmark.web.corrections.history import History
from earmark.web.guards import Guards
from earmark.web.jobs import Jobs
from earmark.web.refusals import Refusal, explain_errors
from earmark.web.routes import corrections, jobs, library, live, openai, pages, stages
from earmark.web.services import Services
from earmark.web.settings import ServerSettings
from earmark.web.work import WorkQueue


def create_app(settings: ServerSettings) -> FastAPI:
    queue = WorkQueue(settings.max_queue)
    all_jobs = Jobs(settings, queue)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        all_jobs.resume()
        yield
        await run_in_threadpool(queue.close)
        all_jobs.store.close()

    app = FastAPI(
        title="earmark",
        version=version("earmark"),
        summary="Punctuated transcripts, subtitles and summaries.",
        description="If the server has a token, send it as `Authorization: Bearer TOKEN`.",
        responses={"4XX": {"model": Refusal, "description": "Refused, with the cause and the cure."}},
        generate_unique_id_function=lambda route: route.name,
        lifespan=lifespan,
        docs_url=None,  # these two load their scripts from another site
        redoc_url=None,
    )
    app.state.services = Services(settings, queue, all_jobs, History(all_jobs))
    app.add_middleware(Guards, settings=settings)
    explain_errors(app)
    uploads = (stages.router, openai.uploads, jobs.uploads)
    others = (openai.router, jobs.router, corrections.router, library.router, live.router, pages.router)
    for router in (*uploads, *others):
        app.include_router(router)
    return app
