"""Spending a search's budget in slices short enough for progress bars and Ctrl-C."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

FIRST_SLICE = 64


class Search(Protocol):
    longest_slice: int
    """About how many evaluations take a tenth of a second, judged from the size of the job."""

    def advance(self, evaluations: int, start: float, stop: float) -> None:
        """Make exactly this many evaluations, which span these shares of the whole budget."""

    def lowest_error(self) -> float: ...


class Milestone(NamedTuple):
    evaluations: int
    seconds: float
    error: float


@dataclass
class Budget:
    """Either limit may be infinite. Without a time limit, slices never depend on the clock."""

    max_evaluations: float
    max_time: float
    history: list[Milestone] = field(default_factory=list)

    def spend(self, search: Search, report: Callable[[float], None]) -> None:
        search.advance(0, 0.0, 0.0)  # compiling is not charged to the budget
        began = time.perf_counter()
        evaluations, seconds, done = 0, 0.0, 0.0
        while done < 1:
            # Slices grow from small ones, so that the history shows the quick early gains.
            size = min(max(FIRST_SLICE, evaluations // 4), search.longest_slice)
            size = int(min(size, self.max_evaluations - evaluations))
            expected_seconds = seconds * (1 + size / max(evaluations, 1))
            search.advance(size, done, self._share(evaluations + size, expected_seconds))
            evaluations, seconds = evaluations + size, time.perf_counter() - began
            self.history.append(Milestone(evaluations, seconds, search.lowest_error()))
            done = self._share(evaluations, seconds)
            report(done)

    def _share(self, evaluations: int, seconds: float) -> float:
        return min(1.0, max(evaluations / self.max_evaluations, seconds / self.max_time))
