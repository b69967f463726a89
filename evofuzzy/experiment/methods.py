"""The methods that `--method` and `--methods` name."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import Any, Self

from sklearn.base import BaseEstimator

from evofuzzy.errors import InputError


@dataclass(frozen=True)
class Method:
    """An estimator class by its dotted path, and the settings that differ from its defaults."""

    estimator: str
    settings: Mapping[str, Any] = field(default_factory=dict)

    @property
    def parameters(self) -> dict[str, Any]:
        """Every setting but the seed."""
        parameters: dict[str, Any] = self.build().get_params()
        return {key: value for key, value in parameters.items() if key != "random_state"}

    def with_settings(self, settings: Mapping[str, Any]) -> Self:
        for key in settings.keys() - (known := self.parameters):
            hint = (
                "seeds are set apart from it"
                if key == "random_state"
                else f"it has: {', '.join(known)}"
            )
            raise InputError(f"{self._class().__name__} has no setting {key!r}; {hint}")
        return replace(self, settings={**self.settings, **settings})

    def for_a_terminal(self) -> Self:
        """Show progress and use all cores, unless told otherwise. Neither changes the result."""
        wishes = {"verbose": True, "n_jobs": -1}
        granted = {key: value for key, value in wishes.items() if key in self.parameters}
        return replace(self, settings={**granted, **self.settings})

    def build(self, seed: int | None = None) -> Any:
        try:
            model = self._class()(**self.settings)
        except TypeError as error:
            raise InputError(f"{self.estimator}: {error}") from None
        return (
            model.set_params(random_state=seed) if "random_state" in model.get_params() else model
        )

    def _class(self) -> type:
        module, _, name = self.estimator.rpartition(".")
        try:
            found = getattr(import_module(module), name)
        except (ImportError, AttributeError, ValueError, TypeError) as error:
            raise InputError(
                f"cannot import {self.estimator} ({error}): is it installed?"
            ) from None
        if not (isinstance(found, type) and issubclass(found, BaseEstimator)):
            raise InputError(f"{self.estimator} is not a scikit-learn estimator")
        return found


LEARNERS = {
    "memetic": Method("evofuzzy.HedgeRegressor"),
    "ha-paes": Method("evofuzzy.HedgeRegressor", {"search": "paes"}),
    "ha-nsga2": Method("evofuzzy.HedgeRegressor", {"search": "nsga2"}),
    "ha-spea2": Method("evofuzzy.HedgeRegressor", {"search": "spea2"}),
    "mpaes-c": Method("evofuzzy.MPAESRegressor"),
    "mpaes-i": Method("evofuzzy.MPAESRegressor", {"objective": "interpretability"}),
    "wang-mendel": Method("evofuzzy.WangMendelRegressor"),
    "subtractive": Method("evofuzzy.SubtractiveRegressor"),
    "anfis": Method("evofuzzy.ANFISRegressor"),
    "two-stage": Method("evofuzzy.TwoStageRegressor"),
    "evolved-tsk": Method("evofuzzy.EvolvedTSKRegressor"),
}
BASELINES = {
    "linear": Method("sklearn.linear_model.LinearRegression"),
    "tree": Method("evofuzzy.experiment.baselines.TreeFront"),
    "forest": Method("sklearn.ensemble.RandomForestRegressor"),
    "boosting": Method("sklearn.ensemble.HistGradientBoostingRegressor"),
    "cubist": Method("cubist.Cubist", {"n_rules": 10}),
}
METHODS = LEARNERS | BASELINES


def find(name: str, among: Mapping[str, Method] = METHODS) -> Method:
    if name not in among:
        raise InputError(f"there is no method {name!r} here; there are: {', '.join(among)}")
    return among[name]
