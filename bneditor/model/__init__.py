"""The immutable model: network, tables, diagram and evidence."""
