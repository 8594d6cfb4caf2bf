"""A user's own mesh or file, held so that it can be written back with nothing but its geometry changed."""
