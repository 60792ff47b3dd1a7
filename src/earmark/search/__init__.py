"""Finding who said what, and when, in an archive of transcripts."""

import os
import sqlite3
from collections.abc import Iterable
from hashlib import blake2b
from pathlib import Path

from earmark._base.files import cache_folder
from earmark.errors import InputError, ModelError, OptionError
from earmark.search.files import Listing, list_files, list_folder
from earmark.search.hits import Candidate, Hit, best_hits, candidates
from earmark.search.index import VERSION, Index
from earmark.search.query import check_query

__all__ = ["DEFAULT_LIMIT", "Hit", "index_path", "search"]

DEFAULT_LIMIT, MOST_HITS = 20, 10_000
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)

Place = str | os.PathLike[str]


def search(
    query: str,
    sources: Place | Iterable[Place],
    *,
    speaker: str | None = None,
    limit: int = DEFAULT_LIMIT,
    index: Place | None = None,
) -> list[Hit]:
    """The sentences that hold the query's words in any form, and its "quoted phrases" exactly, best first.

    Each folder has an index in the cache, which is first brought up to date; files that are named one by one are
    indexed in memory. With `index`, that one file indexes all the sources, and nothing else.
    """
    check_query(query)
    if not 1 <= limit <= MOST_HITS:
        raise OptionError(f"--limit takes a whole number from 1 up to {MOST_HITS}, not {limit!r}")
    paths = [Path(sources)] if isinstance(sources, str | os.PathLike) else [Path(source) for source in sources]
    for path in paths:
        if not (path.is_dir() or path.is_file()):
            raise InputError(f"{path} is not a folder or a file")
    folders, files = [path for path in paths if path.is_dir()], [path for path in paths if path.is_file()]
    found: list[Candidate] = []
    if index is None:
        for folder in folders:
            found += _found(index_path(folder), folder, list_folder(folder), query, speaker, limit, ours=True)
        if files:
            found += _found(None, Path(), list_files(files), query, speaker, limit, ours=False)
    elif len(folders) == 1 and not files:
        found += _found(Path(index), folders[0], list_folder(folders[0]), query, speaker, limit, ours=False)
    else:
        inside = [(str(folder / path), *rest) for folder in folders for path, *rest in list_folder(folder)]
        listing = sorted({*inside, *list_files(files)})
        found += _found(Path(index), Path(), listing, query, speaker, limit, ours=False)  # type: ignore[arg-type]
    return best_hits(found, limit)


def index_path(folder: Place) -> Path:
    """Where a folder's index is kept. Deleting it loses nothing but the time to make it again."""
    resolved = Path(folder).resolve()
    name = blake2b(os.fsencode(resolved), digest_size=10).hexdigest()
    return cache_folder() / "search" / f"{name}-{VERSION}.sqlite"


def _found(
    place: Path | None, folder: Path, listing: Listing, query: str, speaker: str | None, limit: int, *, ours: bool
) -> list[Candidate]:
    """`ours`: the index is in the cache, so a damaged one may be made afresh."""
    digest = blake2b(ascii(listing).encode()).hexdigest()
    try:
        with Index(place) as index:
            if not index.is_current(digest):
                from earmark.search.indexer import update

                update(index, folder, listing)
                index.mark_current(digest)
            with index.reading():
                return list(candidates(index, folder, query, speaker, limit))
    except sqlite3.DatabaseError as error:
        if not (ours and place and getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED):
            raise ModelError(f"cannot use the index {place}: {error}") from error
    place.unlink()
    return _found(place, folder, listing, query, speaker, limit, ours=False)
