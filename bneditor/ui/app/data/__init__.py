"""Bringing data into a window, and the dialogs that go with them."""
