"""The editor. No other package imports Qt."""
