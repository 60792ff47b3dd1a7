"""`earmark experiment`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from earmark.errors import OptionError
from earmark.settings.inputs import LanguageSettings
from earmark.settings.summary import SummarySettings

_FORMATS = {".md": "md", ".csv": "csv", ".tex": "latex"}
_MARKS, _SUMMARIES = Parameter(group="Punctuation"), Parameter(group="Summaries")


def experiment(
    paper: Literal["punctuation", "summaries"],
    /,
    *corpora: Annotated[Path, Parameter(allow_leading_hyphen=False)],
    output: Annotated[Path | None, Parameter(alias="-o")] = None,
    format: Annotated[Literal["md", "csv", "latex"] | None, Parameter(alias="-f")] = None,
    language: Annotated[str | None, Parameter(alias="-l")] = None,
    words: Annotated[str, _MARKS] = "words",
    collection: Annotated[Path | None, _SUMMARIES] = None,
    ratio: Annotated[float, _SUMMARIES] = 0.1,
    method: Annotated[Sequence[str], _SUMMARIES] = (),
    untuned: Annotated[bool, _SUMMARIES] = False,
) -> None:
    """Run a paper's experiments on your own corpus, and print its tables with bootstrap intervals.

    For example:
      earmark experiment punctuation bulletins/
      earmark experiment summaries meetings/ -o tables.tex

    Args:
        paper: punctuation for Batista et al. (2010), or summaries for Liu et al. (2014).
        corpora: A folder or a JSON-lines file, with or without train, dev and test. Punctuation takes several.
        output: Write this file, in the format that its name gives.
        format: Markdown (the default), CSV or LaTeX.
        language: The corpus's language. Default: as it says, or detected.
        words: The key of each row's timed words. A recogniser's take their marks from the row's text.
        collection: An index made by 'earmark index', for rm and smm. Default: the train split.
        ratio: The share of the words that a summary holds.
        method: Score just this method, beside dlm. May be repeated.
        untuned: Use the methods' defaults, instead of tuning them on the dev split.
    """
    from earmark._base.files import write_text
    from earmark.experiments.tables import WRITERS

    language = LanguageSettings(language=language).language
    name = format or (_FORMATS.get(output.suffix.lower()) if output else "md")
    if name is None:
        raise OptionError(f"cannot tell a format from the name {output}: end it with {', '.join(_FORMATS)}")
    if not corpora or (paper == "summaries" and len(corpora) > 1):
        raise OptionError("name one corpus: a folder or a JSON-lines file")
    if output and output.exists() and any(corpus.exists() and output.samefile(corpus) for corpus in corpora):
        raise OptionError(f"{output} is the corpus, and would be overwritten: choose another output")
    if paper == "punctuation":
        from earmark.experiments.punctuation import punctuation_tables

        tables = punctuation_tables(corpora, language, words)
    else:
        from earmark.experiments.summaries import METHODS, summary_tables

        SummarySettings(ratio=ratio)  # which checks it
        if unknown := [name for name in method if name not in METHODS]:
            raise OptionError(f"unknown method {unknown[0]!r}; use {', '.join(METHODS)}")
        methods = method or METHODS
        tables = summary_tables(
            corpora[0], language=language, collection=collection, ratio=ratio, methods=methods, tuned=not untuned
        )
    if output:
        write_text(output, WRITERS[name](tables))
    else:
        sys.stdout.write(WRITERS[name](tables))
