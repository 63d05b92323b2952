"""Limits on input. Each is well above what people really bring; past one, reading stops at once."""

MOST_BYTES = 64 * 2**20
MOST_DEPTH = 60
MOST_VALUES = 5_000_000  # in a document, with aliases expanded
MOST_OPTIONS = 20_000
MOST_CRITERIA = 100
MOST_CELLS = 1_000_000
MOST_STATEMENTS = 1_000
MOST_FAULTS_SHOWN = 30
