"""`run.json`: what made a folder's results, so that another run does not silently replace them."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from evofuzzy import __version__
from evofuzzy.errors import InputError
from evofuzzy.experiment.plan import spelled_out


def record(**facts: Any) -> str:
    return json.dumps({**facts, "version": __version__}, indent=2, default=spelled_out) + "\n"


def require_free(folder: Path, products: Iterable[str], run: str | None) -> None:
    """Refuse a folder that holds what this run would not make again. None stands for a run that
    cannot be repeated."""
    earlier = folder / "run.json"
    products = [*products, "plan.json"]
    repeats = run is not None and earlier.is_file() and earlier.read_bytes() == run.encode()
    if not repeats and any((folder / name).exists() for name in products):
        raise InputError(
            f"{folder} holds a different run: choose another --out, or add --overwrite"
        )
