"""`earmark prosody`."""

import sys
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from earmark.cli.dispatch import as_files
from earmark.cli.options import with_options
from earmark.settings import LOAD, Settings


@with_options(LOAD)
def prosody(
    source: Path, /, *, output: Annotated[Path | None, Parameter(alias="-o", group="Output")] = None, **options: Any
) -> None:
    """Write a CSV row for each word, with the timing and prosodic features of the place after it.

    For example:
      earmark prosody words.TextGrid --audio talk.wav -o features.csv
      earmark prosody talk.wav --text script.txt

    Args:
        source: A recording, or a timed transcript. Without its recording there are only the timing features.
        output: Write this file.
    """
    from earmark import pipeline
    from earmark._base.files import write_text
    from earmark.batch.planner import protect_inputs
    from earmark.experiments.features import feature_table
    from earmark.tasks import Task

    with as_files([source]) as [path]:
        protect_inputs([Task("prosody", path, output, "csv", options)])
        table = feature_table(pipeline.load(path, Settings.of(options)))
    if output:
        write_text(output, table)
    else:
        sys.stdout.write(table)
