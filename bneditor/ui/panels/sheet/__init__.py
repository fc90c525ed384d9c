"""A scrolling sheet of painted text, chips and bars, which the Live and Explain tabs fill."""
