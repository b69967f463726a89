"""`run.json`: what made a folder's results, so that another run does not silently replace them."""

import hashlib
import json
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from evofuzzy import __version__
from evofuzzy.errors import InputError
from evofuzzy.experiment import store
from evofuzzy.experiment.plan import spelled_out
from evofuzzy.files import write_text

FIT, FORECAST, _EXPERIMENT = "model.json", "forecaster.json", "plan.json"
_PRODUCTS = {
    FIT: (
        *("run.json", "rules.txt", "front.csv", "front.png", "report.html", "rules.csv"),
        *("sets.png", "predictions.png", "held-out.png"),
    ),
    FORECAST: (
        *("run.json", "rules.txt", "comparison.csv", "sweep.csv", "test.csv"),
        *("sweep.png", "forecast.png", "report.html"),
    ),
    _EXPERIMENT: (*store.PRODUCTS, "cells"),
}
"""By the file that a kind of run is known by: what else it writes."""


def record(**facts: Any) -> str:
    return json.dumps({**facts, "version": __version__}, default=spelled_out)


def holds_a_run(folder: Path) -> bool:
    return any((folder / name).exists() for name in _PRODUCTS)


def require_free(folder: Path, model: str, run: str | None) -> None:
    """Refuse a folder that holds what this run would not make again. None stands for a run that
    cannot be repeated."""
    if not (holds_a_run(folder) or any((folder / name).exists() for name in _PRODUCTS[model])):
        return
    earlier: dict[str, Any] = {}
    with suppress(OSError, ValueError, TypeError):
        earlier = dict(json.loads((folder / "run.json").read_bytes()))
    written = earlier.pop("model_hash", None)
    if run is None or earlier != json.loads(run):
        cause = f"{folder} holds a different run"
    elif (folder / model).exists() and _hash(folder / model) != written:
        cause = f"{folder / model} {'was' if written else 'may have been'} edited after its run"
    else:
        return
    raise InputError(f"{cause}: choose another --out, or add --overwrite")


def supersede(folder: Path, model: str, run: str) -> None:
    """Once `model` is saved: remove what earlier runs wrote beside it, and record this run."""
    was_recorded = (folder / "run.json").exists()
    for known_by, others in _PRODUCTS.items():
        if (folder / known_by).exists() and (was_recorded or known_by == _EXPERIMENT):
            for path in (folder / name for name in (known_by, *others) if name != model):
                shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    facts = json.loads(run) | {"model_hash": _hash(folder / model)}
    write_text(folder / "run.json", json.dumps(facts, indent=2) + "\n")


def remove_interrupted(folder: Path) -> None:
    """The fronts that Ctrl-C left beside an earlier model."""
    for model in list(folder.glob(f"interrupted-[0-9]*/{FIT}")):
        for name in FIT, *_PRODUCTS[FIT]:
            model.with_name(name).unlink(missing_ok=True)
        with suppress(OSError):  # the user keeps something else in it
            model.parent.rmdir()


def _hash(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
