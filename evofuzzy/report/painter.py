"""Drawing a fit's pictures in a second process: they take as long as its models to find."""

import pickle
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import suppress
from importlib import import_module
from typing import Any

PLOTS = "evofuzzy.report.fit_plots"


class Painter:
    """It calls functions of `PLOTS`, which this process need not import.

    What the pool could not run, `finish` runs here.
    """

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


def _paint(order: bytes) -> None:
    function, arguments = pickle.loads(order)
    getattr(import_module(PLOTS), function)(*arguments)
