"""Adagrad for tables of vectors, of which a step touches few rows."""

import torch
from torch import Tensor

_STARTING_SQUARES = 30.0  # For a loss that is summed over labels.


class RowAdagrad:
    """Adagrad with one accumulator for each row, which starts well above zero.

    Adam would move a word seen once as far as a word seen a thousand times. Here a row's first
    steps are in proportion to its gradient, so a rare word stays near its pretrained meaning.
    """

    def __init__(self, table: Tensor, rate: float) -> None:
        self._table, self._rate = table, rate
        self._squares = torch.full((len(table),), _STARTING_SQUARES)

    @torch.no_grad()
    def step(self, rate_factor: float) -> None:
        """Applies the table's sparse gradient, and clears it."""
        if self._table.grad is None:
            return
        gradient = self._table.grad.coalesce()
        rows, values = gradient.indices()[0], gradient.values()
        self._squares[rows] += values.square().sum(1)
        steps = -self._rate * rate_factor * self._squares[rows].rsqrt()
        self._table.index_add_(0, rows, values * steps[:, None])
        self._table.grad = None
