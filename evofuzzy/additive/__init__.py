"""Hedge rules whose effects add up."""
