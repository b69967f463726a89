"""Scoring a generation on several threads."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

Score = Callable[[NDArray[Any]], NDArray[np.float64]]


class Threaded:
    """A `Score` that shares out a generation for as long as that proves quicker.

    On a small table threads only wait for each other. A genome's score must not depend on those
    that are scored with it, and so the clock decides nothing but the speed.
    """

    def __init__(self, score: Score, n_jobs: int) -> None:
        self._score, self._n_jobs = score, n_jobs
        self._pace = {True: 0.0, False: 0.0}
        """Seconds a genome, by whether it was shared out."""
        self._calls, self._next_trial = 0, 4

    def __call__(self, genomes: NDArray[Any]) -> NDArray[np.float64]:
        if self._n_jobs == 1 or len(genomes) == 1:
            return self._score(genomes)
        on_threads = self._pace[True] <= self._pace[False]
        self._calls += 1
        if self._calls == self._next_trial:  # the slower way may have met a compile, or bad luck
            on_threads, self._next_trial = not on_threads, 3 * self._calls
        began = time.perf_counter()
        scores = self._shared(genomes) if on_threads else self._score(genomes)
        self._pace[on_threads] = (time.perf_counter() - began) / len(genomes)
        return scores

    def _shared(self, genomes: NDArray[Any]) -> NDArray[np.float64]:
        own, *others = np.array_split(genomes, min(self._n_jobs, len(genomes)))
        with ThreadPoolExecutor(len(others)) as pool:
            elsewhere = pool.map(self._score, others)
            return np.concatenate([self._score(own), *elsewhere])
