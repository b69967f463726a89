"""Methods, held-out evaluation, plans, their runner and store, and statistics."""
