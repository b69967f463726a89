"""The default search for word rules: annealing whose moves cost one rule and not a whole model."""
