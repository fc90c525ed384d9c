"""Start-up, the window and its commands."""
