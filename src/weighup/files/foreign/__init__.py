"""Other tools' formats. Each reader gives the content of a problem file."""
