"""Kinds of conclusion, each a class behind the protocol in `kind.py`.

Rules either compete for a row (`competing.py`): `words` and `linear`, which average, `terms` and
`classes`. Or their effects add up (`summing.py`): `additive`, `multiplying` and `evidence`.
"""

from typing import Annotated, TypeAlias

from pydantic import Discriminator

from evofuzzy.fuzzy.outputs.additive import AdditiveOutput
from evofuzzy.fuzzy.outputs.classes import ClassOutput
from evofuzzy.fuzzy.outputs.evidence import EvidenceOutput
from evofuzzy.fuzzy.outputs.kind import Fitting
from evofuzzy.fuzzy.outputs.linear import LinearOutput
from evofuzzy.fuzzy.outputs.multiplying import MultiplyingOutput
from evofuzzy.fuzzy.outputs.terms import TermOutput
from evofuzzy.fuzzy.outputs.words import WordOutput

Output: TypeAlias = Annotated[
    AdditiveOutput
    | MultiplyingOutput
    | EvidenceOutput
    | WordOutput
    | LinearOutput
    | ClassOutput
    | TermOutput,
    Discriminator("kind"),
]

__all__ = [
    "AdditiveOutput",
    "ClassOutput",
    "EvidenceOutput",
    "Fitting",
    "LinearOutput",
    "MultiplyingOutput",
    "Output",
    "TermOutput",
    "WordOutput",
]
