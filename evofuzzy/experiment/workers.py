"""Local processes that never outlive the run that started them."""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from multiprocessing import Pipe
from typing import Any

from joblib.externals.loky import ProcessPoolExecutor


@contextmanager
def process_pools() -> Iterator[Callable[[int], Executor]]:
    """It gives a function that starts a pool of so many processes. All end with the block."""
    lifeline, held = Pipe(duplex=False)
    pools: list[Any] = []

    def new_pool(size: int) -> Any:
        pools.append(ProcessPoolExecutor(size, initializer=_end_with_parent, initargs=(lifeline,)))
        return pools[-1]

    try:
        yield new_pool
    finally:
        for pool in pools:
            pool.shutdown(kill_workers=True)
        held.close()
        lifeline.close()


def _end_with_parent(lifeline: Any) -> None:
    """The system closes the pipe's other end however the parent ends, even by SIGKILL."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
