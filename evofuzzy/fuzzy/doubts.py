"""Cells of new rows that training says nothing about."""

import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import takewhile
from traceback import walk_stack
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evofuzzy.errors import DoubtWarning, InputError
from evofuzzy.fuzzy.arrays import Matrix
from evofuzzy.fuzzy.columns import UNSEEN
from evofuzzy.fuzzy.rulebase import RuleBase
from evofuzzy.fuzzy.variables import Nominal
from evofuzzy.levels import level_name

FILLED, UNSEEN_LEVEL, FAR = "missing and filled", "unseen level", "far outside the training range"

_is_measuring = ContextVar("is_measuring", default=False)


class Doubt(NamedTuple):
    column: str
    cause: str
    rows: NDArray[np.bool_]
    levels: pd.Series | None = None
    """The cells of those rows, if they are unseen levels."""

    def __str__(self) -> str:
        count, named = int(self.rows.sum()), ""
        if self.levels is not None:
            first = [repr(level_name(level)) for level in self.levels.unique()[:4]]
            named = f" ({', '.join(first[:3] + ['…'] * len(first[3:]))})"
        return f"{self.column}: {self.cause} in {count:,} row{'s' * (count > 1)}{named}"


def doubts_in(base: RuleBase, rows: Matrix, cells_of: Callable[[str], pd.Series]) -> list[Doubt]:
    """In the inputs that rules use. `cells_of` gives a column as it was before encoding."""
    found = []
    for position in base.used:
        variable, values = base.inputs[position], rows[:, position]
        low, high = variable.ordinary
        filled, strange = np.isnan(values), (values < low) | (values > high)
        if filled.any():
            found.append(Doubt(variable.name, FILLED, filled))
        if strange.any() and isinstance(variable, Nominal):
            unseen = cells_of(variable.name)[values == UNSEEN]
            found.append(Doubt(variable.name, UNSEEN_LEVEL, strange, unseen))
        elif strange.any():
            found.append(Doubt(variable.name, FAR, strange))
    return found


def require_usable(doubts: list[Doubt]) -> None:
    """One row with a gap, or the rows of one new level, are no sign of a wrong column."""
    filled = {each.column: each.rows for each in doubts if each.cause == FILLED}
    for each in doubts:
        if each.cause == FILLED and len(each.rows) > 1 and each.rows.all():
            why = "all are missing"
        elif (
            each.levels is not None
            and (each.rows | filled.get(each.column, False)).all()
            and each.levels.nunique() > 1
        ):
            why = f"training had none of its levels, such as {level_name(each.levels.iloc[0])!r}"
        else:
            continue
        raise InputError(f"column {each.column!r}, which the rules need, has no usable cell: {why}")


def by_row(doubts: list[Doubt], n_rows: int) -> NDArray[Any]:
    """Text for each row, which is empty if the row is ordinary."""
    texts = np.full(n_rows, "", object)
    for each in doubts:
        text: Any = f"{each.column}: {each.cause}"
        if each.levels is not None:
            text = np.array([f"{text} {level_name(level)!r}" for level in each.levels], object)
        before = texts[each.rows]
        texts[each.rows] = np.where(before == "", before, before + "; ") + text
    return texts


@contextmanager
def measuring() -> Iterator[None]:
    """Predictions made within serve a score or a simulation. They neither warn nor refuse."""
    token = _is_measuring.set(True)
    try:
        yield
    finally:
        _is_measuring.reset(token)


def is_measuring() -> bool:
    return _is_measuring.get()


def warn(doubts: list[Doubt]) -> None:
    """At the line of the user's own code."""
    modules = (str(frame.f_globals.get("__name__")) for frame, _ in walk_stack(sys._getframe()))
    own = list(takewhile(lambda module: module.startswith("evofuzzy."), modules))
    advice = "RuleSystem.doubts names the rows. This model will not warn again."
    warnings.warn(f"{'; '.join(map(str, doubts))}. {advice}", DoubtWarning, len(own) + 1)
