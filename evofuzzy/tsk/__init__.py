"""Learners of rules that conclude linear functions."""
