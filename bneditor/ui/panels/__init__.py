"""The side panel's tabs."""
