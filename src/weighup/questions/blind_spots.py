"""What a catalogue of gambles cannot measure, although the decision depends on it.

A family of gambles measures where its middle outcome lies between the other two. Near one person's
utilities that is a linear constraint, so the directions that no family sees are a null space.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from weighup.decisions.diagrams.diagram import Diagram
from weighup.decisions.outcomes import BEST, WORST
from weighup.numerics import Array, kernel
from weighup.questions.gamble_families import Gambles

MOST_PEOPLE, FEWEST_PEOPLE = 60, 2  # that are tried; between these, EFFORT decides
EFFORT = 2000  # people times unknowns
COMMON = 0.05  # of people
STEP = 1e-4  # of an unknown's range
NO_LENGTH = 1e-9  # a shorter gradient is only rounding
UNSEEN, NOTICEABLE = 1e-6, 1e-3  # lengths along a direction, of gradients of length 1


@dataclass(frozen=True, eq=False)
class _Person:
    rows: Array  # the outcomes that are considered, in rising order
    utilities: Array  # (rows,)
    gradients: Array  # (rows, unknowns)

    @classmethod
    def of(cls, diagram: Diagram, rows: Array, sample: Array) -> "_Person":
        here = sample[:, None].astype(np.float64)
        low, high = diagram.model.ranges
        steps = np.diag(STEP * (high - low))
        rises = diagram.model.features(here + steps, rows) - diagram.model.features(here - steps, rows)
        utilities = diagram.model.features(here, rows)[:, 0]
        return cls(rows, utilities / diagram.scale, rises / (2 * STEP * diagram.scale))

    def measured(self, triples: Array, two_risks: Array | bool = False) -> Array:
        """(triples, unknowns): the direction that each measures, or zeros if the answer is foregone."""
        middle, better, worse = np.searchsorted(self.rows, triples).T
        whole = self.utilities[better] - self.utilities[worse]
        part = self.utilities[better] - self.utilities[middle]
        is_open = (part >= 0) & (whole > 0) & (two_risks | (part <= whole))
        return _directions(self.gradients, middle, better, worse, whole * is_open, part * is_open)


class BlindSpots:
    """For some people from the prior. `rows` are the problem's own outcomes that are considered."""

    def __init__(
        self, diagram: Diagram, catalogues: Sequence[Gambles], prior_samples: Array, rows: Array
    ) -> None:
        triples = np.concatenate([each.triples for each in catalogues])
        two_risks = np.concatenate([each.two_risks for each in catalogues])
        count = int(np.clip(EFFORT // len(prior_samples), FEWEST_PEOPLE, MOST_PEOPLE))
        places = np.linspace(0, prior_samples.shape[1] - 1, count).astype(int)
        with_ends = np.union1d(rows, [BEST, WORST])
        self._found: list[tuple[_Person, Array]] = []
        for place in places:
            person = _Person.of(diagram, with_ends, prior_samples[:, place])
            unseen = _null_space(person.measured(triples, two_risks))
            needed = _needed(diagram, person, rows) @ unseen
            if (np.linalg.norm(needed, axis=1) > NOTICEABLE).any():
                self._found.append((person, unseen))
        self.are_common = len(self._found) > COMMON * count

    def seen_by(self, catalogue: Gambles) -> Array:
        """For each of its families: whether it measures some of what is unseen."""
        helps = np.zeros(len(catalogue.triples), dtype=bool)
        for person, unseen in self._found:
            measured = person.measured(catalogue.triples, catalogue.two_risks)
            helps |= np.linalg.norm(measured @ unseen, axis=1) > NOTICEABLE
        return helps


def _needed(diagram: Diagram, person: _Person, rows: Array) -> Array:
    """(rows, unknowns): the directions in which a change could change the decision."""
    places = np.searchsorted(person.rows, rows)
    if not diagram.outcomes_are_whole or len(rows) < 3:
        return _of_length_one(person.gradients[places])
    # Stretching or shifting all utilities alike changes no decision, so only their proportions matter.
    top, bottom = rows[person.utilities[places].argmax()], rows[person.utilities[places].argmin()]
    return person.measured(np.column_stack([rows, np.full_like(rows, top), np.full_like(rows, bottom)]))


def _of_length_one(directions: Array) -> Array:
    lengths = np.linalg.norm(directions, axis=1, keepdims=True)
    return np.asarray(
        np.divide(directions, lengths, out=np.zeros_like(directions), where=lengths > NO_LENGTH)
    )


@kernel
def _directions(
    gradients: Array, middle: Array, better: Array, worse: Array, whole: Array, part: Array
) -> Array:
    """(triples, unknowns): the gradient of each `part / whole`, with length 1 or 0."""
    directions = np.empty((len(middle), gradients.shape[1]))
    for triple in range(len(middle)):
        direction, square = directions[triple], 0.0
        top, between, bottom = gradients[better[triple]], gradients[middle[triple]], gradients[worse[triple]]
        for unknown in range(len(direction)):
            of_part, of_whole = top[unknown] - between[unknown], top[unknown] - bottom[unknown]
            direction[unknown] = of_part * whole[triple] - of_whole * part[triple]
            square += direction[unknown] * direction[unknown]
        factor = 1 / np.sqrt(square) if square > NO_LENGTH * NO_LENGTH else 0.0
        for unknown in range(len(direction)):
            direction[unknown] *= factor
    return directions


def _null_space(directions: Array) -> Array:
    """(unknowns, dimensions)."""
    squares, vectors = np.linalg.eigh(directions.T @ directions)
    return np.asarray(vectors[:, squares < UNSEEN**2 * max(len(directions), 1)])
