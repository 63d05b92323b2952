"""Goals, and the methods that score questions and say when to stop."""
