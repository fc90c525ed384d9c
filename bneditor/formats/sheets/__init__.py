"""Tables of data in CSV, TSV and spreadsheets, read as text."""
