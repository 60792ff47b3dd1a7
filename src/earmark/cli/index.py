"""`earmark index`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from earmark.cli.terminal import say
from earmark.errors import counted
from earmark.settings.inputs import LanguageSettings


def index(
    folder: Path,
    /,
    *,
    output: Annotated[Path | None, Parameter(alias="-o")] = None,
    language: Annotated[str | None, Parameter(alias="-l")] = None,
) -> None:
    """Index an archive of texts and transcripts as the summariser's external collection.

    For example:
      earmark index archive/
      earmark summarize bulletin.json --method rm+irm+prior --collection archive.index

    Args:
        folder: Texts, subtitles and transcripts, at any depth. Recordings and hidden files are passed over.
        output: The file to write. Default: FOLDER.index, beside the folder.
        language: en, pt, zh, or another tag. Detected if left out.
    """
    from earmark.summary.collection.archive import index_folder
    from earmark.summary.collection.index import index_beside

    language = LanguageSettings(language=language).language
    output = output or index_beside(folder)
    passages = index_folder(folder, output, language)
    say(f"indexed {counted(passages, 'passage')}; use them with --collection {output}")
