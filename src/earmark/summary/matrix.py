"""A sparse matrix in numpy alone, since scipy takes longer to import than a short summary by `dlm` takes to make."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from earmark._base.arrays import Array, ranges, sum_by

Sparse = Any  # scipy.sparse.csr_array, for products of two matrices


@dataclass(frozen=True)
class Matrix:
    """Entries in order of row, then column."""

    rows: Array
    columns: Array
    values: Array
    shape: tuple[int, int]

    @classmethod
    def counting(cls, rows: Array, columns: Array, shape: tuple[int, int]) -> Self:
        """How often each (row, column) pair is given."""
        width = max(shape[1], 1)
        cells, counts = np.unique(rows.astype(np.int64) * width + columns, return_counts=True)
        return cls(cells // width, cells % width, counts.astype(float), shape)

    @classmethod
    def of(cls, sparse: Sparse) -> Self:
        rows = np.repeat(np.arange(sparse.shape[0]), np.diff(sparse.indptr))
        return cls(rows, sparse.indices, sparse.data.astype(float, copy=False), sparse.shape)

    def sparse(self) -> Sparse:
        from scipy.sparse import csr_array

        return csr_array((self.values, self.columns.astype(np.int32), self.starts.astype(np.int32)), self.shape)

    @cached_property
    def starts(self) -> Array:
        """Where each row's entries begin, and where the last ends."""
        return np.searchsorted(self.rows, np.arange(self.shape[0] + 1))

    @cached_property
    def row_sums(self) -> Array:
        return sum_by(self.rows, self.values, self.shape[0])

    @cached_property
    def column_sums(self) -> Array:
        return sum_by(self.columns, self.values, self.shape[1])

    @cached_property
    def transposed(self) -> "Matrix":
        order = np.argsort(self.columns, kind="stable")
        return Matrix(self.columns[order], self.rows[order], self.values[order], self.shape[::-1])

    def with_values(self, values: Array) -> Self:
        return replace(self, values=values)

    def shares(self) -> Self:
        """Each row scaled to sum to 1: of counts, the maximum-likelihood model."""
        return self.with_values(self.values / self.row_sums[self.rows])

    def unit_rows(self) -> Self:
        return self.with_values(self.values / np.sqrt(self.with_values(self.values**2).row_sums)[self.rows])

    def times(self, vector: Array) -> Array:
        return sum_by(self.rows, self.values * vector[self.columns], self.shape[0])

    def weighted_rows(self, weights: Array) -> Array:
        """The rows' weighted sum."""
        return sum_by(self.columns, self.values * weights[self.rows], self.shape[1])

    def row(self, index: int) -> slice:
        return slice(self.starts[index], self.starts[index + 1])

    def products_with(self, index: int) -> Array:
        """Every row's dot product with one, visiting only the rows that share a column with it."""
        flipped, row = self.transposed, self.row(index)
        starts = flipped.starts[self.columns[row]]
        lengths = flipped.starts[self.columns[row] + 1] - starts
        at = ranges(starts, lengths)
        return sum_by(flipped.columns[at], flipped.values[at] * np.repeat(self.values[row], lengths), self.shape[0])
