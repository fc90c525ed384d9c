"""Explanations in words, with the user's own names. Each is a report of plain blocks."""
