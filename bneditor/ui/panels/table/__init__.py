"""The Table tab: one node's name, states, parents and numbers."""
