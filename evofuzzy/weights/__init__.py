"""Rule weights: the weighted classifier, and the genetic tuner for any model."""
