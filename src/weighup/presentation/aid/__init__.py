"""A decision aid that works offline."""
