"""Theme and small pieces that know nothing of the document."""
