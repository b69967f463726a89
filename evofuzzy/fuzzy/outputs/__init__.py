"""Kinds of conclusion. Each owns its aggregation, its text and its explanation."""

from typing import Annotated, TypeAlias

from pydantic import Discriminator

from evofuzzy.fuzzy.outputs.classes import ClassOutput
from evofuzzy.fuzzy.outputs.linear import LinearOutput
from evofuzzy.fuzzy.outputs.terms import TermOutput
from evofuzzy.fuzzy.outputs.words import WordOutput

Output: TypeAlias = Annotated[
    WordOutput | LinearOutput | ClassOutput | TermOutput, Discriminator("kind")
]

__all__ = ["ClassOutput", "LinearOutput", "Output", "TermOutput", "WordOutput"]
