"""Spending a budget on searches, in slices short enough for progress bars and Ctrl-C."""

import math
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, Protocol

import numpy as np

FIRST_SLICE = 64
MOMENT = 0.05
"""The seconds that a `part` gets after Ctrl-C."""


class Sliced(Protocol):
    """A search that can be run a slice at a time."""

    longest_slice: int
    """About how many evaluations take a tenth of a second, judged from the size of the job."""

    def advance(self, evaluations: int, start: float, stop: float) -> None:
        """Make exactly this many evaluations, which span these shares of the search's budget."""

    def lowest_error(self) -> float: ...


class Milestone(NamedTuple):
    evaluations: int
    seconds: float
    lowest_error: float


class _Allotment(NamedTuple):
    """What one search may spend."""

    share: float
    evaluations: float
    head_start: int
    """The evaluations that its slices count as made, in growing from small ones."""


class Budget:
    """Either limit may be infinite. Without a time limit, nothing depends on clock or threads."""

    def __init__(self, max_evaluations: float, max_time: float = math.inf, n_jobs: int = 1) -> None:
        self.max_evaluations, self.max_time = max_evaluations, max_time
        self.history: list[Milestone] = []
        self.report: Callable[[float], None] = lambda done: None
        """It is told the share of the budget that is spent."""
        self.n_jobs = n_jobs
        self._allotted = self._done = 0.0
        self._began: float | None = None
        self._stopped, self._lock = threading.Event(), threading.Lock()

    def spend(self, searches: Sequence[tuple[Sliced, float]]) -> None:
        """Run searches side by side, each on its share of the whole budget."""
        searches[0][0].advance(0, 0.0, 0.0)  # compiling is not charged to the budget
        self._began = self._began or time.perf_counter()
        allotments = [self._allot(share) for _, share in searches]
        deadline = self._began + self.max_time * self._allotted
        workers = min(self.n_jobs, len(searches))
        with ThreadPoolExecutor(workers) as pool:
            try:
                runs = [
                    pool.submit(self._run, search, allotment, workers, deadline)
                    for (search, _), allotment in zip(searches, allotments, strict=True)
                ]
                for run in runs:
                    run.result()
            except BaseException:
                self.stop()
                raise

    def expected_evaluations(self) -> float:
        """In all: the limit, or what the pace so far will come to."""
        made = self.history[-1].evaluations if self.history else 0
        return self.max_evaluations if self.max_time == math.inf else made / self._allotted

    def part(self, share: float) -> "Budget":
        """A further budget, this share as large. After `stop`, it has only a moment."""
        evaluations = max(float(np.floor(self.max_evaluations * share)), 1)
        seconds = MOMENT if self._stopped.is_set() else self.max_time * share
        further, done = Budget(evaluations, seconds, self.n_jobs), self._done
        further.report = lambda progress: self.report(done + share * progress)
        self._done += share
        return further

    def stop(self) -> None:
        self._stopped.set()

    def _allot(self, share: float) -> _Allotment:
        """The evaluations of all shares add up to the exact limit."""
        before, self._allotted = self._allotted, round(self._allotted + share, 12)
        if self.max_evaluations == math.inf:
            return _Allotment(share, math.inf, 0)
        first = math.ceil(before * self.max_evaluations)
        stop = math.ceil(min(self._allotted, 1.0) * self.max_evaluations)
        # Under a time limit, a search must first find its pace on small slices.
        return _Allotment(share, stop - first, first if self.max_time == math.inf else 0)

    def _run(self, search: Sliced, allotment: _Allotment, workers: int, deadline: float) -> None:
        (share, limit, head_start), began = allotment, time.perf_counter()
        max_seconds = max(min(self.max_time * (share * workers), deadline - began), 1e-9)
        evaluations, seconds, done = 0, 0.0, 0.0
        while done < 1 and evaluations < limit and not self._stopped.is_set():
            # Slices grow from small ones, so that the history shows the quick early gains.
            size = max(FIRST_SLICE, (head_start + evaluations) // 4)
            size = int(min(size, search.longest_slice, limit - evaluations))
            expected_seconds = seconds * (1 + size / max(evaluations, 1))
            stop = min(1.0, max((evaluations + size) / limit, expected_seconds / max_seconds))
            search.advance(size, done, stop)
            evaluations, seconds = evaluations + size, time.perf_counter() - began
            before, done = done, min(1.0, max(evaluations / limit, seconds / max_seconds))
            self._record(size, search.lowest_error(), share * (done - before))

    def _record(self, evaluations: int, error: float, progress: float) -> None:
        with self._lock:
            last = self.history[-1] if self.history else Milestone(0, 0.0, math.inf)
            seconds = time.perf_counter() - (self._began or 0.0)
            error = min(error, last.lowest_error)
            self.history.append(Milestone(last.evaluations + evaluations, seconds, error))
            self._done += progress
            self.report(self._done)
