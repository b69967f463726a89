"""Evolutionary multi-objective learning of readable fuzzy rule systems."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import evofuzzy.plot as plot
    from evofuzzy.data.dataset import Dataset as Dataset
    from evofuzzy.data.load import load_dataset as load_dataset
    from evofuzzy.errors import InputError as InputError
    from evofuzzy.formats.model_file import load as load
    from evofuzzy.formats.model_file import save as save
    from evofuzzy.fuzzy.front import Front as Front
    from evofuzzy.fuzzy.system import RuleSystem as RuleSystem
    from evofuzzy.mamdani.regressor import HedgeRegressor as HedgeRegressor
    from evofuzzy.mamdani.rivals import MPAESRegressor as MPAESRegressor
    from evofuzzy.mamdani.wang_mendel import WangMendelRegressor as WangMendelRegressor

__version__ = "0.1.0"

# Names load on first use: scikit-learn takes a second to import, and prediction does not need it.
_HOMES = {
    "ANFISRegressor": "tsk.anfis",
    "Dataset": "data.dataset",
    "EvolvedTSKRegressor": "tsk.evolved",
    "FalconRegressor": "falcon.offline",
    "Forecaster": "forecast.forecaster",
    "OnlineFalconRegressor": "falcon.online",
    "SubtractiveRegressor": "tsk.subtractive",
    "TwoStageRegressor": "tsk.two_stage",
    "WeightedRuleClassifier": "weights.classifier",
    "export": "formats.exports",
    "fuzzy_c_means": "tsk.c_means",
    "select_rules": "weights.tuner",
    "tune_weights": "weights.tuner",
    "Front": "fuzzy.front",
    "HedgeRegressor": "mamdani.regressor",
    "InputError": "errors",
    "MPAESRegressor": "mamdani.rivals",
    "RuleSystem": "fuzzy.system",
    "WangMendelRegressor": "mamdani.wang_mendel",
    "load": "formats.model_file",
    "load_dataset": "data.load",
    "save": "formats.model_file",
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
