"""Influence diagrams, and their exact solver."""
