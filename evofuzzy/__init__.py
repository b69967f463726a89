"""Evolutionary multi-objective learning of readable fuzzy rule systems."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import evofuzzy.plot as plot
    from evofuzzy.additive.estimators import AdditiveClassifier as AdditiveClassifier
    from evofuzzy.additive.estimators import AdditiveRegressor as AdditiveRegressor
    from evofuzzy.additive.refit import refit as refit
    from evofuzzy.data.dataset import Dataset as Dataset
    from evofuzzy.data.load import load_dataset as load_dataset
    from evofuzzy.errors import DoubtWarning as DoubtWarning
    from evofuzzy.errors import InputError as InputError
    from evofuzzy.errors import WildTargetWarning as WildTargetWarning
    from evofuzzy.falcon.offline import FalconRegressor as FalconRegressor
    from evofuzzy.falcon.online import OnlineFalconRegressor as OnlineFalconRegressor
    from evofuzzy.forecast.forecaster import Forecaster as Forecaster
    from evofuzzy.formats.exports import export as export
    from evofuzzy.formats.model_file import load as load
    from evofuzzy.formats.model_file import save as save
    from evofuzzy.fuzzy.front import Front as Front
    from evofuzzy.fuzzy.readability import readability as readability
    from evofuzzy.fuzzy.readability import rule_table as rule_table
    from evofuzzy.fuzzy.system import RuleSystem as RuleSystem
    from evofuzzy.jit import compiled as compiled
    from evofuzzy.jit import inlined as inlined
    from evofuzzy.jit import kernel as kernel
    from evofuzzy.mamdani.regressor import HedgeRegressor as HedgeRegressor
    from evofuzzy.mamdani.rivals import MPAESRegressor as MPAESRegressor
    from evofuzzy.mamdani.searches import PAES as PAES
    from evofuzzy.mamdani.searches import Genetic as Genetic
    from evofuzzy.mamdani.wang_mendel import WangMendelRegressor as WangMendelRegressor
    from evofuzzy.report.experiment.run import run_experiment as run_experiment
    from evofuzzy.tsk.anfis import ANFISRegressor as ANFISRegressor
    from evofuzzy.tsk.c_means import fuzzy_c_means as fuzzy_c_means
    from evofuzzy.tsk.evolved import EvolvedTSKRegressor as EvolvedTSKRegressor
    from evofuzzy.tsk.subtractive import SubtractiveRegressor as SubtractiveRegressor
    from evofuzzy.tsk.two_stage import TwoStageRegressor as TwoStageRegressor
    from evofuzzy.weights.classifier import WeightedRuleClassifier as WeightedRuleClassifier
    from evofuzzy.weights.tuner import select_rules as select_rules
    from evofuzzy.weights.tuner import tune_weights as tune_weights

__version__ = "0.2.0"

# Names load on first use: scikit-learn takes a second to import, and prediction does not need it.
_HOMES = {
    "ANFISRegressor": "tsk.anfis",
    "AdditiveClassifier": "additive.estimators",
    "AdditiveRegressor": "additive.estimators",
    "Dataset": "data.dataset",
    "DoubtWarning": "errors",
    "EvolvedTSKRegressor": "tsk.evolved",
    "FalconRegressor": "falcon.offline",
    "Forecaster": "forecast.forecaster",
    "Front": "fuzzy.front",
    "Genetic": "mamdani.searches",
    "HedgeRegressor": "mamdani.regressor",
    "InputError": "errors",
    "MPAESRegressor": "mamdani.rivals",
    "OnlineFalconRegressor": "falcon.online",
    "PAES": "mamdani.searches",
    "RuleSystem": "fuzzy.system",
    "SubtractiveRegressor": "tsk.subtractive",
    "TwoStageRegressor": "tsk.two_stage",
    "WangMendelRegressor": "mamdani.wang_mendel",
    "WeightedRuleClassifier": "weights.classifier",
    "WildTargetWarning": "errors",
    "compiled": "jit",
    "export": "formats.exports",
    "fuzzy_c_means": "tsk.c_means",
    "inlined": "jit",
    "kernel": "jit",
    "load": "formats.model_file",
    "load_dataset": "data.load",
    "readability": "fuzzy.readability",
    "refit": "additive.refit",
    "rule_table": "fuzzy.readability",
    "run_experiment": "report.experiment.run",
    "save": "formats.model_file",
    "select_rules": "weights.tuner",
    "tune_weights": "weights.tuner",
}
__all__ = [*_HOMES, "plot"]


def __getattr__(name: str) -> Any:
    if name == "plot":
        return import_module("evofuzzy.plot")
    if name not in _HOMES:
        raise AttributeError(f"module 'evofuzzy' has no attribute {name!r}")
    return getattr(import_module(f"evofuzzy.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
