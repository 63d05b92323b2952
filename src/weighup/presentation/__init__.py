"""Wording and figures, written once for every place that shows them."""
