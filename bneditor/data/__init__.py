"""From cases to a network: reading, counting, testing, learning, predicting and sampling."""
