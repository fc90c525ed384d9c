"""Presenting: a window of its own over a copy of the model, so nothing in it can be saved."""
