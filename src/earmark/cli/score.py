"""`earmark score`."""

import json
import sys
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from earmark.cli.dispatch import STANDARD, as_files
from earmark.errors import OptionError
from earmark.settings.inputs import LanguageSettings


def score(
    *files: Path,
    summary: bool = False,
    format: Annotated[Literal["txt", "json"], Parameter(alias="-f")] = "txt",
    language: Annotated[str | None, Parameter(alias="-l")] = None,
    keep_fillers: bool = False,
) -> None:
    """Compare a transcript with a reference: marks, capitals, question types, words and speakers.

    For example:
      earmark score corrected.txt automatic.json
      earmark score references/ results/ --format json
      earmark score --summary by-ana.txt by-rui.txt talk.summary.md
      earmark score --summary abstracts/ results/

    Args:
        files: REFERENCE HYPOTHESIS: transcripts in any format, two folders of them, or - for standard input.
        summary: Give the ROUGE of a summary, the last file, against all the files before it; or of folders likewise.
        format: A table, or JSON with the counts.
        language: en, pt, zh, or another tag. Detected if left out.
        keep_fillers: Also score "uh", "um" and the commas around them in English.
    """
    from earmark.scoring import reports, sources
    from earmark.scoring.summaries import summary_text

    language = LanguageSettings(language=language).language
    if len(files) < 2 or files.count(STANDARD) > 1:
        raise OptionError("name a reference and then a hypothesis: earmark score REFERENCE HYPOTHESIS")
    with as_files(files) as (*references, hypothesis):
        if summary or summary_text(hypothesis) is not None:
            report = reports.rouge_report(sources.score_summary(references, hypothesis, language=language))
            table = reports.rouge_table
        elif len(references) > 1:
            raise OptionError("several references need --summary; for many transcripts, give two folders")
        else:
            comparison = sources.score(references[0], hypothesis, language=language, keep_fillers=keep_fillers)
            report, table = reports.comparison_report(comparison), reports.comparison_table
    sys.stdout.write(json.dumps(report, indent=1) + "\n" if format == "json" else table(report))
