"""Keeping Python's collector away from work that makes millions of objects and drops few."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


def collect_rarely() -> None:
    """For a process of our own. Collecting while libraries load takes a sixth of a short run."""
    gc.set_threshold(200_000)


@contextmanager
def uncollected() -> Iterator[None]:
    """The collector would walk all of them again and again."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()
