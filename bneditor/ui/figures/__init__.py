"""Figures, slides, worksheets and web pages, drawn by the painters of the screen."""
