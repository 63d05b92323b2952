"""Policies: how a belief is updated, what is asked next, and when to stop."""
