"""The graphics scene and the gestures on it."""
