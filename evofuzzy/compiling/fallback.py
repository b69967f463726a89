"""Telling the user that a private part of numba has changed."""

import warnings
from functools import cache

import numba


@cache
def warn_of(consequence: str) -> None:
    warnings.warn(
        f"numba {numba.__version__} differs from what this evofuzzy knows, so {consequence}. "
        "Results are the same. To be fast again, upgrade evofuzzy or install numba 0.68.",
        stacklevel=2,
    )
