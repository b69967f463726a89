"""One run at a time in a folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from evofuzzy.errors import InputError


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Make the folder, and keep other runs out. The system frees the lock when its process ends."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise InputError(
            f"{folder} is in use by another run: wait for it, or choose another --out"
        ) from None
    try:
        yield
    finally:
        lock.release()
