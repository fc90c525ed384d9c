"""Reading and writing model files, one module a format."""
