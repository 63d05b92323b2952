"""Chajewska, Koller and Parr (2000)."""
