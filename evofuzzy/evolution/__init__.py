"""Search that knows no fuzzy set: random numbers, the Pareto archive and budgets."""
