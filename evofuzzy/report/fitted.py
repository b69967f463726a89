"""The folder that one fit writes."""

import json
import math
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd

from evofuzzy import plot
from evofuzzy.data.dataset import Dataset
from evofuzzy.errors import InputError
from evofuzzy.experiment.holdout import Holdout
from evofuzzy.experiment.methods import Method
from evofuzzy.experiment.plan import digest, method_identity
from evofuzzy.files import write_text
from evofuzzy.formats.model_file import save
from evofuzzy.formats.spreadsheet import to_csv
from evofuzzy.fuzzy.front import Front
from evofuzzy.plot.models import all_sets
from evofuzzy.plot.style import panels, save_figure
from evofuzzy.report.explorer import explorable
from evofuzzy.report.page import Picture, Section, write_page
from evofuzzy.report.tables import ResultTable

PRODUCTS = (
    *("model.json", "front.csv", "rules.txt", "run.json", "report.html"),
    *("front.png", "sets.png", "predictions.png", "held-out.png"),
)


def describe_run(method: Method, seed: int, data: Dataset) -> str:
    """The text of `run.json`. Two runs with the same text give the same model."""
    estimator, settings, version = method_identity(method)
    run: dict[str, Any] = {"estimator": estimator, "settings": settings, "seed": seed}
    run |= {"data_hash": digest(data.fingerprint()), "version": version}
    return json.dumps(run, indent=2, default=repr) + "\n"


def require_free(folder: Path, run: str, method: Method) -> None:
    """Refuse a folder that holds what this run would not make again."""
    record = folder / "run.json"
    repeats = record.is_file() and record.read_bytes() == run.encode()
    if repeats and method.parameters.get("max_time") is None:
        return
    if any((folder / name).exists() for name in PRODUCTS):
        raise InputError(
            f"{folder} holds a different run: choose another --out, or add --overwrite"
        )


def write_model(folder: Path, front: Front, run: str) -> None:
    save(front, folder / "model.json")
    write_text(folder / "run.json", run)
    for name in PRODUCTS[4:]:  # they show an earlier model
        (folder / name).unlink(missing_ok=True)
    write_text(folder / "front.csv", to_csv(front.to_frame()))
    write_text(folder / "rules.txt", f"{front.selected}\n")
    figure, (ax,) = panels()
    plot.front(front, ax=ax)
    save_figure(figure, folder / "front.png")


def keep_interrupted(folder: Path, front: Front | None, run: str) -> str:
    """Save a front that Ctrl-C cut short, but never over a finished one. Returns what to say."""
    if front is None:
        return "Interrupted before any model was found."
    if (folder / "model.json").exists():
        folder = next(p for n in count(1) if not (p := folder / f"interrupted-{n}").exists())
    write_model(folder, front, run)
    return f"Interrupted. The {len(front)} models found so far are in {folder}."


def write_page_of(folder: Path, front: Front, data: Dataset, holdout: Holdout | None) -> None:
    save_figure(all_sets(front.selected), folder / "sets.png")
    figure, (ax,) = panels(size=(4.4, 4.2))
    plot.predictions(front.selected, data.X, data.y, ax=ax).set_title("Training rows", fontsize=10)
    save_figure(figure, folder / "predictions.png")
    pictures = [Picture(folder / "predictions.png", "The selected model on its training rows.")]
    if holdout:
        figure, (left, right) = panels(1, 2, (4.8, 4.0))
        plot.front(holdout.front, holdout.test.X, holdout.test.y, ax=left)
        plot.predictions(holdout.front.selected, holdout.test.X, holdout.test.y, ax=right)
        save_figure(figure, folder / "held-out.png")
        pictures.append(
            Picture(
                folder / "held-out.png", "A second fit, tested on the rows that it did not see."
            )
        )
    sections = [
        Section("Front", ["Click a model to read it."], fronts=[explorable(data.name, front)]),
        Section("Accuracy", data.notes, [accuracy_table(front, holdout)], pictures),
    ]
    write_page(folder / "report.html", f"Rules for {data.y.name} in {data.name}", sections)


def accuracy_table(front: Front, holdout: Holdout | None) -> ResultTable:
    assert front.training is not None
    error = front.training.errors[front.selected_index]
    rows = [_accuracy("these rules", "training", error, front.training.constant_error)]
    caption = "No rows were held out."
    if holdout:
        caption = f"A held-out error is that of a second fit, without {len(holdout.test):,} rows."
        for name, trial in ("this method", holdout.trial), ("linear model", holdout.linear):
            rows.append(
                _accuracy(name, "held out", trial.selected.test_error, trial.constant_error)
            )
    return ResultTable("accuracy", "Errors", caption, pd.DataFrame(rows))


def _accuracy(model: str, rows: str, error: float, constant_error: float) -> dict[str, Any]:
    explained = 1 - error / constant_error if constant_error else math.nan
    return {
        "model": model,
        "rows": rows,
        "half_MSE": error,
        "RMSE": math.sqrt(2 * error),
        "R²": explained,
    }
