"""The columns that say what each row is about: its draw, its strategy, and perhaps a subgroup and a state."""

import re
from dataclasses import dataclass, replace

from weighup.errors import InputError
from weighup.files.cells import PLAIN
from weighup.files.guesses import Doubt, Ruling, asked
from weighup.files.limits import MOST_HEALTH_STATES, MOST_STRATEGIES, MOST_SUBGROUPS
from weighup.files.reading import Reading
from weighup.files.sheets.notation import is_blank, text_of
from weighup.files.sheets.sheet import Sheet
from weighup.files.sheets.years import words
from weighup.files.sheets.years.fields import WHOLE_NUMBER, SheetColumn, combinations
from weighup.guesses import Guess


@dataclass(frozen=True)
class Keys:
    strategy: SheetColumn
    draw: SheetColumn | None = None
    state: SheetColumn | None = None  # in the long form
    subgroups: tuple[SheetColumn, ...] = ()

    @property
    def fields(self) -> list[SheetColumn]:
        return [each for each in (*self.subgroups, self.draw, self.strategy, self.state) if each]

    def about(self, line: int) -> str:
        """Such as: draw 3, 'Warfarin'."""
        parts = [
            f"draw {each.label_at(line)}" if each is self.draw else repr(each.label_at(line))
            for each in self.fields
        ]
        return ", ".join(parts)


def headed_keys(fields: list[SheetColumn], reading: Reading) -> Keys | None:
    """As far as the headings and the user name them. None if no column could name the strategies."""
    free = [each for each in fields if not each.entry_in(reading.read) and not each.is_among(reading.ignore)]

    def found(way: str, pattern: re.Pattern[str]) -> list[SheetColumn]:
        stated = [each for each in fields if each.entry_in(reading.read) == way]
        # A state can be called Treatment or Run, and then its column holds years.
        named = [each for each in free if each.is_headed(pattern) and _could_label(each)]
        return stated or sorted(named, key=lambda each: each.holds_numbers)

    draws = [each for each in found("draw", words.DRAW) if each.entry_in(reading.read) or _repeats(each)]
    draws.sort(key=lambda each: -len(each.labels))  # an `id` beside them may be the strategy's
    states = found("states", words.STATE)
    texts = [
        each
        for each in free
        if each.sample and not each.holds_numbers and not each.is_headed(words.SUBGROUP)
        if each not in (*draws, *states)
    ]
    with_anchors = [each for each in texts if any(words.anchor_in(str(cell)) for cell in each.sample)]
    strategies = found("strategy", words.STRATEGY) or [each for each in texts if each not in with_anchors]
    if not strategies and fields[0].grid.is_transposed:
        strategies = fields[:1]  # under whatever the corner says
    if not strategies:
        return None
    states = [each for each in (*states, *with_anchors) if each is not strategies[0]]
    return Keys(strategies[0], next(iter(draws), None), next(iter(states), None))


def _could_label(field: SheetColumn) -> bool:
    numbers = [text_of(cell) for cell in field.sample if PLAIN.fullmatch(text_of(cell).replace(",", "."))]
    return bool(field.sample) and all(map(WHOLE_NUMBER.fullmatch, numbers))


def _repeats(field: SheetColumn) -> bool:
    return len(field.labels) < len(field.cells)


def all_keys(sheet: Sheet, fields: list[SheetColumn], keys: Keys) -> tuple[Keys, list[SheetColumn]]:
    """With whatever else tells the rows apart, and then the other columns."""
    reading = sheet.reading
    rest = []
    for field in fields:
        way = field.entry_in(reading.read)
        if field in keys.fields or field.is_among(reading.ignore):
            continue
        why = None if way else _adds_nothing(field, keys)
        if why:
            overrule = "If it holds years, give --read with COLUMN=state."
            sheet.guesses.append(Guess(f"Left out {field.key!r}", field.where, why, overrule))
        elif way == "subgroup" or (not way and field.is_headed(words.SUBGROUP)):
            keys = replace(keys, subgroups=(*keys.subgroups, field))
        else:
            rest.append(field)
    keys = _with_unnamed_key(sheet, keys, rest)
    _check(sheet, keys)
    return keys, [field for field in rest if field not in keys.fields]


def _adds_nothing(field: SheetColumn, keys: Keys) -> str | None:
    if field.is_headed(words.SUBGROUP):
        if len(field.labels) == 1:
            return f"it is {field.labels[0]!r} in every row"
        twins = list(keys.subgroups)
    elif not field.holds_whole_numbers:
        return None
    else:
        pairs = ((keys.strategy, words.STRATEGY), (keys.state, words.STATE), (keys.draw, words.DRAW))
        twins = [key for key, pattern in pairs if key and field.is_headed(pattern)]
        if field.is_headed(words.DRAW):
            twins = keys.fields
        is_headed_so = re.fullmatch(r"|x|v?1|row|no|#|unnamed: 0", words.plain(field.heading))
        if (is_headed_so or field.is_headed(words.DRAW)) and not _repeats(field):
            return "it numbers the rows"
    for twin in twins:
        if combinations([twin, field]) == len(twin.labels):
            return f"it follows from {twin.key!r}"
    return None


def _with_unnamed_key(sheet: Sheet, keys: Keys, rest: list[SheetColumn]) -> Keys:
    """Where most rows repeat another's keys, some other column may tell them apart."""
    lines = len(keys.strategy.cells)
    if 2 * combinations(keys.fields) > lines + 1:
        return keys
    for field in rest:
        is_cycle = field.is_headed(words.CYCLE)
        if not (is_cycle or field.holds_whole_numbers or not field.holds_numbers):
            continue
        if not _repeats(field) or combinations([*keys.fields, field]) < lines:
            continue
        if is_cycle:
            cause = (
                f"{field.key!r} gives a row for each cycle; add up the years in each state over all cycles"
            )
            sheet.faults.add((), cause, field.where)
            sheet.faults.raise_any()
        choices: dict[Ruling, str] = {"subgroup": "It names subgroups of patients"}
        if not keys.draw:
            choices = {"draw": "It numbers the PSA draws"} | choices
        if not keys.state:
            choices["states"] = "It names the health states"
        question = f"each strategy has several rows, which {field.key!r} tells apart. What does it hold?"
        way = asked(Doubt.about("read", field.where, question, choices, subject=field.key), sheet.reading)
        if way == "subgroup":
            return replace(keys, subgroups=(*keys.subgroups, field))
        return replace(keys, draw=field) if way == "draw" else replace(keys, state=field)
    return keys


def _check(sheet: Sheet, keys: Keys) -> None:
    for field in keys.fields:
        # A strategy can be called None.
        blanks = {label for label in field.labels if is_blank(label) and label.lower() != "none"}
        if not blanks:
            continue
        for line in range(len(field.cells)):
            if field.label_at(line) in blanks:
                sheet.faults.add((field.key,), "is blank; every row needs one", field.at(line))
    sheet.faults.raise_any()
    if len(keys.strategy.labels) < 2:
        raise InputError(f"{keys.strategy.key!r} names only one strategy, so there is nothing to choose")
    if len(keys.strategy.labels) > MOST_STRATEGIES:
        raise InputError(f"{keys.strategy.key!r} names more than the limit of {MOST_STRATEGIES:,} strategies")
    if keys.state and len(keys.state.labels) > MOST_HEALTH_STATES:
        raise InputError(f"{keys.state.key!r} names more than the limit of {MOST_HEALTH_STATES} states")
    count = 1
    for field in keys.subgroups:
        count *= len(field.labels)
        if count > MOST_SUBGROUPS:
            cause = (
                f"{field.key!r} makes more than the limit of {MOST_SUBGROUPS} subgroups; "
                "average over it first, or leave it out with --ignore if it tells no rows apart"
            )
            sheet.faults.add((), cause, field.where)
            sheet.faults.raise_any()
