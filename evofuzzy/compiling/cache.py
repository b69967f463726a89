"""numba's disk cache, made to notice a change in any file, and to survive a damaged one."""

from collections.abc import Callable
from contextlib import suppress
from copy import copy
from typing import Any, Self

import numba
from numba.core.caching import FunctionCache

from evofuzzy.compiling.fallback import warn_of
from evofuzzy.compiling.stamps import enclosed_stamps, stamp


class Cache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        # Were one of these renamed, what we put in its place would be ignored without a word.
        _ = self._cache_file._source_stamp, super()._index_key, self._load_overload
        # numba stamps a cache with one file, and so misses a change to a callee in another.
        self._cache_file._source_stamp = stamp(function), numba.config.BOUNDSCHECK
        self._outer: Any = enclosed_stamps(function)

    def given(self, values: str) -> Self:
        """For the code that is made while the function's globals have this hash."""
        twin = copy(self)
        twin._outer = self._outer, values
        return twin

    def _index_key(self, *arguments: Any, **options: Any) -> Any:
        return super()._index_key(*arguments, **options), self._outer

    def load_overload(self, *arguments: Any, **options: Any) -> Any:
        """numba would first set up its whole compiler, which code without its runtime can skip."""
        try:
            return self._load_overload(*arguments, **options)
        except Exception:  # unpickling a damaged file can raise anything
            self._forget()
            return None

    def save_overload(self, *arguments: Any, **options: Any) -> None:
        try:
            super().save_overload(*arguments, **options)
        except Exception as error:
            self._forget()  # the index is written first, and may now name older code
            if isinstance(error, AttributeError | TypeError):
                warn_of("kernels are compiled in every process")

    def _forget(self) -> None:
        with suppress(Exception):
            self.flush()
