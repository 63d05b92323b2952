"""Van Valkenhoef and Tervonen (2013)."""
