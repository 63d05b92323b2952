"""What follows from a belief without asking more."""
