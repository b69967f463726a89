"""Data that needs no download."""

from collections.abc import Callable
from typing import Any

import pandas as pd
from sklearn import datasets

from evofuzzy.data.cells import table_of
from evofuzzy.data.table import Reading, Table
from evofuzzy.errors import InputError


def example(name: str, reading: Reading) -> Table:
    if name not in _EXAMPLES:
        raise InputError(f"there is no example {name!r}; there are: {', '.join(_EXAMPLES)}")
    return table_of(_EXAMPLES[name](), reading, f"example:{name}")


def _diabetes() -> pd.DataFrame:
    """Efron, Hastie, Johnstone and Tibshirani (2004), in the original units."""
    frame = datasets.load_diabetes(as_frame=True, scaled=False).frame
    return frame.rename(columns={"target": "progression"})


def _friedman() -> pd.DataFrame:
    """Friedman's (1991) first function, with noise of variance 1."""
    X, y = datasets.make_friedman1(n_samples=1200, n_features=5, noise=1.0, random_state=0)
    return pd.DataFrame(X, columns=[f"x{i}" for i in range(1, 6)]).assign(y=y)


def _classes(bunch: Any, name: str) -> pd.DataFrame:
    return bunch.data.assign(**{name: bunch.target_names[bunch.target]})


_EXAMPLES: dict[str, Callable[[], pd.DataFrame]] = {
    "diabetes": _diabetes,
    "friedman": _friedman,
    "iris": lambda: _classes(datasets.load_iris(as_frame=True), "species"),
    "wine": lambda: _classes(datasets.load_wine(as_frame=True), "cultivar"),
}
