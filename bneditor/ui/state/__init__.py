"""What a window knows: document, selection, live answers and actions."""
