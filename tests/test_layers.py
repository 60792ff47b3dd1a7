"""Imports point one way."""

import ast
from collections import Counter

from factories import ROOT

SOURCE = ROOT / "src" / "earmark"
# From the bottom up.
ORDER = """
errors progress _base transcript languages settings linear words audio formats video recognition speakers
punctuation wording subtitles summary search scoring page result live pipeline sources api training
experiments tasks batch web cli __main__
""".split()


def imports():
    for path in SOURCE.rglob("*.py"):
        part = path.relative_to(SOURCE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((part, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ((part, f"{node.module}.{alias.name}") for alias in node.names)


def test_no_part_imports_one_above_it():
    ours = {
        (part, name.split(".")[1]) for part, name in imports() if name.startswith("earmark.") and part != "__init__"
    }
    assert {(a, b) for a, b in ours if ORDER.index(a) < ORDER.index(b)} == {("transcript", "formats")}


def test_only_the_trainers_import_the_heavy_libraries():
    assert {part for part, name in imports() if name.split(".")[0] in ("torch", "sklearn", "transformers")} == {
        "training"
    }


def test_no_folder_is_crowded():
    sizes = Counter(path.parent for path in SOURCE.rglob("*.py"))
    assert {folder.name: size for folder, size in sizes.items() if size > 16} == {}
