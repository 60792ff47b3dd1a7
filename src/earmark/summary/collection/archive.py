"""Reading a user's folder into an index."""

import logging
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from earmark import formats, progress
from earmark._base.files import files_in
from earmark.errors import InputError, OutputError
from earmark.languages import code_of, detect_language
from earmark.languages.tokens import split_words, word_key
from earmark.summary.collection.index import build_index, is_index

_BATCH = 1 << 20  # characters read before any is counted, so that each job keeps the processor's cache
_SAMPLE_TEXTS, _SAMPLE_CHARACTERS = 30, 1000  # to tell the language by


def _texts(files: Sequence[Path]) -> Iterator[str]:
    faults, texts, held = [], [], 0
    for done, file in enumerate(files, 1):
        try:
            if not formats.is_media(file):
                texts.append(formats.load_text(file))
                held += len(texts[-1])
        except InputError as error:
            faults.append(str(error))
        if held > _BATCH or done == len(files):
            yield from texts
            texts, held = [], 0
            progress.report("Indexing", done, len(files))
    if faults:
        logging.getLogger(__name__).warning("%d of the files are left out; the first: %s", len(faults), faults[0])


def index_folder(folder: Path, output: Path, language: str | None = None) -> int:
    """Index every text and transcript under the folder, and say how many passages there are."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder: name one that holds texts or transcripts")
    if output.exists() and not is_index(output):
        raise OutputError(f"{output} is not an index, and would be overwritten: choose another --output")
    texts = _texts([file for file in files_in(folder) if file.suffix != ".index"])
    sample = list(islice(filter(str.strip, texts), _SAMPLE_TEXTS))
    if not sample:
        raise InputError(f"{folder} holds no text or transcript; recordings must be transcribed first")
    keys = [word_key(word.text) for text in sample for word in split_words(text[:_SAMPLE_CHARACTERS])]
    return build_index(chain(sample, texts), code_of(language or detect_language(keys)), output)
