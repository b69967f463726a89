"""A model in a form that other programs run."""

from pathlib import Path
from typing import Any

from evofuzzy.errors import InputError
from evofuzzy.files import PathLike, write_text
from evofuzzy.formats.programs import to_c, to_python
from evofuzzy.formats.sugeno import to_fis, to_fll
from evofuzzy.fuzzy.front import front_of_model

_WRITERS = {".fis": to_fis, ".fll": to_fll, ".c": to_c, ".py": to_python}


def export(model: Any, path: PathLike) -> None:
    """Write a system, or a front's selected one, as the suffix says: .fis, .fll, .c or .py."""
    write_text(path, exported(model, Path(path)))


def exported(model: Any, path: Path) -> str:
    if path.suffix.lower() not in _WRITERS:
        raise InputError(f"{path}: the suffix must be one of {', '.join(_WRITERS)}")
    return _WRITERS[path.suffix.lower()](front_of_model(model).selected, path.stem)
