"""The editors that users call."""
