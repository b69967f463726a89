"""Learners of rules that conclude words."""
