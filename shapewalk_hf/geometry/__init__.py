"""Solids, sampling, distances, rendering and mesh files. Knows nothing of furniture."""
