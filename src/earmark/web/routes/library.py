"""What all the jobs share: searching them, and the glossary for those to come."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Query
from pydantic import BaseModel, ConfigDict, Field

from earmark._base.files import write_text
from earmark.errors import InputError
from earmark.search import Hit, search
from earmark.web.services import Server, Services
from earmark.web.store import Job
from earmark.web.uploads import naming
from earmark.wording import Glossary

router = APIRouter(prefix="/v1", tags=["all jobs"])


class Found(BaseModel):
    job: str
    name: str
    first: int = Field(description="The sentence's first word, counted from 0 through all the spoken words.")
    start: float | None
    speaker: str | None
    sentence: str
    matches: list[tuple[int, int]] = Field(description="Where the matches start and stop in it, in characters.")


class GlossaryText(BaseModel):
    text: str = Field(max_length=1_000_000, description="One entry a line: Monro, or Monro = Monroe, Munro.")


class GlossaryChange(GlossaryText):
    model_config = ConfigDict(extra="forbid")

    before: str | None = Field(None, description="The text that was changed. If that is out of date, it is refused.")


@router.get("/search")
def search_jobs(
    server: Server, q: Annotated[str, Query(max_length=500)], limit: Annotated[int, Query(ge=1, le=1000)] = 50
) -> list[Found]:
    """The sentences of all finished jobs, as corrected, that have the words."""
    store = server.jobs.store
    with store.index_lock:
        done = [job for job in store.jobs.copy().values() if job.state == "done"]
        jobs = {store.transcript_path(job, job.version): job for job in done}
        paths = [path for path in jobs if path.is_file()]  # one may be deleted just now
        with naming({path: job.source.name for path, job in jobs.items()}):
            hits = search(q, paths, limit=limit, index=store.search_index) if paths else []
    return [_found(jobs[hit.file], hit) for hit in hits]


def _found(job: Job, hit: Hit) -> Found:
    return Found(
        job=job.id,
        name=job.source.name,
        sentence=hit.sentence,
        matches=list(hit.matches),
        first=hit.first,
        start=hit.start,
        speaker=hit.speaker,
    )


@router.get("/glossary")
def get_glossary(server: Server) -> GlossaryText:
    return GlossaryText(text=_glossary_text(server))


@router.put("/glossary")
def set_glossary(server: Server, change: GlossaryChange) -> GlossaryText:
    """The names and spellings for jobs that are made from now on."""
    Glossary.parse(change.text)
    with server.jobs.lock:
        if change.before not in (None, _glossary_text(server)):
            raise HTTPException(409, "the glossary was changed elsewhere since it was loaded here")
        write_text(server.jobs.store.glossary, change.text)
    return GlossaryText(text=change.text)


def add_to_glossary(server: Services, *, right: str, wrong: str) -> None:
    if not all(any(map(str.isalnum, form)) for form in (right, wrong)):
        raise InputError("the glossary takes only words for words: leave it out of this replacement")
    with server.jobs.lock:
        text = _glossary_text(server)
        comments = [f"{line}\n" for line in text.splitlines() if line.lstrip().startswith("#")]
        write_text(server.jobs.store.glossary, "".join(comments) + Glossary.parse(text).with_entry(right, wrong).text)


def _glossary_text(server: Services) -> str:
    path = server.jobs.store.glossary
    return path.read_text("utf-8-sig") if path.exists() else ""
