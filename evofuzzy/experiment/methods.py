"""The methods that `--method` and `--methods` name."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from typing import Any, Self

from sklearn.base import BaseEstimator, is_classifier

from evofuzzy.data.dataset import Dataset
from evofuzzy.data.table import decode
from evofuzzy.errors import InputError
from evofuzzy.formats.model_file import load


@dataclass(frozen=True)
class Method:
    """An estimator class by its dotted path, and the settings that differ from its defaults."""

    estimator: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    classifier: str | None = None
    """The class that takes its place where the target holds classes."""

    @property
    def classifies(self) -> bool:
        return bool(is_classifier(self.build()))

    def for_data(self, data: Dataset, name: str) -> "Method":
        if data.is_classification and self.classifier:
            return Method(self.classifier, self.settings)
        if self.classifies and not data.is_classification:
            raise InputError(f"{data.name}: {name} needs classes, as with --nominal {data.y.name}")
        if data.is_classification and not self.classifies:
            raise InputError(
                f"{data.name}: {data.y.name!r} holds classes, and {name} needs numbers; "
                f"if it holds two of them, add --numeric {data.y.name}"
            )
        return self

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
        return replace(
            self, settings={**self.settings, **{k: _resolved(k, v) for k, v in settings.items()}}
        )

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
    "additive": Method("evofuzzy.AdditiveRegressor"),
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
    "falcon": Method("evofuzzy.FalconRegressor"),
    "falcon-online": Method("evofuzzy.OnlineFalconRegressor"),
    "weighted-rules": Method("evofuzzy.WeightedRuleClassifier"),
}
BASELINES = {
    "linear": Method(
        "sklearn.linear_model.LinearRegression",
        classifier="sklearn.linear_model.LogisticRegression",
    ),
    "tree": Method(
        "evofuzzy.experiment.baselines.TreeFront",
        classifier="evofuzzy.experiment.baselines.TreeFront",
    ),
    "forest": Method(
        "sklearn.ensemble.RandomForestRegressor",
        classifier="sklearn.ensemble.RandomForestClassifier",
    ),
    "boosting": Method(
        "sklearn.ensemble.HistGradientBoostingRegressor",
        classifier="sklearn.ensemble.HistGradientBoostingClassifier",
    ),
    "cubist": Method("cubist.Cubist", {"n_rules": 10}),
}
METHODS = LEARNERS | BASELINES
DEFAULT_METHODS = ("additive", "memetic", "ha-paes", "linear", "tree", "boosting")
DEFAULT_CLASSIFIERS = ("weighted-rules", "linear", "tree", "boosting")
"""What an experiment compares. The first of each is what `fit` uses."""


def find(name: str, among: Mapping[str, Method] = METHODS) -> Method:
    if name not in among:
        raise InputError(f"there is no method {name!r} here; there are: {', '.join(among)}")
    return among[name]


def _resolved(key: str, value: Any) -> Any:
    """Text can only name an estimator or a model: by its method, or by its file."""
    if key == "seed_models" and isinstance(value, str | list):
        names = value.split(",") if isinstance(value, str) else value
        return [_model(str(name).strip()) for name in names]
    if key in ("init", "rules") and isinstance(value, str) and value.endswith((".json", ".fis")):
        return _model(value)
    if key == "rules" and isinstance(value, str) and value.endswith(".txt"):
        return decode(Path(value).read_bytes(), value)
    return value


def _model(name: str) -> Any:
    return load(name).selected if name.endswith((".json", ".fis")) else find(name, LEARNERS).build()
