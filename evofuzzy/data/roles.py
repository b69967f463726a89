"""Which of a table's columns can be learnt from."""

import re

import numpy as np
import pandas as pd

from evofuzzy.data.table import Table, mistake
from evofuzzy.levels import MAX_LEVELS

FEW_LEVELS = 20

_IDENTIFIER = re.compile(r"(?i:(.*[ _.])?id|index|row|no\.?|#|unnamed:? ?0)|.*[a-z]I[dD]")
_DATE_OR_TIME = re.compile(
    r"\d{1,4}([-/.]\d{1,2}[-/.]|[- ][A-Z][a-z]{2}[- ])\d{1,4}([ T].*)?|\d{1,2}:\d\d(:\d\d)?.{0,9}"
)


def why_useless(cells: pd.Series) -> str | None:
    if cells.dtype.kind in "fiu" and not _IDENTIFIER.fullmatch(str(cells.name)):
        return "it is empty" if pd.isna(cells.iloc[0]) and cells.isna().all() else None
    present = cells.dropna()
    if present.empty:
        return "it is empty"
    if holds_times(cells):
        return "it holds dates or times"
    count = present.nunique()
    if _IDENTIFIER.fullmatch(str(cells.name)) and count == len(present) > 1:
        return "it is an identifier"
    if isinstance(cells.dtype, pd.CategoricalDtype) and count > min(
        max(FEW_LEVELS, len(present) / 2), MAX_LEVELS
    ):
        return f"it holds free text or identifiers ({count:,} different values)"
    return None


def holds_times(cells: pd.Series) -> bool:
    first = cells.dropna().head(50)
    return cells.dtype.kind in "mM" or (
        len(first) > 0 and all(_DATE_OR_TIME.fullmatch(str(cell)) for cell in first)
    )


def require_one_type(table: Table, name: str) -> None:
    """Refuse a column of numbers that has text or infinity in it."""
    cells = table.frame[name]
    if cells.dtype == object:
        wrong = cells[cells.map(lambda cell: not isinstance(cell, float))]
    else:
        wrong = (
            cells.iloc[np.flatnonzero(np.isinf(cells))] if cells.dtype.kind == "f" else cells[:0]
        )
    if len(wrong):
        cause = f"{str(wrong.iloc[0])[:40]!r} in column {name!r} is not a finite number"
        raise mistake(
            table.source, wrong.index[0], f"{cause}: mend it, or use --missing, --nominal or --drop"
        )
