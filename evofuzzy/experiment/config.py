"""An experiment as a user describes it, in a TOML file or in flags."""

import json
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from evofuzzy.data.table import decode
from evofuzzy.errors import InputError, first_problem
from evofuzzy.experiment.code import UserCode
from evofuzzy.experiment.methods import (
    DEFAULT_CLASSIFIERS,
    DEFAULT_METHODS,
    KNOWLEDGE,
    METHODS,
    Method,
    find,
)


def _plain(value: Any) -> Any:
    """A function or an object could change without its cells' key changing."""
    try:
        json.dumps(value)
    except TypeError:
        raise ValueError(
            "a setting must be a number, text, or a list or table of them; for anything else, "
            "build the estimator in a module and give its dotted path"
        ) from None
    return value


_Settings = dict[str, Annotated[Any, AfterValidator(_plain)]]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class _DataOptions(_Strict):
    target: str | None = None
    weight: str | None = None
    split: str | None = None
    sheet: str | None = None
    header: int | None = None
    delimiter: str | None = None
    decimal: str | None = None
    missing: list[str | float] | None = None
    nominal: list[str] | None = None
    numeric: list[str] | None = None
    drop: list[str] | None = None
    time_format: str | None = None


class DataEntry(_DataOptions):
    """One set of the list `data`."""

    source: str
    name: str | None = None
    settings: _Settings = {}
    """For this set alone, such as what is known of its columns."""

    @property
    def reading(self) -> dict[str, Any]:
        others = {"source", "name", "target", "split", "settings"}
        return self.model_dump(exclude=others, exclude_none=True)


class Variant(_Strict):
    """A named method or an estimator's dotted path, with settings."""

    estimator: str | None = None
    settings: _Settings = {}


class Config(_DataOptions):
    """Its own data options hold for each set that has none of its own."""

    data: list[str | DataEntry] = []
    methods: list[str] = []
    method: dict[str, Variant] = {}
    settings: _Settings = {}
    """`KEY` goes to every method that has it, and `METHOD.KEY` to one."""
    seeds: int = Field(default=1, ge=1, le=1000)
    folder: Path | None = None
    """Where the user's modules lie: by default, beside the file."""

    def sources(self) -> list[DataEntry]:
        if not self.data:
            raise InputError("name some data, as arguments or in a --config file")
        shared = self.model_dump(include=set(_DataOptions.model_fields))
        given = (
            each if isinstance(each, DataEntry) else DataEntry(source=each) for each in self.data
        )
        return [
            DataEntry.model_validate(shared | each.model_dump(exclude_none=True)) for each in given
        ]

    def chosen_methods(
        self, own: Mapping[str, Any] = {}, *, classes: bool = False
    ) -> dict[str, Method]:
        """`own` is a set's own settings."""
        known = METHODS | {
            name: _defined(name, variant, self.folder) for name, variant in self.method.items()
        }
        names = (
            self.methods
            or list(self.method)
            or (DEFAULT_CLASSIFIERS if classes else DEFAULT_METHODS)
        )
        methods = {name: find(name, known) for name in names}
        for key, value in [*self.settings.items(), *own.items()]:
            owner, _, setting = key.rpartition(".")
            for name in [owner] if owner else _takers(setting, methods):
                methods[name] = find(name, methods).with_settings({setting: value})
        return methods


def _takers(setting: str, methods: Mapping[str, Method]) -> list[str]:
    """The methods that have a setting. Knowledge goes to additive rules alone, if they are here."""
    takers = [name for name, method in methods.items() if setting in method.setting_names]
    if not takers:
        raise InputError(f"none of {', '.join(methods)} has a setting {setting!r}")
    return [n for n in takers if setting in KNOWLEDGE and methods[n].takes_knowledge] or takers


def read_config(path: Path | None, flags: Mapping[str, Any]) -> Config:
    """Flags that were given take the place of the file's entries. Settings add to the file's."""
    config, entries = Config(), []
    if path is not None:
        config = _checked(read_toml(path), f"{path}: ")
        config = config.model_copy(update={"folder": path.parent / (config.folder or "")})
        entries = [_beside(path, each) for each in config.data]
    given = {key: value for key, value in flags.items() if value not in (None, [], {})}
    flagged = given.get("settings", {})
    # A set's own entries would otherwise win over the flags.
    options = {key: value for key, value in given.items() if key in _DataOptions.model_fields}
    data = [
        each.model_copy(update=options | {"settings": each.settings | flagged}) for each in entries
    ]
    settings = config.settings | flagged
    return _checked(dict(config) | {"data": data} | given | {"settings": settings}, "")


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(decode(path.read_bytes(), str(path)))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}") from None


def _checked(entries: Mapping[str, Any], origin: str) -> Config:
    try:
        return Config.model_validate(entries)
    except ValidationError as error:
        raise InputError(f"{origin}{first_problem(error.errors())}") from None


def _beside(config_file: Path, given: str | DataEntry) -> DataEntry:
    """A path in a file is relative to that file."""
    entry = given if isinstance(given, DataEntry) else DataEntry(source=given)
    if entry.source.startswith(("keel:", "example:")):
        return entry
    return entry.model_copy(update={"source": str(config_file.parent / entry.source)})


def _defined(name: str, variant: Variant, folder: Path | None) -> Method:
    base = variant.estimator or name
    if "." in base:
        code = UserCode.behind(base.rpartition(".")[0], folder and folder.resolve())
        return Method(base, variant.settings, code=code)
    return find(base).with_settings(variant.settings)
