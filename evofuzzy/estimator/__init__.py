"""What all estimators share: input checks, selection from a front, and progress."""
