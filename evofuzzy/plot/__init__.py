"""Figures of a model or a front.

Each draws on `ax`, or in a new figure, and returns the Axes.
"""

from evofuzzy.plot.fronts import front
from evofuzzy.plot.models import confusion, predictions, sets
from evofuzzy.plot.surfaces import firing, regions, response
from evofuzzy.plot.training import learning_curve, merging

__all__ = [
    "confusion",
    "firing",
    "front",
    "learning_curve",
    "merging",
    "predictions",
    "regions",
    "response",
    "sets",
]
