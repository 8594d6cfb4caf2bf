"""Descriptions of whole shapes: their graphs, the shapes that they ask for, and what is true of a shape."""
