"""Each kind of question, and how people answer."""
