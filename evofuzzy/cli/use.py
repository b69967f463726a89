"""Commands that use a saved model."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from evofuzzy.cli.console import announcing_compilation
from evofuzzy.cli.options import Data, Index, MaxComplexity, Model
from evofuzzy.errors import InputError

if TYPE_CHECKING:
    from evofuzzy.fuzzy.front import Front


def predict(
    model: Model, data: Data, index: Index = None, max_complexity: MaxComplexity = None
) -> None:
    """Print a prediction for each row, as CSV."""
    import pandas as pd

    from evofuzzy.data.load import load_table
    from evofuzzy.formats.spreadsheet import to_csv

    system, table = _load(model, index, max_complexity).selected, load_table(data)
    with announcing_compilation(), table.blamed():
        predictions = system.predict(table.frame)
    sys.stdout.write(to_csv(pd.DataFrame({"prediction": predictions})))


def show(model: Model, index: Index = None, max_complexity: MaxComplexity = None) -> None:
    """Print the front, and the selected model's rules."""
    front = _load(model, index, max_complexity)
    print(f"{front!r}\n\nModel {front.selected_index}\n{front.selected}")


def explain(
    model: Model,
    data: Data,
    row: Annotated[int, Option(metavar="N", help="The row of data, counted from 0.")] = 0,
    index: Index = None,
    max_complexity: MaxComplexity = None,
) -> None:
    """Print the rules that one row fires, and their shares of its prediction."""
    from evofuzzy.data.load import load_table

    system, table = _load(model, index, max_complexity).selected, load_table(data)
    if not 0 <= row < len(table.frame):
        raise InputError(f"{data} has no row {row}: it has 0 to {len(table.frame) - 1}")
    with announcing_compilation(), table.blamed():
        print(system.explain(table.frame.iloc[[row]]))


def _load(path: Path, index: int | None, max_complexity: int | None) -> "Front":
    from evofuzzy.formats.model_file import load

    front = load(path / "model.json" if path.is_dir() else path)
    if index is None and max_complexity is None:
        return front
    return front.select(index, max_complexity=max_complexity)
