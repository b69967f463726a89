"""How cells and names are spelled, in terms that files and models share."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from evofuzzy.errors import InputError

FEW_LEVELS = 20
MAX_LEVELS = 1_000
MISSING = ("", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NAN", "NULL", "null", "<null>")
MISSING_LEVEL = "(missing)"
TRUTHS = {"false": "0", "true": "1"}
CODE = r"([+-]?)0*(\d+)(?:[.,](?!\d{3}$)(\d*?)0*)?"
"""A number without its idle zeros. Three digits after the mark may be thousands."""


@dataclass(frozen=True)
class Spelling:
    """How a table wrote its cells. Later tables are read the same way where they leave doubt."""

    missing: tuple[str, ...] = ()
    """Its spellings of an empty cell, besides the usual ones."""
    decimal: Literal[".", ","] | None = None
    """None if no number had a decimal mark."""
    units: tuple[tuple[str, str], ...] = ()
    """The columns that had a unit beside their numbers, each with that unit."""
    weight: str | None = None
    """The column that said how much each row counts."""

    @classmethod
    def of(cls, frame: Any) -> Self:
        """That of the file which a data frame came from, if it is noted there."""
        noted = json.loads(frame.attrs.get("evofuzzy", "{}"))
        units = tuple(map(tuple, noted.get("units", ())))
        return cls(
            tuple(noted.get("missing", ())), noted.get("decimal"), units, noted.get("weight")
        )

    def note_on(self, frame: Any) -> None:
        """pandas hands `attrs` on to any selection of rows or columns, and so to `fit`."""
        frame.attrs["evofuzzy"] = json.dumps(asdict(self))

    @cached_property
    def markers(self) -> tuple[float, ...]:
        """The numbers that stand for an empty cell."""
        numbers = []
        for text in self.missing:
            with suppress(ValueError):
                numbers.append(float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-")))
        return tuple(number for number in numbers if number == number)

    def masked(self, values: NDArray[Any]) -> NDArray[Any]:
        """With NaN for the markers. A float32's -999.9 is not that of a float64."""
        if not self.markers:
            return values
        markers = np.array(self.markers, values.dtype if values.dtype.kind == "f" else float)
        return np.where(np.isin(values, markers), np.nan, values)

    def unit_of(self, column: str) -> str:
        """It is empty if none was written."""
        return next((unit for name, unit in self.units if folded(name) == folded(column)), "")

    def require_unit(self, column: str, unit: str) -> None:
        if (trained := self.unit_of(column)) and unit not in ("", trained):
            raise InputError(
                f"column {column!r} is in {unit}, and was in {trained} in training: "
                f"convert it, or give --numeric {column} if these are the same"
            )


PLAIN = Spelling()


def level_name(cell: Any) -> str:
    """One empty cell turns a pandas column of 3s into 3.0s, and readers turn TRUE into True.

    They are still the same levels.
    """
    name = str(int(cell) if isinstance(cell, float | np.floating) and cell.is_integer() else cell)
    return name.capitalize() if name.lower() in TRUTHS else unicodedata.normalize("NFC", name)


def folded(name: str) -> str:
    """What is left of a name without its case, padding and Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def folded_level(name: str) -> str:
    """Also, True is 1, and so are 01 and 1.0."""
    text = TRUTHS.get(text := folded(name), text)
    return found.expand(r"\1\2.\3") if (found := re.fullmatch(CODE, text)) else text


def finder(names: Iterable[str], fold: Callable[[str], str]) -> Callable[[str], str | None]:
    """A function from a text to the one name that it can mean. The closer spelling wins."""
    names, tiers = list(names), []
    for key in str, _unpadded, fold:
        keys = list(map(key, names))
        counts = Counter(keys)
        tiers.append((key, {k: n for k, n in zip(keys, names, strict=True) if counts[k] == 1}))
    return lambda text: next((known[k] for key, known in tiers if (k := key(text)) in known), None)


def matching(labels: Iterable[str], names: Iterable[str]) -> dict[str, str]:
    """For each of a table's labels, the name that it means, unless another label may mean it."""
    labels, find = list(labels), finder(names, folded)
    meant = {label: name for label in labels if (name := find(label)) is not None}
    counts = Counter(meant.values())
    return {label: name for label, name in meant.items() if label == name or counts[name] == 1}


def _unpadded(text: str) -> str:
    return level_name(text.strip())
