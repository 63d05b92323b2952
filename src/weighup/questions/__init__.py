"""Each kind of question."""
