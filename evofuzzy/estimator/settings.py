"""Checks of an estimator's settings. Each returns the value, or names what is wrong with it."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any, TypeVar, cast

import joblib
import numpy as np

from evofuzzy.errors import InputError

Choice = TypeVar("Choice", bound=str)


def whole(name: str, value: Any, lowest: int, highest: float = math.inf) -> int:
    is_whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if isinstance(value, bool) or not is_whole or not lowest <= value <= highest:
        span = f"of at least {lowest}" if highest == math.inf else f"from {lowest} to {highest}"
        raise InputError(f"{name} must be a whole number {span}, not {value!r}")
    return int(value)


def number(name: str, value: Any, lowest: float, highest: float) -> float:
    if not _is_real(value) or not lowest <= value <= highest:
        raise InputError(f"{name} must be a number from {lowest:g} to {highest:g}, not {value!r}")
    return float(value)


def bounds(name: str, value: Any, lowest: float, highest: float) -> tuple[float, float]:
    pair = list(value) if isinstance(value, tuple | list | np.ndarray) else []
    is_pair = len(pair) == 2 and all(map(_is_real, pair))
    if not is_pair or not lowest <= pair[0] <= pair[1] <= highest:
        span = f"from {lowest:g} to {highest:g}"
        raise InputError(f"{name} must be [least, greatest], both {span}, not {value!r}")
    return float(pair[0]), float(pair[1])


def positive(name: str, value: Any) -> float:
    if not _is_real(value) or not 0 < value < math.inf:
        raise InputError(f"{name} must be a number above 0, not {value!r}")
    return float(value)


def flag(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def threads(n_jobs: Any) -> int:
    """As in scikit-learn: None is one, -1 is all cores, -2 all but one."""
    if n_jobs is None:
        return 1
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise InputError(f"n_jobs must be a whole number other than 0, not {n_jobs!r}")
    return int(n_jobs) if int(n_jobs) > 0 else max(1, int(joblib.cpu_count() + 1 + n_jobs))


def one_of(name: str, value: Any, choices: Collection[Choice]) -> Choice:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return cast(Choice, value)


def generator(random_state: Any) -> np.random.Generator:
    """None draws from the operating system, so that no global generator is disturbed."""
    if isinstance(random_state, np.random.RandomState):
        random_state = random_state.randint(2**31)
    if not isinstance(random_state, np.random.Generator | None):
        random_state = whole("random_state", random_state, 0)
    return np.random.default_rng(random_state)


def _is_real(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)
