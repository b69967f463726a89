"""Tables of results: their columns, and CSV that a spreadsheet opens without running anything."""

import re
from typing import TYPE_CHECKING, Any

import pandas as pd

from evofuzzy.levels import level_name

if TYPE_CHECKING:
    from evofuzzy.fuzzy.system import RuleSystem

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_HARMLESS = re.compile(r"[+-]?\d*\.?\d+|[+-]")
"""A number, or a sign alone, which is a common name for a class."""


def result_columns(system: "RuleSystem") -> list[str]:
    """Those of the predictions, and then those of any probabilities."""
    names, labels = system.output.names, system.output.labels
    predictions = [f"prediction_{name}" for name in names] if len(names) > 1 else ["prediction"]
    return [*predictions, *(f"probability_{level_name(label)}" for label in labels)]


def to_csv(frame: pd.DataFrame) -> str:
    safe = frame.rename(columns=_as_text)
    for column in safe.select_dtypes(exclude=["number", "bool"]):
        safe[column] = safe[column].map({cell: _as_text(cell) for cell in safe[column].unique()})
    return str(safe.to_csv(index=False, lineterminator="\n"))


def _as_text(cell: Any) -> Any:
    risky = isinstance(cell, str) and _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell)
    return f"'{cell}" if risky else cell
