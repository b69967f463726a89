"""A model in a form that other programs run."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from evofuzzy.errors import InputError
from evofuzzy.files import PathLike, write_bytes
from evofuzzy.formats.exports.programs import to_c, to_python
from evofuzzy.formats.exports.sql import to_sql
from evofuzzy.formats.exports.sugeno import to_fis, to_fll
from evofuzzy.formats.exports.xlsx import to_xlsx
from evofuzzy.fuzzy.front import front_of_model
from evofuzzy.fuzzy.system import RuleSystem

_WRITERS: dict[str, Callable[[RuleSystem, str], str | bytes]] = {
    ".c": to_c,
    ".py": to_python,
    ".sql": to_sql,
    ".xlsx": to_xlsx,
    ".fis": to_fis,
    ".fll": to_fll,
}


def export(model: Any, path: PathLike) -> None:
    """Write a model in a form that runs without evofuzzy. The suffix of `path` says which.

    `model` is a `RuleSystem`, or a front or a fitted estimator, for its selected one.

    - `.sql`: one SELECT over a table named `inputs`, for SQLite and DuckDB
    - `.xlsx`: a workbook with live formulas
    - `.c`, `.py`: one file that needs only the standard library
    - `.fis`, `.fll`: a Sugeno system, for MATLAB or Octave, and for fuzzylite

    A format that cannot hold the model exactly raises `InputError`, which names one that can.
    """
    write_bytes(path, exported(model, Path(path)))


def exported(model: Any, path: Path) -> bytes:
    """What `export` would write."""
    if path.suffix.lower() not in _WRITERS:
        raise InputError(f"{path}: the suffix must be one of {', '.join(_WRITERS)}")
    content = _WRITERS[path.suffix.lower()](front_of_model(model).selected, path.stem)
    return content.encode() if isinstance(content, str) else content
