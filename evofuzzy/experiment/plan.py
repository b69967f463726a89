"""An experiment as cells: one method on one fold of one set, with one seed."""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import Any

from evofuzzy import __version__
from evofuzzy.data.dataset import Dataset
from evofuzzy.data.load import load_dataset
from evofuzzy.errors import InputError
from evofuzzy.experiment.code import digest_of_named, library_digests, our_digest
from evofuzzy.experiment.config import Config, DataEntry
from evofuzzy.experiment.methods import Method
from evofuzzy.formats.model_file import to_json
from evofuzzy.fuzzy.front import Front
from evofuzzy.fuzzy.system import RuleSystem

_LIBRARIES = ("deap", "moocore", "numba", "numpy", "pandas", "pymoo", "scikit-learn", "scipy")


@dataclass(frozen=True, slots=True)
class Cell:
    dataset: str
    method: str
    fold: int
    seed: int
    key: str
    """A hash of everything that the result depends on."""
    measure: str = "half_mse"

    @property
    def random_state(self) -> int:
        """From the cell's identity alone, so that order, jobs and back end cannot matter."""
        return int(digest(self.dataset, self.fold, self.seed)[:7], 16)


@dataclass(frozen=True)
class Task:
    """A cell with all that a worker needs, so that workers share no disk."""

    cell: Cell
    method: Method
    train: Dataset
    test: Dataset
    data_hash: str
    our_code: str
    """What `our_code` gave where it was planned."""


def digest(*parts: Any) -> str:
    return hashlib.sha256(
        json.dumps(parts, sort_keys=True, default=spelled_out).encode()
    ).hexdigest()[:24]


def spelled_out(value: Any) -> str:
    """A setting that JSON cannot hold, as text that changes whenever the setting does."""
    if isinstance(value, RuleSystem):
        return f"{value!r} {digest(to_json(Front((value,))))}"
    if isinstance(value, str):
        return repr(value)
    return re.sub(r" at 0x[0-9a-fA-F]+", "", repr(value))  # an address differs in each process


def method_identity(method: Method) -> list[Any]:
    """Threads change a result only by doing more within a time limit."""
    settings = method.parameters
    without_effect = ("verbose",) if settings.get("max_time") else ("verbose", "n_jobs")
    settings = {k: v for k, v in settings.items() if k not in without_effect}
    return [method.estimator, settings, __version__]


def our_code(method: Method) -> str:
    """A hash of the files of ours that fit and score this method."""
    return our_digest(("evofuzzy.experiment.trials", *method.modules))


@cache
def library_versions() -> dict[str, str]:
    return {name: version(name) for name in _LIBRARIES}


def load_sets(config: Config) -> list[tuple[Dataset, DataEntry]]:
    sets = [
        (load_dataset(each.source, target=each.target, **each.reading), each)
        for each in config.sources()
    ]
    names = [source.name or data.name for data, source in sets]
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"two sets are called {name!r}: give each a name in a --config file")
    return sets


def plan_tasks(config: Config, sets: list[tuple[Dataset, DataEntry]]) -> Iterator[Task]:
    mixed = len({data.is_classification for data, _ in sets}) > 1
    for data, source in sets:
        name, measure = source.name or data.name, data.measure
        chosen = config.chosen_methods(source.settings, classes=data.is_classification)
        methods = {label: each.for_data(data, label, mixed=mixed) for label, each in chosen.items()}
        folds = [
            (*fold, digest(*(part.fingerprint() for part in fold)))
            for fold in data.folds(source.split)
        ]
        for label, method in methods.items():
            ours = our_code(method)
            theirs = method.code.digest, library_digests(method.modules), library_versions()
            identity = digest(
                method_identity(method), ours, theirs, digest_of_named(method.settings.values())
            )
            for fold, (train, test, data_hash) in enumerate(folds, 1):
                for seed in range(config.seeds):
                    key = digest(name, label, fold, seed, data_hash, identity)
                    cell = Cell(name, label, fold, seed, key, measure)
                    yield Task(cell, method, train, test, data_hash, ours)
