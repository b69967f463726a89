"""The folder that one fit writes."""

from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from evofuzzy import plot
from evofuzzy.data.dataset import Dataset
from evofuzzy.experiment.holdout import Holdout
from evofuzzy.experiment.methods import Method
from evofuzzy.experiment.plan import digest, method_identity
from evofuzzy.files import write_text
from evofuzzy.formats.model_file import save
from evofuzzy.formats.spreadsheet import to_csv
from evofuzzy.fuzzy.doubts import measuring
from evofuzzy.fuzzy.front import Front
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.plot.models import all_sets
from evofuzzy.plot.style import panels, save_figure
from evofuzzy.report.accuracy import accuracy_tables
from evofuzzy.report.explorer import explorable
from evofuzzy.report.page import Picture, Section, write_page
from evofuzzy.report.reading import reading_tables
from evofuzzy.report.records import FIT, holds_a_run, record, supersede

MOST_ROWS = 100_000


def describe_run(method: Method, seed: int, data: Dataset, reading: dict[str, Any]) -> str:
    estimator, settings, _ = method_identity(method)
    return record(
        estimator=estimator,
        settings=settings,
        seed=seed,
        reading=reading,
        data_hash=digest(data.fingerprint()),
    )


def write_model(folder: Path, front: Front, run: str) -> None:
    save(front, folder / FIT)
    supersede(folder, FIT, run)
    write_text(folder / "front.csv", to_csv(front.to_frame()))
    write_text(folder / "rules.txt", f"{front.selected}\n")
    figure, (ax,) = panels()
    plot.front(front, ax=ax)
    save_figure(figure, folder / "front.png")


def keep_interrupted(folder: Path, front: Front | None, run: str) -> str:
    """Save a front that Ctrl-C cut short, but never over a finished one. Returns what to say."""
    if front is None:
        return "Interrupted before any model was found."
    if holds_a_run(folder):
        folder = next(p for n in count(1) if not (p := folder / f"interrupted-{n}").exists())
    write_model(folder, front, run)
    return f"Interrupted. The {len(front)} models found so far are in {folder}."


def write_page_of(folder: Path, front: Front, data: Dataset, holdout: Holdout | None) -> None:
    system, some = front.selected, data.take(np.arange(0, len(data), 1 + len(data) // MOST_ROWS))
    save_figure(all_sets(system), folder / "sets.png")
    figure, (ax,) = panels(size=(4.8, 4.2))
    _draw_fit(system, some, ax)
    save_figure(figure, folder / "predictions.png")
    pictures = [Picture(folder / "predictions.png", "The selected model on its training rows.")]
    if holdout:
        figure, (left, right) = panels(1, 2, (4.8, 4.0))
        plot.front(holdout.front, holdout.test.X, holdout.test.y, ax=left)
        _draw_fit(holdout.front.selected, holdout.test, right)
        save_figure(figure, folder / "held-out.png")
        caption = "A second fit, tested on the rows that it did not see."
        pictures.append(Picture(folder / "held-out.png", caption))
    rules, measures = reading_tables(system, some.X, some.y)
    write_text(folder / "rules.csv", to_csv(rules.numbers))
    sections = [
        Section("Front", ["Click a model to read it."], fronts=[explorable(data.name, front)]),
        Section("Accuracy", data.notes, accuracy_tables(front, data, holdout), pictures),
        Section(
            "The selected model", tables=[measures, replace(rules, numbers=rules.numbers.head(500))]
        ),
    ]
    write_page(folder / "report.html", f"Rules for {data.y.name} in {data.name}", sections)


@measuring()
def _draw_fit(system: RuleSystem, data: Dataset, ax: Axes) -> None:
    if not data.is_classification:
        plot.predictions(system, data.X, data.y, ax=ax)
    elif len(system.inputs) > 1:
        plot.regions(system, X=data.X, y=data.y, ax=ax)
    elif system.rules:
        plot.firing(system, 0, ax=ax)
