"""FALCON: self-organising fuzzy neural networks (Lin and Lee 1991)."""
