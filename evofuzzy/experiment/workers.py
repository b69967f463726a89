"""Local processes that never outlive the run that started them.

This module is light, so that a command can start one before it loads its own libraries.
"""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from importlib import import_module
from multiprocessing import Pipe, resource_tracker
from typing import Any

from joblib import cpu_count
from joblib.externals.loky import ProcessPoolExecutor

from evofuzzy.garbage import collect_rarely

_SAFE_PATH = "PYTHONSAFEPATH"


@contextmanager
def process_pools() -> Iterator[Callable[..., Executor]]:
    """It gives a function that starts a pool of so many processes. All end with the block.

    They import the module `preload` at once, while this process goes on.
    """
    lifeline, held = Pipe(duplex=False)
    pools: list[Any] = []

    def new_pool(size: int, preload: str = __name__) -> Any:
        with _safe_path():
            pool = ProcessPoolExecutor(size, initializer=_begin, initargs=(lifeline,))
            pools.append(pool)
            with _interrupts_held():
                pool.submit(_load, preload)
        return pool

    try:
        yield new_pool
    finally:
        for pool in pools:
            pool.shutdown(kill_workers=True)
        held.close()
        lifeline.close()


@contextmanager
def head_start(module: str) -> Iterator[Executor | None]:
    """A process that imports a module while this one loads its own libraries.

    There is none on a single core, or if those are loaded already.
    """
    with process_pools() as new_pool:
        pool = None
        if cpu_count() > 1 and "sklearn" not in sys.modules:
            with suppress(OSError, NotImplementedError):  # a system may have no semaphores
                pool = new_pool(1, module)
        yield pool


@contextmanager
def _safe_path() -> Iterator[None]:
    """A process started here does not take a user's `signal.py` for Python's own."""
    os.environ.setdefault(_SAFE_PATH, __name__)
    try:
        yield
    finally:
        _unset_safe_path()


def _unset_safe_path() -> None:
    """It would break the scripts that a user's code starts."""
    if os.environ.get(_SAFE_PATH) == __name__:
        del os.environ[_SAFE_PATH]


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A process started here never sees Ctrl-C, which is for its parent to act on."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # its start would lift the block
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _begin(lifeline: Any) -> None:
    """The system closes the pipe's other end however the parent ends, even by SIGKILL."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    _unset_safe_path()
    collect_rarely()


def _load(module: str) -> None:
    import_module(module)
    gc.freeze()  # without psutil, loky collects every second
