"""Search that knows no fuzzy set: budgets, the Pareto archive, generations and users' hooks."""
