"""A report to defend."""
