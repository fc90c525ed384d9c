"""The pane in which a lesson is read, written and reordered."""
