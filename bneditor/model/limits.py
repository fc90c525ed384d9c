"""Sizes past which a file or an edit is refused, before anything is allocated."""

FILE_BYTES = 512 * 2**20
NESTING = 100  # of XML elements, and of braces
ELEMENTS = 3_000_000  # of XML
ARROWS = 500_000  # in a graph without tables
NODES = 50_000
STATES = 10_000
PARENTS = 48
CAUSES = 1_000  # parents of a node that has no table
RESULTS = 1_000  # of a function
INPUT = 1e9  # what a state counts as, in a function
EQUATIONS = 2**16  # of a continuous node, and the components of a mixture
VALUE = 1e50  # of a continuous node or its parameters
TABLE_CELLS = 2**22
NETWORK_CELLS = 2**24
JSON_VALUES = 3 * NETWORK_CELLS  # a number and a count for each cell, and ample room for the rest
NAME_LENGTH = 1_000
STEPS = 1_000
CAPTION_LENGTH = 5_000
COORDINATE = 1e8
DATA_BYTES = 2**32
WORKBOOK_BYTES = 2**31  # unpacked
COLUMNS = 10_000  # of data
DATA_CELLS = 250_000_000
SAVED_CELLS = 100_000  # of data in a model's file
COUNT = 10**12  # of the cases that one row stands for
