"""Anchors, chains, splits and the `datasets` builder. Imports no torch."""
