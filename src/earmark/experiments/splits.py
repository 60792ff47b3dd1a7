"""Finding a corpus's train, dev and test parts."""

from pathlib import Path

from earmark.errors import InputError

SPLITS = ("train", "dev", "test")


def splits_of(corpus: Path) -> dict[str, Path]:
    """The files or sub-folders that are named for a split. A corpus that is all one part has none."""
    if not corpus.exists():
        raise InputError(f"{corpus} does not exist")
    found: dict[str, Path] = {}
    for path in sorted(corpus.iterdir()) if corpus.is_dir() else ():
        name = path.name.lower().removesuffix(".xz").removesuffix(".jsonl")
        if name in found:
            raise InputError(f"both {found[name]} and {path} could be the {name} split: keep one of them")
        if name in SPLITS:
            found[name] = path
    if found and "test" not in found:
        raise InputError(f"{corpus} has {' and '.join(found)} but no test split: add test.jsonl or a folder test")
    return found
