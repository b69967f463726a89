"""Telling whether a file's models are those that its errors and intervals were measured on."""

import hashlib
import json
from dataclasses import replace
from typing import Annotated, Any

from pydantic import (
    SerializerFunctionWrapHandler,
    ValidatorFunctionWrapHandler,
    WrapSerializer,
    WrapValidator,
)
from pydantic_core import to_json

from evofuzzy.fuzzy.front import Front


def _sealed(front: Front, to_plain: SerializerFunctionWrapHandler) -> dict[str, Any]:
    plain = to_plain(front)
    return {**plain, "seals": list(map(_seal, plain["systems"]))}


def _unsealed(plain: Any, to_front: ValidatorFunctionWrapHandler) -> Any:
    """A file without seals, as of version 1, is taken at its word."""
    if not isinstance(plain, dict) or "seals" not in plain:
        return to_front(plain)
    seals = plain.pop("seals")
    if not isinstance(systems := plain.get("systems"), list) or not isinstance(seals, list):
        return to_front(plain | {"seals": seals})  # which says what is wrong
    if (found := list(map(_seal, systems))) == seals:
        return to_front(plain)
    front = to_front(plain | {"training": None, "objectives": ()})
    pairs = zip(front, found, strict=True)
    return replace(
        front, systems=tuple(s if seal in seals else s.with_intervals(None) for s, seal in pairs)
    )


def _seal(system: Any) -> str:
    """Neither the layout counts, nor the order of keys, nor whether 1.0 is written as 1."""
    numbers_alike = json.loads(to_json(system), parse_int=float)
    return hashlib.sha256(json.dumps(numbers_alike, sort_keys=True).encode()).hexdigest()[:16]


SealedFront = Annotated[Front, WrapValidator(_unsealed), WrapSerializer(_sealed)]
"""A front in a file. If its systems were edited there, it loads without what was measured."""
