"""The default search: annealing chains whose moves cost one rule and not a whole model."""
