"""Local processes that never outlive the run that started them."""

import gc
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from importlib import import_module
from multiprocessing import Pipe
from typing import Any

from joblib.externals.loky import ProcessPoolExecutor

from evofuzzy.garbage import collect_rarely


@contextmanager
def process_pools() -> Iterator[Callable[..., Executor]]:
    """It gives a function that starts a pool of so many processes. All end with the block.

    They import the modules in `preload` at once, while this process goes on.
    """
    lifeline, held = Pipe(duplex=False)
    pools: list[Any] = []

    def new_pool(size: int, preload: Sequence[str] = ()) -> Any:
        pool = ProcessPoolExecutor(size, initializer=_begin, initargs=(lifeline,))
        pools.append(pool)
        if preload:
            pool.submit(_load, preload)
        return pool

    try:
        yield new_pool
    finally:
        for pool in pools:
            pool.shutdown(kill_workers=True)
        held.close()
        lifeline.close()


def _begin(lifeline: Any) -> None:
    """The system closes the pipe's other end however the parent ends, even by SIGKILL."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    collect_rarely()


def _load(modules: Sequence[str]) -> None:
    for name in modules:
        import_module(name)
    gc.freeze()  # without psutil, loky collects every second
