"""From edits to instructions."""
