"""`evofuzzy refit`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from evofuzzy.cli.console import announcing_compilation, print_table, say
from evofuzzy.cli.options import (
    Data,
    Index,
    MaxComplexity,
    Model,
    Out,
    Overwrite,
    Weight,
    reads_tables,
    run_folder,
)
from evofuzzy.cli.use import chosen_front, labelled_rows
from evofuzzy.errors import InputError

if TYPE_CHECKING:
    from evofuzzy.data.dataset import Dataset
    from evofuzzy.fuzzy.system import RuleSystem


@reads_tables
def refit(
    model: Model,
    data: Data,
    drop: Annotated[
        list[int] | None,
        Option(
            metavar="N", help="Leave out this rule, as `show MODEL DATA` numbers it. Repeatable."
        ),
    ] = None,
    change: Annotated[
        list[str] | None,
        Option(metavar="'N: IF ...'", help="Give a rule another premise. Repeatable."),
    ] = None,
    weight: Weight = None,
    index: Index = None,
    max_complexity: MaxComplexity = None,
    out: Out = None,
    overwrite: Overwrite = False,
    **reading: Any,
) -> None:
    """Drop or change rules of an additive model, and fit all its effects again to these rows."""
    from evofuzzy.additive.edits import edited
    from evofuzzy.additive.refit import refit as refitted
    from evofuzzy.cli.wild import with_kept_rows
    from evofuzzy.experiment.lock import locked
    from evofuzzy.experiment.plan import digest
    from evofuzzy.formats.model_file import to_json
    from evofuzzy.report import fit as report
    from evofuzzy.report.accuracy import accuracy_tables
    from evofuzzy.report.records import FIT, record, require_free

    system, changes = chosen_front(model, index, max_complexity).selected, _changes(change or ())
    system.output.refittable()  # or say why not, before reading any rows
    if out and out.suffix.lower() == ".json":
        raise InputError(f"--out names a folder, which will hold {FIT}, and not a file: {out}")
    dataset = _dataset(edited(system, drop or (), changes)[0], data, weight, reading)
    system = system.with_spelling(replace(system.spelling, weight=_weight_column(dataset)))
    edit = partial(refitted, system, dataset.X, dataset.y, drop=drop or (), change=changes)
    with announcing_compilation():
        front, dataset = with_kept_rows(partial(edit, sample_weight=dataset.weight), dataset)
        folder = out or run_folder(dataset.name, "refit")
        run = record(refitted=digest(to_json(front)))
        with locked(folder):
            if not overwrite:
                require_free(folder, FIT, run)
            report.write_model(folder, front, run)
            report.write_report(folder, front, dataset, None)
        for verb, numbers in ("Dropped", drop or ()), ("Changed", changes):
            for number in numbers:
                say(f"{verb} rule {number}: {system.rule_texts()[number]}")
        print(*front.selected.lines(), "", sep="\n")
        for table in accuracy_tables(front, dataset, None):
            print_table(table)
    say(f"Saved in {folder}. It has no intervals, as no rows were held out.")


def _changes(texts: Sequence[str]) -> dict[int, str]:
    changes: dict[int, str] = {}
    for text in texts:
        number, colon, premise = map(str.strip, text.partition(":"))
        if not (colon and number.isdecimal()):
            raise InputError(
                f"--change takes a rule's number and a premise, as in '3: IF ...', not {text!r}"
            )
        if int(number) in changes:
            raise InputError(f"--change names rule {number} twice")
        changes[int(number)] = premise
    return changes


def _dataset(
    system: "RuleSystem", data: str, weight: str | None, reading: dict[str, Any]
) -> "Dataset":
    from evofuzzy.data.dataset import Dataset

    _, X, y, weights = labelled_rows(system, data, weight, reading)
    inputs = X[[name for name in system.base.position if name in X]]
    return Dataset(Path(data.rpartition(":")[2]).stem, inputs, y.iloc[:, 0], weight=weights)


def _weight_column(dataset: "Dataset") -> str | None:
    """The weights of Weka's rows apply by themselves, and need no remembering."""
    from evofuzzy.data.table import ROW_WEIGHT

    name = None if dataset.weight is None else str(dataset.weight.name)
    return None if name == ROW_WEIGHT else name
