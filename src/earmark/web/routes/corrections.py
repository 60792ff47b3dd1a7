"""Correcting a job over HTTP."""

import re
from collections.abc import Callable
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query
from pydantic import BaseModel, ConfigDict, Field

from earmark.page.doubts import doubts_of
from earmark.web import corrections
from earmark.web.corrections import Change, Draft
from earmark.web.corrections.replacements import occurrences
from earmark.web.corrections.words import Edit
from earmark.web.routes.jobs import Status, status_of
from earmark.web.routes.library import add_to_glossary
from earmark.web.services import Server, Services
from earmark.web.store import Job

_EXAMPLES = 5  # of a phrase's places
_CONTEXT = 40  # characters on each side of one
_LONGEST_PHRASE = 200

Name = Annotated[str, Field(max_length=80)]
Phrase = Annotated[str, Field(max_length=_LONGEST_PHRASE)]
Text = Annotated[str, Field(max_length=50_000)]
WordingName = Literal["verbatim", "clean"]

router = APIRouter(prefix="/v1/jobs", tags=["corrections"])


class Step(BaseModel):
    model_config = ConfigDict(extra="forbid")

    revision: int = Field(description="The job's revision that the change was made to. An older one is refused.")


class Rewriting(Step):
    first: int = Field(description="The first word to replace, counted from 0 through all the spoken words.")
    stop: int = Field(description="The word after the last.")
    text: Text = Field(description="The new words with their marks. Empty deletes.")
    speaker: Name | None = Field(None, description="Who says them, if that changes too.")
    wording: WordingName = Field("verbatim", description="Which text of the old words the new was made from.")
    confirm: bool = Field(False, description="Lift the doubts on all of them, and not only on those that change.")


class Replacing(Step):
    find: Phrase = Field(description="Whole words, in any case.")
    replacement: Phrase
    wording: WordingName = "verbatim"
    glossary: bool = Field(False, description="Also make later jobs write it so.")


class Renaming(Step):
    names: dict[str, Name] = Field(description="New names by old. Two speakers of one name are merged.")


class Settling(Step):
    number: int = Field(description="The doubt's place in reading order, from 0.")
    text: Text = Field("", description="What is said in an untranscribed stretch.")
    speaker: Name | None = None


class Picking(Step):
    word: int = Field(description="Any word of the sentence.")
    picked: bool = Field(description="Whether the summary is to have it.")


class Titling(Step):
    number: int = Field(description="The chapter's place, from 0.")
    title: Phrase


class Choices(BaseModel):
    model_config = ConfigDict(extra="forbid")

    sentences: int | None = Field(None, ge=0, description="The summary's length.")
    verbatim: bool | None = Field(None, description="Show every word as it was said.")


class Places(BaseModel):
    count: int
    examples: list[tuple[str, str, str]] = Field(description="The first few: before, the match, and after.")


def _step(server: Services, job_id: str, step: Step, make: Callable[[Job, Draft], Change]) -> Status:
    return status_of(server, server.history.change(job_id, step.revision, make))


@router.post("/{job_id}/words")
def correct_words(server: Server, job_id: str, step: Rewriting) -> Status:
    """Replace some words and marks."""

    def make(job: Job, draft: Draft) -> Change:
        edit = Edit(step.first, step.stop, step.text, step.speaker)
        wording = server.history.wording(job, draft, step.wording == "clean")
        return corrections.change_words(draft, edit, wording, confirm=step.confirm)

    return _step(server, job_id, step, make)


@router.get("/{job_id}/places")
def find_places(
    server: Server,
    job_id: str,
    find: Annotated[str, Query(max_length=_LONGEST_PHRASE)],
    wording: WordingName = "verbatim",
) -> Places:
    """What a replacement would change."""
    job, draft = server.history.current(job_id)
    found = occurrences(draft.transcript, find, server.history.wording(job, draft, wording == "clean"))
    matches = [match for _, in_sentence in found for match in in_sentence]
    return Places(count=len(matches), examples=[_in_context(match) for match in matches[:_EXAMPLES]])


def _in_context(match: re.Match[str]) -> tuple[str, str, str]:
    before, after = match.string[: match.start()], match.string[match.end() :]
    if len(before) > _CONTEXT:
        before = "…" + before[-_CONTEXT:].split(" ", 1)[-1]
    if len(after) > _CONTEXT:
        after = after[:_CONTEXT].rsplit(" ", 1)[0] + "…"
    return before, match[0], after


@router.post("/{job_id}/replace")
def replace_everywhere(server: Server, job_id: str, step: Replacing) -> Status:
    """As one step of undo."""

    def make(job: Job, draft: Draft) -> Change:
        wording = server.history.wording(job, draft, step.wording == "clean")
        return corrections.replace_everywhere(draft, step.find, step.replacement, wording)

    def add_entry() -> None:
        if step.glossary:
            add_to_glossary(server, right=step.replacement, wrong=step.find)

    return status_of(server, server.history.change(job_id, step.revision, make, add_entry))


@router.post("/{job_id}/speakers")
def rename_speakers(server: Server, job_id: str, step: Renaming) -> Status:
    return _step(server, job_id, step, lambda _, draft: corrections.rename_speakers(draft, step.names))


@router.get("/{job_id}/doubts")
def list_doubts(server: Server, job_id: str) -> list[dict[str, Any]]:
    """What to check, in reading order: each one's `kind`, words from `first` to `stop`, `start` and `end`."""
    _, draft = server.history.current(job_id)
    return [doubt._asdict() for doubt in doubts_of(draft.transcript)]


@router.post("/{job_id}/doubts")
def settle_doubt(server: Server, job_id: str, step: Settling) -> Status:
    """Accept doubtful words or a doubtful speaker, or fill or dismiss an untranscribed stretch."""
    return _step(
        server, job_id, step, lambda _, draft: corrections.settle_doubt(draft, step.number, step.text, step.speaker)
    )


@router.post("/{job_id}/summary")
def pick_sentence(server: Server, job_id: str, step: Picking) -> Status:
    """Add a sentence to the summary, or drop one."""
    return _step(server, job_id, step, lambda _, draft: corrections.pick_sentence(draft, step.word, step.picked))


@router.post("/{job_id}/chapters")
def rename_chapter(server: Server, job_id: str, step: Titling) -> Status:
    return _step(server, job_id, step, lambda _, draft: corrections.rename_chapter(draft, step.number, step.title))


@router.post("/{job_id}/undo")
def undo_correction(server: Server, job_id: str, step: Step) -> Status:
    return status_of(server, server.history.undo(job_id, step.revision))


@router.post("/{job_id}/redo")
def redo_correction(server: Server, job_id: str, step: Step) -> Status:
    return status_of(server, server.history.redo(job_id, step.revision))


@router.post("/{job_id}/revert")
def revert_to_original(server: Server, job_id: str, step: Step) -> Status:
    """Drop every correction, as one step of undo."""
    return status_of(server, server.history.revert(job_id, step.revision))


@router.patch("/{job_id}")
def choose(server: Server, job_id: str, choices: Choices) -> Status:
    """Set what the page and every download show."""
    return status_of(server, server.history.choose(job_id, choices.sentences, choices.verbatim))
