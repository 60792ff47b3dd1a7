"""An experiment's tables, and writing them as Markdown, CSV or LaTeX."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from earmark._base.arrays import Array

RESAMPLES = 2000
_CONFIDENCE = (0.025, 0.975)
_LATEX_SIGNS = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}


class Estimate(NamedTuple):
    """A figure with its 95% bootstrap interval."""

    value: float
    low: float
    high: float


Cell = float | Estimate


class Table(NamedTuple):
    title: str
    corner: str  # what the rows are
    columns: Sequence[str]
    rows: dict[str, Sequence[Cell]]
    note: str = ""


def bootstrap(units: Array, figure: Callable[[Array], Array]) -> Estimate:
    """`figure` of the sum of the units' rows, and of the sums of resamples. Equal counts of units resample alike."""
    size = len(units)
    draws = np.random.default_rng(0).multinomial(size, np.full(size, 1 / size), RESAMPLES)
    low, high = np.quantile(figure(draws @ units), _CONFIDENCE)
    return Estimate(float(figure(units.sum(0, keepdims=True))[0]), float(low), float(high))


def as_markdown(tables: Sequence[Table]) -> str:
    blocks = []
    for table in tables:
        header, *rows = _texts(table)
        lines = [header, ["---"] * len(header), *rows]
        blocks += [f"### {table.title}", "\n".join(f"| {' | '.join(cells)} |" for cells in lines), table.note]
    return "\n\n".join(filter(None, blocks)) + "\n"


def as_latex(tables: Sequence[Table]) -> str:
    blocks = []
    for table in tables:
        header, *rows = [" & ".join(map(_escaped, cells)) + r" \\" for cells in _texts(table)]
        caption = _escaped(f"{table.title}. {table.note}".strip())
        opening = [r"\begin{table}", rf"\caption{{{caption}}}", rf"\begin{{tabular}}{{l{'r' * len(table.columns)}}}"]
        blocks.append("\n".join([*opening, header, r"\hline", *rows, r"\end{tabular}", r"\end{table}"]))
    return "\n\n".join(blocks) + "\n"


def as_csv(tables: Sequence[Table]) -> str:
    """A row for each figure."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["table", "row", "column", "value", "low", "high"])
    for table in tables:
        for name, cells in table.rows.items():
            for column, cell in zip(table.columns, cells, strict=True):
                figures = (
                    [f"{figure:.2f}" for figure in cell] if isinstance(cell, Estimate) else [f"{cell:.2f}", "", ""]
                )
                writer.writerow([table.title, name, column, *figures])
    return text.getvalue()


WRITERS = {"md": as_markdown, "csv": as_csv, "latex": as_latex}


def _texts(table: Table) -> list[list[str]]:
    rows = [[name, *map(_text, cells)] for name, cells in table.rows.items()]
    return [[table.corner, *table.columns], *rows]


def _text(cell: Cell) -> str:
    if isinstance(cell, Estimate):
        return f"{cell.value:.1f} [{cell.low:.1f}, {cell.high:.1f}]"
    return f"{cell:.1f}"


def _escaped(text: str) -> str:
    return re.sub(r"[\\~^&%$#_{}]", lambda sign: _LATEX_SIGNS.get(sign[0], f"\\{sign[0]}"), text)
