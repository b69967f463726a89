"""Data that needs no download."""

import pandas as pd
from sklearn import datasets

from evofuzzy.data.table import Table
from evofuzzy.errors import InputError


def example(name: str) -> Table:
    if name not in _EXAMPLES:
        raise InputError(f"there is no example {name!r}; there are: {', '.join(_EXAMPLES)}")
    return Table(f"example:{name}", _EXAMPLES[name]())


def _diabetes() -> pd.DataFrame:
    """Efron, Hastie, Johnstone and Tibshirani (2004), in the original units."""
    frame = datasets.load_diabetes(as_frame=True, scaled=False).frame
    return frame.rename(columns={"target": "progression"})


def _friedman() -> pd.DataFrame:
    """Friedman's (1991) first function, with noise of variance 1."""
    X, y = datasets.make_friedman1(n_samples=1200, n_features=5, noise=1.0, random_state=0)
    return pd.DataFrame(X, columns=[f"x{i}" for i in range(1, 6)]).assign(y=y)


_EXAMPLES = {"diabetes": _diabetes, "friedman": _friedman}
