"""Scoring a generation on several threads."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

Score = Callable[[NDArray[Any]], NDArray[np.float64]]


@contextmanager
def on_threads(score: Score, n_jobs: int) -> Iterator[Score]:
    """The same function. A genome's score must not depend on those that are scored with it."""
    if n_jobs == 1:
        yield score
        return

    def shared(genomes: NDArray[Any]) -> NDArray[np.float64]:
        own, *others = np.array_split(genomes, min(n_jobs, len(genomes)))
        elsewhere = pool.map(score, others)
        return np.concatenate([score(own), *elsewhere])

    with ThreadPoolExecutor(n_jobs - 1) as pool:
        yield shared
