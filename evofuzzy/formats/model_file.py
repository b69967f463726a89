"""The JSON model file: the exact form of a front. See docs/model-file.md."""

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from pydantic import ConfigDict

from evofuzzy.files import PathLike
from evofuzzy.formats.seals import SealedFront
from evofuzzy.formats.versioned import Versioned
from evofuzzy.fuzzy.front import Front, front_of_model
from evofuzzy.levels import Spelling


@dataclass(frozen=True)
class _ModelFile:
    __pydantic_config__ = ConfigDict(extra="forbid", allow_inf_nan=False)
    format: Literal["evofuzzy"]
    version: int
    front: SealedFront


VERSION = 2
"""Of every file that holds a front. Version 1 only lacks kinds, and fields that have defaults."""
_FORMAT = Versioned(_ModelFile, "model file", VERSION)


def save(model: Any, path: PathLike) -> None:
    """Write a fitted estimator's front, a `Front` or one `RuleSystem` as JSON, for `load`.

    Numbers are exact, so a loaded model predicts the same. A failed write changes nothing.
    """
    _FORMAT.write(Path(path), _file(model))


def load(path: PathLike) -> Front:
    """Read what `save` or `evofuzzy fit` wrote, or a Sugeno `.fis` file, as a `Front`.

    `load(path).selected` is the `RuleSystem` to predict with. Nothing in the file is run.
    """
    if Path(path).suffix.lower() == ".fis":
        from evofuzzy.formats.fis_reader import read_fis

        return Front((read_fis(Path(path)),))
    stored = _FORMAT.read(Path(path))
    if stored.version < 2:
        return _upgraded(stored).with_spelling(spelling_beside(Path(path), "model.json"))
    return stored.front


def spelling_beside(path: Path, usual_name: str) -> Spelling:
    """Version 1 left `--missing` in the record of the run, in the folder of the file."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        if path.name == usual_name:
            record = json.loads(path.with_name("run.json").read_bytes())
            return Spelling(tuple(map(str, record["reading"]["missing"])))
    return Spelling()


def to_json(front: Front) -> str:
    return _FORMAT.dump(_file(front))


def from_json(text: str | bytes) -> Front:
    return _upgraded(_FORMAT.parse(text))


def _upgraded(stored: _ModelFile) -> Front:
    front = stored.front
    if stored.version < 2 and front.training and front.selected.output.labels:
        return replace(front, training=replace(front.training, measure="error_rate"))
    return front


def _file(model: Any) -> _ModelFile:
    return _ModelFile("evofuzzy", _FORMAT.version, front_of_model(model))
