"""An honest error for one fit: the same method, fitted again without a fifth of the rows."""

from dataclasses import dataclass

from evofuzzy.data.dataset import Dataset
from evofuzzy.data.splits import N_FOLDS, validation_folds
from evofuzzy.experiment.methods import BASELINES, Method
from evofuzzy.experiment.scores import Trial
from evofuzzy.experiment.trials import try_method
from evofuzzy.fuzzy.front import Front

LEAST_ROWS = 20


@dataclass(frozen=True)
class Holdout:
    test: Dataset
    front: Front
    trial: Trial
    linear: Trial


def hold_out(method: Method, seed: int, data: Dataset) -> Holdout | None:
    """None if there are too few different rows."""
    if len(data.X.head(100_000).drop_duplicates()) < LEAST_ROWS:
        return None
    train, test = map(data.take, validation_folds(data.X, data.y, N_FOLDS)[0])
    trial, front = try_method(method, seed, train, test, is_warm=True)
    assert front is not None
    linear, _ = try_method(BASELINES["linear"].for_data(data, "linear"), seed, train, test)
    return Holdout(test, front, trial, linear)
