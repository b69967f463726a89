"""Figures of a model or a front. Each takes `ax=` and returns the Axes."""

from evofuzzy.plot.fronts import front
from evofuzzy.plot.models import predictions, sets

__all__ = ["front", "predictions", "sets"]
