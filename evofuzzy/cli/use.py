"""Commands that use a saved model."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from evofuzzy.cli.console import announcing_compilation, print_table, say
from evofuzzy.cli.forecast import is_forecast, show_forecaster
from evofuzzy.cli.options import (
    Data,
    Index,
    MaxComplexity,
    Model,
    Overwrite,
    Weight,
    reads_tables,
)
from evofuzzy.errors import InputError

if TYPE_CHECKING:
    from evofuzzy.data.table import Table
    from evofuzzy.fuzzy.front import Front
    from evofuzzy.fuzzy.system import RuleSystem


@reads_tables
def predict(
    model: Model,
    data: Data,
    interval: Annotated[
        float | None,
        Option(metavar="SHARE", help="Add bounds that hold this share of targets, such as 0.9."),
    ] = None,
    keep: Annotated[
        list[str] | None,
        Option(metavar="COL", help="Copy a column, such as an id, to the output. Repeatable."),
    ] = None,
    index: Index = None,
    max_complexity: MaxComplexity = None,
    **reading: Any,
) -> None:
    """Print CSV with a line for each row: its prediction, any probabilities, and any doubt."""
    import pandas as pd

    from evofuzzy.data.load import load_table
    from evofuzzy.formats.spreadsheet import result_columns, to_csv
    from evofuzzy.fuzzy.doubts import by_row, require_usable

    system = chosen_front(model, index, max_complexity).selected
    read = load_table(data, **_reading_for(system, reading), keep=keep or ())
    kept = {name: read.as_written(name) for name in keep or ()}
    table, names = _named_for(system, read), system.output.names
    with announcing_compilation(), table.blamed():
        rows = system.encode(table.frame)
        require_usable(doubts := system.doubts_in(table.frame, rows))
        predictions = system.predict_encoded(rows)
    columns = result_columns(system)
    results = pd.DataFrame(predictions, table.frame.index, columns[: len(names)])
    if interval is not None:
        with announcing_compilation():
            results[["lower", "upper"]] = system.predict_interval_encoded(rows, interval)
    if system.output.labels:
        chances = pd.DataFrame(system.predict_proba_encoded(rows), results.index, columns[1:])
        results = pd.concat([results, chances], axis=1)
    results["doubt"] = by_row(doubts, len(rows))
    for name in kept.keys() & set(results):
        raise InputError(f"--keep {name} would clash with the output's own column: rename it")
    if table.skipped:  # as objects, classes that are whole numbers stay so beside empty cells
        results = results.astype(object).reindex(table.lines)
    sys.stdout.write(to_csv(pd.DataFrame({**kept, **results}, results.index)))
    if doubts:
        count = results["doubt"].fillna("").ne("").sum()
        say(f"{count:,} of {len(rows):,} rows are in doubt. {'; '.join(map(str, doubts))}")


@reads_tables
def score(
    model: Model,
    data: Data,
    weight: Weight = None,
    index: Index = None,
    max_complexity: MaxComplexity = None,
    **reading: Any,
) -> None:
    """Print CSV of the errors on labelled rows, beside those of the best constant prediction."""
    from evofuzzy.formats.spreadsheet import to_csv

    system = chosen_front(model, index, max_complexity).selected
    table, X, y, weights = labelled_rows(system, data, weight, reading)
    with announcing_compilation(), table.blamed():
        assessment = system.assess(X, y, weights)
    sys.stdout.write(to_csv(assessment.to_frame()))
    if new := assessment.classes[len(system.output.labels) :]:
        say(f"the model knows no class {', '.join(map(repr, new[:5]))}: those rows count as wrong")


@reads_tables
def show(
    model: Model,
    data: Annotated[
        str | None, Argument(metavar="[DATA]", help="Rows to measure the rules on.")
    ] = None,
    weight: Weight = None,
    index: Index = None,
    max_complexity: MaxComplexity = None,
    **reading: Any,
) -> None:
    """Print the front and the selected model; or, given rows, its rules and inputs on those.

    Of a forecast's folder, it prints the rules and their errors.
    """
    if is_forecast(model) and (data, index, max_complexity) == (None, None, None):
        show_forecaster(model)
        return
    front = chosen_front(model, index, max_complexity)
    if data is None:
        print(f"{front!r}\n\nModel {front.selected_index}\n{front.selected}")
        if not front.training:
            say("It has no stored errors: it was edited, or saved without them. See `score`.")
        return
    from evofuzzy.report.rule_tables import importance_table, reading_tables

    system = front.selected
    table, X, y, weights = labelled_rows(system, data, weight, reading)
    with announcing_compilation(), table.blamed():
        tables = *reading_tables(system, X, y, weights), importance_table(system, X, weights)
    for each in tables:
        print_table(each)


@reads_tables
def explain(
    model: Model,
    data: Data,
    row: Annotated[int, Option(metavar="N", help="The row of data, counted from 0.")] = 0,
    index: Index = None,
    max_complexity: MaxComplexity = None,
    **reading: Any,
) -> None:
    """Print the rules that one row fires, and their parts in its prediction."""
    system = chosen_front(model, index, max_complexity).selected
    table = _table_for(system, data, reading)
    if not 0 <= row < len(table.frame):
        raise InputError(f"{data} has no row {row}: it has 0 to {len(table.frame) - 1}")
    with announcing_compilation(), table.blamed():
        print(system.explain(table.frame.iloc[[row]]))


def export(
    model: Model,
    out: Annotated[
        Path, Argument(metavar="OUT", help="A .sql, .xlsx, .c, .py, .fis or .fll file.")
    ],
    index: Index = None,
    max_complexity: MaxComplexity = None,
    overwrite: Overwrite = False,
) -> None:
    """Write the selected model as SQL, a workbook, C or Python, or for MATLAB or fuzzylite."""
    from evofuzzy.files import write_bytes
    from evofuzzy.formats.exports import exported

    content = exported(chosen_front(model, index, max_complexity), out)
    if out.exists() and not overwrite and out.read_bytes() != content:
        raise InputError(f"{out} holds something else: choose another name, or add --overwrite")
    write_bytes(out, content)


def chosen_front(path: Path, index: int | None, max_complexity: int | None) -> "Front":
    from evofuzzy.formats.model_file import load

    if is_forecast(path):
        raise InputError(
            f"{path} holds a forecaster: use evofuzzy forecast READINGS --model {path}"
        )
    front = load(path / "model.json" if path.is_dir() else path)
    if index is None and max_complexity is None:
        return front
    return front.select(index, max_complexity=max_complexity)


def labelled_rows(
    system: "RuleSystem", data: str, weight: str | None, reading: dict[str, Any]
) -> tuple["Table", Any, Any, Any]:
    """The table, its rows that have a target, those targets and any weights. It tells of doubts."""
    from evofuzzy.data.table import Reading, naming
    from evofuzzy.fuzzy.doubts import require_usable
    from evofuzzy.levels import matching

    table, names = _table_for(system, data, reading), system.output.names
    with table.blamed():
        X, y = table.labelled(names)
        if X.empty:
            raise InputError(f"the target {names[0]!r} is empty in every row")
        require_usable(doubts := system.doubts_in(X, system.encode(X)))
    for name in names:
        if system.spelling.unit_of(name) == "%" and not table.spelling.unit_of(name):
            say(f"the target {name!r} was in % in training: without the sign, 48% must be 0.48")
    usual, dropped = system.spelling.weight, reading.get("drop", ())
    if weight is None and usual and not matching(dropped, [usual]):
        weight = next(iter(matching(table.frame, [usual])), None)
        if weight is None:
            say(f"it has no column {usual!r}, which weighted the training rows: all count alike")
    weights = table.weights(Reading(weight=weight or None, drop=dropped), names)
    if len(unlabelled := table.frame.index.difference(X.index)):
        say(f"left out {naming(unlabelled, X.index.name or 'row')}: no target")
    if weights is not None:
        say(f"rows are weighted by {weights.name!r}")
    if doubts:
        say(f"Some rows are in doubt. {'; '.join(map(str, doubts))}")
    return table, X, y, weights


def _table_for(system: "RuleSystem", data: str, reading: dict[str, Any]) -> "Table":
    from evofuzzy.data.load import load_table

    return _named_for(system, load_table(data, **_reading_for(system, reading)))


def _reading_for(system: "RuleSystem", reading: dict[str, Any]) -> dict[str, Any]:
    """A level such as 007 must stay as it is written, and so the model says what is nominal."""
    return reading | {
        "nominal": [each.name for each in system.inputs if each.kind == "nominal"],
        "expected": [*system.base.position, *system.output.names],
        "fallback": system.spelling,
    }


def _named_for(system: "RuleSystem", table: "Table") -> "Table":
    for note in table.notes:
        say(note)
    return table.named_for(list(system.base.position), system.output.names)
