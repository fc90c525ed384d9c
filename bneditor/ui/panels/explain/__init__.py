"""The Explain tab: the reports of the teaching package, painted."""
