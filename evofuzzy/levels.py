"""How cells are spelled, in terms that files and models share."""

import unicodedata
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

MAX_LEVELS = 1_000


@dataclass(frozen=True)
class Spelling:
    """How a table wrote its cells. Later tables are read the same way where they leave doubt."""

    missing: tuple[str, ...] = ()
    """Its spellings of an empty cell, besides the usual ones."""
    decimal: Literal[".", ","] | None = None
    """None if no number had a decimal mark."""


def level_name(cell: Any) -> str:
    """One empty cell turns a pandas column of 3s into 3.0s, and readers turn TRUE into True.

    They are still the same levels.
    """
    name = str(int(cell) if isinstance(cell, float | np.floating) and cell.is_integer() else cell)
    return (
        name.capitalize()
        if name.lower() in ("true", "false")
        else unicodedata.normalize("NFC", name)
    )
