"""Nominal levels and classes, as files and models both spell them."""

from typing import Any

import numpy as np

MAX_LEVELS = 1_000


def level_name(cell: Any) -> str:
    """One empty cell turns a pandas column of 3s into 3.0s, and readers turn TRUE into True.

    They are still the same levels.
    """
    name = str(int(cell) if isinstance(cell, float | np.floating) and cell.is_integer() else cell)
    return name.capitalize() if name.lower() in ("true", "false") else name
