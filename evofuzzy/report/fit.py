"""The folder that one fit writes."""

from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from evofuzzy.data.dataset import Dataset
from evofuzzy.experiment.holdout import Holdout
from evofuzzy.experiment.methods import Method
from evofuzzy.experiment.plan import digest, method_identity
from evofuzzy.files import write_text
from evofuzzy.formats.model_file import save
from evofuzzy.formats.spreadsheet import to_csv
from evofuzzy.fuzzy.front import Front
from evofuzzy.fuzzy.readability import rule_table, stride_for
from evofuzzy.report.fit_page import write_fit_page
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


def keep_interrupted(folder: Path, front: Front | None, run: str) -> str:
    """Save a front that Ctrl-C cut short, but never over a finished one. Returns what to say."""
    if front is None:
        return "Interrupted before any model was found."
    if holds_a_run(folder):
        folder = next(p for n in count(1) if not (p := folder / f"interrupted-{n}").exists())
    write_model(folder, front, run)
    return f"Interrupted. The {len(front)} models found so far are in {folder}."


def sample_of(data: Dataset) -> Dataset:
    """Enough rows for the table of rules and the pictures."""
    return data.take(np.arange(0, len(data), 1 + len(data) // MOST_ROWS))


def write_report(folder: Path, front: Front, data: Dataset, holdout: Holdout | None) -> None:
    some = sample_of(data)
    few = some.take(np.arange(0, len(some), stride_for(front.selected, len(some))))
    rules = rule_table(front.selected, few.X, few.y, few.weight)
    write_text(folder / "rules.csv", to_csv(rules))
    write_fit_page(folder, front, data, holdout)
