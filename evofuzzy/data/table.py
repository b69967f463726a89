"""What a reader returns, and what readers share."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import charset_normalizer
import pandas as pd

from evofuzzy.errors import InputError


@dataclass(frozen=True)
class Table:
    """A file's columns, indexed by line number, and the roles that the file itself gives them."""

    source: str
    frame: pd.DataFrame
    inputs: tuple[str, ...] = ()
    outputs: tuple[str, ...] = ()

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Name this file in any complaint about its rows."""
        try:
            yield
        except InputError as error:
            raise InputError(f"{self.source}: {error}") from None


def decode(content: bytes, source: str) -> str:
    match = charset_normalizer.from_bytes(
        content, cp_isolation=["utf_8", "utf_16", "cp1252"]
    ).best()
    if match is None:
        raise InputError(f"{source}: not a text file in UTF-8, UTF-16 or Windows-1252")
    return str(match)


def mistake(source: str, line: int, cause: str) -> InputError:
    return InputError(f"{source}, line {line}: {cause}")
