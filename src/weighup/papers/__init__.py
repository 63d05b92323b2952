"""The two published methods, each a policy with its own settings and stop."""
