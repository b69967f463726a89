"""The JSON model file: the exact form of a front. See docs/model-file.md."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol

from pydantic import ConfigDict, TypeAdapter, ValidationError

from evofuzzy.errors import InputError, first_problem
from evofuzzy.files import PathLike, write_text
from evofuzzy.fuzzy.front import Front
from evofuzzy.fuzzy.system import RuleSystem

VERSION = 1


class Fitted(Protocol):
    @property
    def front_(self) -> Front: ...


@dataclass(frozen=True)
class _Header:
    format: Literal["evofuzzy"]
    version: int


@dataclass(frozen=True)
class _ModelFile(_Header):
    __pydantic_config__ = ConfigDict(extra="forbid", allow_inf_nan=False)
    front: Front


_HEADER, _FILE = TypeAdapter(_Header), TypeAdapter(_ModelFile)


def save(model: Fitted | Front | RuleSystem, path: PathLike) -> None:
    """Write a fitted estimator's front, a front or one system. A failed write changes nothing."""
    write_text(path, to_json(_front_of(model)))


def load(path: PathLike) -> Front:
    """Read a model file. `.selected` is the chosen system."""
    try:
        return from_json(Path(path).read_bytes())
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def to_json(front: Front) -> str:
    return _FILE.dump_json(_ModelFile("evofuzzy", VERSION, front)).decode() + "\n"


def from_json(text: str | bytes) -> Front:
    try:
        version = _HEADER.validate_json(text).version
        if version > VERSION:
            raise InputError(
                f"the file has format version {version}, and this evofuzzy reads up to {VERSION}: "
                "upgrade evofuzzy"
            )
        return _FILE.validate_json(text).front
    except ValidationError as error:
        raise InputError(f"not a valid model file: {first_problem(error.errors())}") from None


def _front_of(model: Fitted | Front | RuleSystem) -> Front:
    if isinstance(model, RuleSystem):
        return Front((model,))
    if isinstance(model, Front):
        return model
    if not hasattr(model, "front_"):
        raise InputError(f"this {type(model).__name__} has no front to save: fit it first")
    return model.front_
