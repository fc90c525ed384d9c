"""Other programs' formats, a module each. They read through `Importer`, and write an `Export`."""
