"""Finding who said what, and when, in an archive of transcripts."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from earmark._base.files import cache_folder
from earmark.errors import InputError, ModelError, OptionError
from earmark.search.files import Listing, digest_of, list_files, list_folder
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
    found = [each for shelf in _shelves(paths, index) for each in _found(shelf, query, speaker, limit)]
    return best_hits(found, limit)


class _Shelf(NamedTuple):
    """Files that share an index."""

    place: Path | None  # of the index; None for one in memory
    folder: Path  # which the listing's paths start from
    listing: Listing
    cached: bool = False  # the index is ours alone, so a damaged one may be made afresh


def _shelves(paths: Sequence[Path], index: Place | None) -> Iterator[_Shelf]:
    folders = [path for path in paths if path.is_dir()]
    files = list_files([path for path in paths if path.is_file()])
    if index is None:
        yield from (_Shelf(index_path(folder), folder, list_folder(folder), cached=True) for folder in folders)
        yield from [_Shelf(None, Path(), files)] if files else []
    elif len(folders) == 1 and not files:  # it may be moved, or named from elsewhere
        yield _Shelf(Path(index), folders[0], list_folder(folders[0]))
    else:
        inside = [(str(folder / path), size, time) for folder in folders for path, size, time in list_folder(folder)]
        yield _Shelf(Path(index), Path(), sorted({*inside, *files}))


def index_path(folder: Place) -> Path:
    """Where a folder's index is kept. Deleting it loses nothing but the time to make it again."""
    resolved = Path(folder).resolve()
    name = blake2b(os.fsencode(resolved), digest_size=10).hexdigest()
    return cache_folder() / "search" / f"{name}-{VERSION}.sqlite"


def _found(shelf: _Shelf, query: str, speaker: str | None, limit: int) -> list[Candidate]:
    try:
        with Index(shelf.place) as index:
            _bring_up_to_date(index, shelf)
            with index.reading():
                return list(candidates(index, shelf.folder, query, speaker, limit))
    except sqlite3.DatabaseError as error:
        damaged = getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED
        if not (damaged and shelf.cached and shelf.place):
            raise ModelError(f"cannot use the index {shelf.place}: {error}") from error
    shelf.place.unlink()
    return _found(shelf._replace(cached=False), query, speaker, limit)


def _bring_up_to_date(index: Index, shelf: _Shelf) -> None:
    name = shelf.place.name if shelf.place else "/"  # an index may lie in the folder that it indexes
    listing = [file for file in shelf.listing if not (file[0].endswith(name) and _is_index(file[0], shelf))]
    digest = digest_of(listing)
    if not index.is_current(digest):
        from earmark.search.indexer import update

        update(index, shelf.folder, listing)
        index.mark_current(digest)


def _is_index(path: str, shelf: _Shelf) -> bool:
    return shelf.place is not None and (shelf.folder / path).samefile(shelf.place)
