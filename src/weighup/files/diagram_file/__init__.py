"""A problem file that holds an influence diagram."""
