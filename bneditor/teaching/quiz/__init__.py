"""Seeded questions about any network, aimed at the mistakes that learners are known to make."""
