"""The methods that `--method` and `--methods` name."""

import traceback
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from typing import Any, Self

from sklearn.base import BaseEstimator, ClassifierMixin, clone, is_classifier

from evofuzzy.data.dataset import Dataset
from evofuzzy.data.table import decode
from evofuzzy.errors import InputError
from evofuzzy.experiment.code import UserCode
from evofuzzy.formats.model_file import load


@dataclass(frozen=True)
class Method:
    """An estimator or its class by dotted path, and the settings that differ from its own."""

    estimator: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    classifier: str | None = None
    """The class that takes its place where the target holds classes."""
    code: UserCode = field(default_factory=UserCode)

    @property
    def classifies(self) -> bool:
        """Whether it takes only classes."""
        return not self.classifier and bool(is_classifier(self.build()))

    def for_data(self, data: Dataset, name: str, *, mixed: bool = False) -> "Method":
        """The method for this data's kind of target, or an error that calls it `name`.

        In a `mixed` experiment, a setting may be meant for the other kind, and is left out.
        """
        if self.classifier:
            own = self.for_target(classes=data.is_classification)
            if mixed:
                known = Method(own.estimator).parameters
                return replace(own, settings={k: v for k, v in own.settings.items() if k in known})
            Method(own.estimator)._require_settings(self.settings)
            return own
        if self.classifies and not data.is_classification:
            raise InputError(f"{data.name}: {name} needs classes, as with --nominal {data.y.name}")
        if data.is_classification and not self.classifies:
            raise InputError(
                f"{data.name}: {data.y.name!r} holds classes, and {name} needs numbers; "
                f"if it holds two of them, add --numeric {data.y.name}"
            )
        return self

    def for_target(self, *, classes: bool) -> "Method":
        estimator = (classes and self.classifier) or self.estimator
        return replace(self, estimator=estimator, classifier=None)

    @property
    def parameters(self) -> dict[str, Any]:
        """Every setting but the seed."""
        parameters: dict[str, Any] = self.build().get_params()
        return {key: value for key, value in parameters.items() if key != "random_state"}

    @property
    def setting_names(self) -> list[str]:
        """For numbers or for classes."""
        if not self.classifier:
            return list(self.parameters)
        return list(Method(self.estimator).parameters | Method(self.classifier).parameters)

    @property
    def takes_knowledge(self) -> bool:
        return "vocabulary" in self.setting_names

    def with_settings(self, settings: Mapping[str, Any]) -> Self:
        self._require_settings(settings)
        return replace(
            self, settings={**self.settings, **{k: _resolved(k, v) for k, v in settings.items()}}
        )

    def for_a_terminal(self) -> Self:
        """Show progress and use all cores, unless told otherwise. Neither changes the result."""
        wishes = {"verbose": True, "n_jobs": -1}
        granted = {key: value for key, value in wishes.items() if key in self.parameters}
        return replace(self, settings={**granted, **self.settings})

    @property
    def modules(self) -> tuple[str, ...]:
        """Those of ours and of libraries in which its code begins."""
        model = self.build()
        values = self._built_settings(type(model)).values()
        given = [x for v in values for x in (v if isinstance(v, list) else [v])]
        models = [model, *(each for each in given if isinstance(each, BaseEstimator))]
        names = {type(model).__module__ for model in models} | self.code.imported
        if (named := self.estimator.rpartition(".")[0]) != "evofuzzy":
            names.add(named)
        return tuple(sorted(names - self.code.files.keys()))

    def build(self, seed: int | None = None) -> Any:
        with self.code.importable():
            found = self._found()
            try:
                if isinstance(found, type):
                    model = found(**self._built_settings(found))
                else:
                    model = clone(found).set_params(**self._built_settings(type(found)))
                # The steps of a pipeline have seeds of their own.
                seeds = [key for key in model.get_params() if key.split("__")[-1] == "random_state"]
            except (TypeError, ValueError, AttributeError, RuntimeError) as error:
                raise InputError(f"{self.estimator}: {error}") from None
            return model.set_params(**dict.fromkeys(seeds, seed))

    def _built_settings(self, owner: type) -> dict[str, Any]:
        """A method among the seed models learns the same kind of target as their owner."""
        if not isinstance(seeds := self.settings.get("seed_models"), list):
            return dict(self.settings)
        classes = issubclass(owner, ClassifierMixin)
        built = [
            x.for_target(classes=classes).build() if isinstance(x, Method) else x for x in seeds
        ]
        return {**self.settings, "seed_models": built}

    def _require_settings(self, settings: Mapping[str, Any]) -> None:
        for key in settings.keys() - (known := self.setting_names):
            hint = (
                "seeds are set apart from it"
                if key == "random_state"
                else f"it has: {', '.join(known)}"
            )
            raise InputError(f"{self.estimator.rpartition('.')[2]} has no setting {key!r}; {hint}")

    def _found(self) -> Any:
        module, _, name = self.estimator.rpartition(".")
        try:
            found = getattr(import_module(module), name)
        except Exception as error:  # a user's module can raise anything
            raise InputError(f"cannot import {self.estimator} {self._cause(error)}") from None
        if not issubclass(found if isinstance(found, type) else type(found), BaseEstimator):
            raise InputError(f"{self.estimator} is not a scikit-learn estimator")
        return found

    def _cause(self, error: Exception) -> str:
        if not self.code.files:
            package = _PACKAGES.get(self.estimator.partition(".")[0])
            hint = f"pip install {package}" if package else "is it installed, or beside the config?"
            return f"({error}): {hint}"
        own = {str(source.path) for source in self.code.files.values()}
        frames = [x for x in traceback.extract_tb(error.__traceback__) if x.filename in own]
        where = f" in {frames[-1].filename}, line {frames[-1].lineno}" if frames else ""
        return f"({type(error).__name__}{where}: {error})"


LEARNERS = {
    "additive": Method("evofuzzy.AdditiveRegressor", classifier="evofuzzy.AdditiveClassifier"),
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
    "mars": Method("evofuzzy.experiment.mars.MarsFront"),
    "ebm": Method(
        "interpret.glassbox.ExplainableBoostingRegressor",
        {"n_jobs": 1, "min_cat_samples": 1},  # it would pool the levels of under ten rows
        classifier="interpret.glassbox.ExplainableBoostingClassifier",
    ),
}
_PACKAGES = {"cubist": "cubist", "interpret": "interpret-core"}
METHODS = LEARNERS | BASELINES
DEFAULT_METHODS = ("additive", "memetic", "ha-paes", "linear", "tree", "boosting")
DEFAULT_CLASSIFIERS = ("additive", "weighted-rules", "linear", "tree", "boosting")
"""What an experiment compares, if it names no methods."""
KNOWLEDGE = "monotonic_cst", "vocabulary", "rules", "loss"
"""Settings of additive rules. Other methods have some of these names, for other values."""


def find(name: str, among: Mapping[str, Method] = METHODS) -> Method:
    if name not in among:
        raise InputError(f"there is no method {name!r} here; there are: {', '.join(among)}")
    return among[name]


def _resolved(key: str, value: Any) -> Any:
    """Flags and config files hold only text, so they name a model by its method or its file."""
    if key == "seed_models" and isinstance(value, str | list):
        names = value.split(",") if isinstance(value, str) else value
        return [_model(str(name).strip()) for name in names]
    if key in ("init", "rules") and isinstance(value, str) and value.endswith((".json", ".fis")):
        return _model(value)
    if key == "rules" and isinstance(value, str) and value.endswith(".txt"):
        return decode(Path(value).read_bytes(), value)
    return value


def _model(name: str) -> Any:
    return load(name).selected if name.endswith((".json", ".fis")) else find(name, LEARNERS)
