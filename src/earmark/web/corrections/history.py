"""A job's versions: every change is one step, which Undo takes back and Redo brings back."""

from collections.abc import Callable
from functools import partial

from fastapi import HTTPException

from earmark.page.outline import Outline
from earmark.settings import Settings
from earmark.summary import make_summary
from earmark.web.corrections import Change, Draft
from earmark.web.corrections.words import Wording
from earmark.web.jobs import CHANGED_ELSEWHERE, Jobs
from earmark.web.store import ORIGINAL, Job
from earmark.wording import Glossary, reword

UNDO_DEPTH = 100


def glossary_of(settings: Settings) -> Glossary | None:
    return Glossary.read(settings.wording.glossary) if settings.wording.glossary else None


class History:
    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self._store = jobs.store

    def current(self, job_id: str, revision: int | None = None) -> tuple[Job, Draft]:
        self._give_outline(job_id)
        with self._jobs.lock:
            job = self._jobs.finished(job_id, revision)
            return job, self._draft(job, job.version)

    def wording(self, job: Job, draft: Draft, clean: bool) -> Wording:
        """A transcript that was left as it came, or only respelt, stays so."""
        forms = {word.shown for word in draft.transcript.words} - {None}
        if not forms:
            return Wording(clean)
        glossary = glossary_of(self._jobs.settings_of(job))
        was_cleaned = glossary is None or "" in forms
        return Wording(clean, partial(reword, clean=was_cleaned, glossary=glossary))

    def change(
        self,
        job_id: str,
        revision: int,
        make: Callable[[Job, Draft], Change],
        on_accept: Callable[[], None] = lambda: None,
    ) -> Job:
        """One that changes nothing is no step. `on_accept` runs once no other tab can get in first, and may refuse."""
        job, before = self.current(job_id, revision)
        draft, label = make(job, before)
        is_same = draft == before
        outline = draft.outline._replace(picked=draft.outline.picked - job.slider)
        with self._jobs.lock:
            job = self._jobs.finished(job_id, revision)
            on_accept()
            if is_same:
                return job
            versions = (*job.versions[-UNDO_DEPTH:], revision + 1)
            labels = {version: text for version, text in job.labels.items() if version in versions}
            job = job.changed(versions=versions, undone=(), labels=labels | {revision + 1: label})
            self._store.write_transcript(job, draft.transcript)
            self._store.write_outline(job, job.version, outline)
            return self._commit(job, label, len(draft.transcript.words))

    def revert(self, job_id: str, revision: int) -> Job:
        self._give_outline(job_id, ORIGINAL)
        with self._jobs.lock:
            original = self._draft(self._jobs.finished(job_id, revision), ORIGINAL)
        return self.change(job_id, revision, lambda *_: (original, "went back to the original"))

    def undo(self, job_id: str, revision: int) -> Job:
        with self._jobs.lock:
            job = self._jobs.finished(job_id, revision)
            if not job.to_undo:
                raise HTTPException(409, "there is no correction to undo")
            moved = job.changed(versions=job.versions[:-1], undone=(*job.undone, job.version))
            return self._commit(moved, f"took back: {job.to_undo}", len(self._store.transcript(moved).words))

    def redo(self, job_id: str, revision: int) -> Job:
        with self._jobs.lock:
            job = self._jobs.finished(job_id, revision)
            if not job.to_redo:
                raise HTTPException(409, "there is no correction to redo")
            moved = job.changed(versions=(*job.versions, job.undone[-1]), undone=job.undone[:-1])
            return self._commit(moved, f"brought back: {job.to_redo}", len(self._store.transcript(moved).words))

    def choose(self, job_id: str, sentences: int | None, verbatim: bool | None) -> Job:
        """The summary's length and the wording are no steps: Undo leaves them as they are."""
        self._give_outline(job_id)
        with self._jobs.lock:
            job = self._jobs.finished(job_id)
            if sentences is not None:
                outline = self._outline(job, job.version)
                job = job.changed(slider=min(sentences, len(outline.picks)) - outline.picked)
            if verbatim is not None:
                job = job.changed(verbatim=verbatim)
            return self._store.put(job)

    def _commit(self, job: Job, label: str, words: int) -> Job:
        return self._store.put(job.changed(revision=job.revision + 1, last_change=label, words=words))

    def _draft(self, job: Job, version: int) -> Draft:
        """Under the lock, since another tab's change may delete the version's files."""
        outline = self._outline(job, version)
        picked = min(max(outline.picked + job.slider, 0), len(outline.picks))
        return Draft(self._store.transcript(job, version), outline._replace(picked=picked))

    def _outline(self, job: Job, version: int) -> Outline:
        if not (outline := self._store.outline(job, version)):  # another tab went back since `_give_outline`
            raise HTTPException(409, CHANGED_ELSEWHERE)
        return outline

    def _give_outline(self, job_id: str, version: int | None = None) -> None:
        """Format 1 stored none. Summarising is slow, so it is done once, and not under the jobs' lock."""
        with self._jobs.lock:
            job = self._jobs.finished(job_id)
            version = job.version if version is None else version
            if self._store.outline(job, version):
                return
            transcript = self._store.transcript(job, version)
        outline = Outline.of(make_summary(transcript, self._jobs.settings_of(job).summary))
        with self._jobs.lock:
            self._store.write_outline(self._store.get(job_id), version, outline)
