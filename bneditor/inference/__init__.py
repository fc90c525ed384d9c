"""Exact inference by planned pairwise contractions."""
