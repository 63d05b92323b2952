"""Simulated people, and experiments on them."""
