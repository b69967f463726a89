"""Checks of an estimator's settings. Each returns the value, or names what is wrong with it."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np

from evofuzzy.errors import InputError


def whole(name: str, value: Any, lowest: int, highest: float = math.inf) -> int:
    is_whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if isinstance(value, bool) or not is_whole or not lowest <= value <= highest:
        span = f"of at least {lowest}" if highest == math.inf else f"from {lowest} to {highest}"
        raise InputError(f"{name} must be a whole number {span}, not {value!r}")
    return int(value)


def positive(name: str, value: Any, highest: float = math.inf) -> float:
    is_number = isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
    if not is_number or not 0 < value <= highest:
        limit = "" if highest == math.inf else f" and at most {highest:g}"
        raise InputError(f"{name} must be a number above 0{limit}, not {value!r}")
    return float(value)


def one_of(name: str, value: Any, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return value


def generator(random_state: Any) -> np.random.Generator:
    """None draws from the operating system, so that no global generator is disturbed."""
    if isinstance(random_state, np.random.RandomState):
        random_state = random_state.randint(2**31)
    if not isinstance(random_state, np.random.Generator | None):
        random_state = whole("random_state", random_state, 0)
    return np.random.default_rng(random_state)
