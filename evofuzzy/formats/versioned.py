"""JSON files that carry the version of their format."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import TypeAdapter, ValidationError

from evofuzzy.errors import InputError, first_problem
from evofuzzy.files import write_text
from evofuzzy.garbage import uncollected

Content = TypeVar("Content")


@dataclass(frozen=True)
class _Header:
    version: int = 0


class Versioned(Generic[Content]):
    """`kind` is a dataclass with the fields `format` and `version`."""

    def __init__(self, kind: type[Content], name: str, version: int) -> None:
        self._kind, self._name, self.version = kind, name, version

    def read(self, path: Path) -> Content:
        try:
            return self.parse(path.read_bytes())
        except InputError as error:
            raise InputError(f"{path}: {error}") from None

    def write(self, path: Path, content: Content) -> None:
        write_text(path, self.dump(content))

    @uncollected()
    def dump(self, content: Content) -> str:
        return self._adapter.dump_json(content).decode() + "\n"

    @uncollected()
    def parse(self, text: str | bytes) -> Content:
        try:
            if (version := TypeAdapter(_Header).validate_json(text).version) > self.version:
                raise InputError(
                    f"the file has format version {version}, and this evofuzzy reads up to "
                    f"{self.version}: upgrade evofuzzy"
                )
            return self._adapter.validate_json(text)
        except ValidationError as error:
            raise InputError(f"not a valid {self._name}: {first_problem(error.errors())}") from None

    @cached_property
    def _adapter(self) -> TypeAdapter[Content]:
        return TypeAdapter(self._kind)
