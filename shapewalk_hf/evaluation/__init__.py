"""The benchmark: frozen test chains, metrics, controls and reports."""
