"""What all estimators share: input checks, training rows, selection from a front, intervals."""
