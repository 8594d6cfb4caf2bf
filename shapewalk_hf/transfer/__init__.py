"""Carrying a change of the program over to the mesh that it was fitted to."""
