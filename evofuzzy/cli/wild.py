"""Telling the user of rows that a fit left out."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from evofuzzy.cli.console import say
from evofuzzy.data.dataset import Dataset
from evofuzzy.errors import WildTargetWarning

Result = TypeVar("Result")


def with_kept_rows(fit: Callable[[], Result], dataset: Dataset) -> tuple[Result, Dataset]:
    """Run a fit on a data set. Its figures and its page are then to go by the rows that it kept."""
    kept, show_others = dataset, warnings.showwarning

    def show(warning: Any, *place: Any) -> None:
        nonlocal kept
        if not isinstance(warning, WildTargetWarning):
            return show_others(warning, *place)
        rows = np.delete(np.arange(len(dataset)), warning.rows)
        note = f"{warning}. Every error, held out or not, is that of the other rows"
        kept = replace(dataset.take(rows), notes=(*dataset.notes, note))
        return say(note)

    with warnings.catch_warnings(action="always", category=WildTargetWarning):
        warnings.showwarning = show  # type: ignore[assignment]
        return fit(), kept
