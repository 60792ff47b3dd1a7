"""Whole archives: many inputs into a folder, skipping what is done and going on past what fails."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

from earmark.batch import workers
from earmark.batch.ledger import Ledger
from earmark.progress import report
from earmark.tasks import Task

log = logging.getLogger(__name__)


class Outcome(NamedTuple):
    done: int
    skipped: int
    failures: list[str]  # one line each, in the order of the inputs


def run_batch(tasks: Sequence[Task], *, jobs: int = 1, cluster: str | None = None, force: bool = False) -> Outcome:
    """Perform the tasks that are not done already, or with `force` all of them."""
    due = [task for task in tasks if force or not Ledger(task).is_done()]
    if cluster and due:
        attempts = workers.on_cluster(due, cluster)
    elif jobs > 1 and len(due) > 1:
        attempts = workers.in_processes(due, jobs)
    else:
        attempts = workers.in_turn(due)
    failures = {}
    for finished, (number, attempt) in enumerate(attempts, 1):
        for notice in attempt.notices:
            log.warning("%s", notice)
        if attempt.failure:
            failures[number] = attempt.failure
        if len(due) > 1:
            report("Files", finished, len(due))
    return Outcome(len(due) - len(failures), len(tasks) - len(due), [failures[number] for number in sorted(failures)])
