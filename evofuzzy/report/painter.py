"""A second process for a fit's pictures, which take as long to draw as its models to find.

This module is light, so that the process can start before the fit's own libraries load.
"""

import pickle
import sys
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any

from joblib import cpu_count

from evofuzzy.experiment.workers import process_pools

_PLOTS = "evofuzzy.report.fit_plots"


class Painter:
    """It calls functions of `fit_plots`. What the pool could not run, `finish` runs here."""

    def __init__(self, pool: Executor | None) -> None:
        self._pool = pool
        self._orders: list[tuple[bytes, Future[None] | None]] = []

    def order(self, function: str, *arguments: Any) -> None:
        order, future = pickle.dumps((function, arguments)), None  # before they are used further
        with suppress(BrokenExecutor):
            future = self._pool.submit(_paint, order) if self._pool else None
        self._orders.append((order, future))

    def finish(self) -> None:
        for order, future in self._orders:
            if future is None or isinstance(future.exception(), BrokenExecutor):
                _paint(order)
            else:
                future.result()


@contextmanager
def started_painter() -> Iterator[Painter]:
    """No process starts on a single core, or if this one has already paid for matplotlib."""
    with process_pools() as new_pool:
        pool = None
        if cpu_count() > 1 and "matplotlib" not in sys.modules:
            with suppress(OSError, NotImplementedError):  # a system may have no semaphores
                pool = new_pool(1, preload=[_PLOTS])
        yield Painter(pool)


def _paint(order: bytes) -> None:
    function, arguments = pickle.loads(order)
    getattr(import_module(_PLOTS), function)(*arguments)
