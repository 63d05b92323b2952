"""What each row below a table's header is: an option, or directions, units, ranges, weights or a summary."""

from collections import Counter
from collections.abc import Sequence

from weighup.errors import InputError, unknown
from weighup.files.guesses import Doubt, Guess, Ruling, asked, setting
from weighup.files.reading import folded
from weighup.files.sheets import row_evidence
from weighup.files.sheets.candidates import SuspectRows
from weighup.files.sheets.columns import Column
from weighup.files.sheets.evidence import Strength, Suspicion
from weighup.files.sheets.grids import SheetCell
from weighup.files.sheets.notation import text_of
from weighup.files.sheets.numbers import Numbers
from weighup.files.sheets.sheet import Sheet
from weighup.files.sheets.summaries import rows_of_summaries
from weighup.files.sheets.words import DIRECTIONS, OTHER_DIRECTIONS, Label, is_value, word_in

CONTENTS = {
    "direction": "directions",
    "unit": "units",
    "worst": "the worst levels",
    "best": "the best levels",
    "weights": "weights",
}
MEANINGS = {
    "option": "It is an option",
    **{role: f"It holds {content}" for role, content in CONTENTS.items()},
    "ignore": "Leave it out",
}
USES_OF_WEIGHTS: dict[Ruling, str] = {
    "ignore": "Leave them out, and ask",
    "prior": "Start from them, and ask",
    "known": "Take them as certain",
}
# Each looks only at the rows that those before it have left as options.
SEARCHES = (
    row_evidence.rows_of_words,
    row_evidence.rows_of_signs,
    row_evidence.rows_of_ends,
    row_evidence.rows_of_weights,
    row_evidence.rows_of_weighted_scores,
    rows_of_summaries,
)
LONGEST_KEY = 40  # characters of a row's label; a longer one is awkward to type in a setting


class Rows:
    """Gives each row its role: the one that is stated, or else the one that its label and cells agree on."""

    def __init__(
        self, sheet: Sheet, columns: Sequence[Column], naming: Column | None, numbers: Numbers
    ) -> None:
        self._sheet = sheet
        self._grid = sheet.grid
        self._columns = columns
        self._numbers = numbers
        self._labels = {row: self._label(row, naming) for row in range(1, len(sheet.grid.rows))}
        self._label_counts = Counter(label.text for label in self._labels.values())
        self._stated = self._stated_roles()
        self._roles = dict.fromkeys(self._labels, "option") | self._stated
        self.special = self._special()
        for search in SEARCHES:
            for row, evidence in search(self._candidates()):
                self._judge(row, evidence)
            self.special = self._special()
        self.weights_use = self._asked_use_of_weights()

    @property
    def options(self) -> list[int]:
        return [row for row, role in self._roles.items() if role == "option"]

    def key(self, row: int) -> str:
        """What a user calls it: its label if no other has it, or else its place."""
        text = self._labels[row].text
        is_own = text and len(text) < LONGEST_KEY and self._label_counts[text] == 1
        return text if is_own else str(self._grid.at(row))

    def cell(self, role: str, column: Column) -> SheetCell:
        """Blank if no row has that role."""
        return self._grid.rows[self.special[role]][column.number] if role in self.special else ""

    def direction(self, column: Column) -> str | None:
        """As the sheet gives it: higher, lower or ignore."""
        return (DIRECTIONS | OTHER_DIRECTIONS).get(word_in(self.cell("direction", column)))

    def better(self, column: Column) -> str | None:
        """Higher or lower, as the user or else the sheet gives it."""
        if column.is_among(self._sheet.reading.minimize):
            return "lower"
        if column.is_among(self._sheet.reading.maximize):
            return "higher"
        direction = self.direction(column)
        return None if direction == "ignore" else direction

    def _label(self, row: int, naming: Column | None) -> Label:
        cells = self._grid.rows[row]
        if naming and cells[naming.number] != "":
            return Label(text_of(cells[naming.number]))
        valued = set(self._numbers.columns)
        texts = (text_of(cell) for column, cell in enumerate(cells) if column not in valued)
        text = next((text for text in texts if text and not is_value(text)), "")
        return Label(text, is_missing=naming is not None)

    def _stated_roles(self) -> dict[int, str]:
        reading = self._sheet.reading
        roles: dict[int, str] = {}
        for name, role in (dict.fromkeys(reading.ignore, "ignore") | dict(reading.rows)).items():
            if role not in MEANINGS:
                raise InputError(f"--row: {unknown('role', role, MEANINGS)}")
            rows = [row for row, label in self._labels.items() if folded(label.text) == folded(name)]
            if name in reading.rows:
                rows = rows or [row for row in self._labels if self._grid.is_place_of(row, name)]
                if not rows:
                    raise InputError(f"--row: {unknown('row', name, self._label_counts)}")
            roles |= dict.fromkeys(rows, role)
        return roles

    def _candidates(self) -> SuspectRows:
        directions = {column.number: self.better(column) for column in self._columns}
        return SuspectRows(self._grid, self._numbers, self._labels, self.options, self.special, directions)

    def _judge(self, row: int, evidence: Suspicion) -> None:
        if row in self._stated:
            return
        if self._labels[row].is_missing and evidence.cells == Strength.STRONG:
            evidence = evidence._replace(label=Strength.STRONG)  # an option would have a name
        if evidence.is_enough_to_guess:
            self._guess(row, evidence)
        elif evidence.is_enough_to_ask:
            self._ask(row, evidence)

    def _guess(self, row: int, evidence: Suspicion) -> None:
        role = self._roles[row] = evidence.role
        # Directions and units in words need no guessing, and weights are told of with what is made of them.
        if not evidence.finding or role == "weights":
            return
        where = self._grid.at(row)
        text = self._labels[row].text
        named = f"{where} ({text[:LONGEST_KEY]!r})" if text else where
        what = f"Left out {named}" if role == "ignore" else f"Read {named} as {CONTENTS[role]}"
        overrule = (setting("rows", "option", self.key(row)),)
        self._sheet.guesses.append(Guess(what, where, evidence.finding, overrule))

    def _ask(self, row: int, evidence: Suspicion) -> None:
        text = self._labels[row].text
        question = f"is {repr(text) if text else 'this'} an option? {evidence.sentence}"
        roles = [role for role in ("option", evidence.role, "ignore") if role not in self.special]
        choices: dict[Ruling, str] = {role: MEANINGS[role] for role in roles}
        doubt = Doubt.about("rows", self._grid.at(row), question, choices, subject=self.key(row))
        self._roles[row] = self._stated[row] = str(asked(doubt, self._sheet.reading))

    def _asked_use_of_weights(self) -> str | None:
        """Only at a terminal, where the answer may also be that the row was wrongly taken for weights."""
        reading = self._sheet.reading
        row = self.special.get("weights")
        if row is None or reading.weights or not reading.ask:
            return None
        choices = dict(USES_OF_WEIGHTS)
        settings = [setting("weights", use) for use in choices]
        if row not in self._stated:
            choices["option"] = MEANINGS["option"]
            settings.append(setting("rows", "option", self.key(row)))
        question = f"what should be done with the weights in {self.key(row)!r}?"
        answer = asked(Doubt(self._grid.at(row), question, choices, tuple(settings)), reading)
        if answer != "option":
            return str(answer)
        self._roles[row] = "option"
        del self.special["weights"]
        return None

    def _special(self) -> dict[str, int]:
        special: dict[str, int] = {}
        for row, role in self._roles.items():
            if role in CONTENTS and special.setdefault(role, row) != row:
                fix = setting("rows", "ignore", self.key(row))
                raise InputError(f"{self._grid.at(row)} is a second {role} row; leave one out, as with {fix}")
        return special
