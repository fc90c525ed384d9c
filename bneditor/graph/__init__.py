"""What follows from the arrows alone: separation, blankets and layout."""
