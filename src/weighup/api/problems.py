"""Ways to get a problem."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from weighup import problem as core
from weighup.api.priors import Prior, core_prior
from weighup.beliefs.polytope import uniform_weights
from weighup.errors import InputError, unknown
from weighup.files import problems
from weighup.files.objects import arrays_as_document, as_document, rows_as_statements
from weighup.files.priors import with_prior
from weighup.files.problems import save_problem
from weighup.files.reading import FOR_SOME, Reading
from weighup.numerics import Array, random_for
from weighup.presentation.blocks import Block, Shown
from weighup.presentation.problems import introduction, reading_as_dict


@dataclass(frozen=True, repr=False)
class Problem(Shown):
    """A decision, a prior, and what is known for sure. Make one with `load`, `from_dict` or `from_arrays`."""

    _core: core.Problem

    @property
    def title(self) -> str:
        return self._core.title

    @property
    def unknowns(self) -> tuple[str, ...]:
        """The criteria whose weights, or the utilities, that an interview learns."""
        return self._core.decision.model.names

    @property
    def notes(self) -> tuple[str, ...]:
        """What was left out, and why."""
        return self._core.notes

    @property
    def reading(self) -> dict[str, Any]:
        """How its file was understood: each criterion's direction, the guesses made, and other notes."""
        return reading_as_dict(self._core)

    def to_dict(self) -> dict[str, Any]:
        """A copy of the problem file's content, which `from_dict` accepts."""
        return dict(as_document(self._core.document))

    def save(self, path: str | Path, *, force: bool = False) -> None:
        """As a problem file that stands alone. Unless forced, it replaces only a problem file."""
        save_problem(self._core, path, force)

    def blocks(self) -> list[Block]:
        return introduction(self._core)


@dataclass(frozen=True, repr=False)
class Draft:
    """What was made of a file: its content so far, each guess, and each fault with its place."""

    _core: problems.Draft

    @property
    def problem(self) -> Problem | None:
        """None if there are faults."""
        return Problem(self._core.problem) if self._core.problem else None

    def to_dict(self) -> dict[str, Any]:
        return {
            "content": as_document(self._core.content),
            "guesses": [guess.to_dict() for guess in self._core.guesses],
            "faults": [fault.to_dict() for fault in self._core.faults],
        }

    def __repr__(self) -> str:
        return repr(self.problem) if self.problem else "\n".join(map(str, self._core.faults))


def draft(source: Any, *, prior: Prior | str | Path | None = None, **reading: Any) -> Draft:
    """As `load`, but a file's faults are returned and not raised."""
    if strange := sorted(reading.keys() - {each.name for each in fields(Reading)}):
        raise InputError(
            unknown("keyword", strange[0], ["parameters", "given", "classic", *sorted(FOR_SOME)])
        )
    stated = Reading(None if prior is None else core_prior(prior), **reading)
    read = problems.frame_draft if hasattr(source, "columns") else problems.file_draft
    return Draft(read(source, stated))


def load(source: Any, *, prior: Prior | str | Path | None = None, **reading: Any) -> Problem:
    """A bundled example by name, any supported file, or a DataFrame. See docs/python.md for the keywords."""
    return Problem(draft(source, prior=prior, **reading)._core.accepted())


def from_dict(content: Mapping[str, Any]) -> Problem:
    """The content of a problem file as Python objects. A NumPy array as a cell holds its draws."""
    return Problem(problems.document_draft(as_document(content)).accepted())


def from_arrays(
    levels: ArrayLike,
    *,
    worst: ArrayLike | None = None,
    best: ArrayLike | None = None,
    better: Sequence[str] | None = None,
    options: Sequence[str] | None = None,
    criteria: Sequence[str] | None = None,
    **rest: Any,
) -> Problem:
    """`levels` is (options, criteria), or (draws, options, criteria) for joint draws.

    Give each criterion's `worst` and `best`, or say which is `better`: "higher" or "lower".
    Other keywords are keys of a problem file, such as `title` and `known`.
    """
    return from_dict(arrays_as_document(levels, worst, best, better, options, criteria) | rest)


def sample_weights(A: ArrayLike, b: ArrayLike, size: int = 10_000, seed: int = 0) -> Array:
    """(size, criteria), uniform over the weights that sum to 1 and satisfy `A @ w <= b`."""
    statements, criteria = rows_as_statements(A, b, size, seed)
    return uniform_weights(statements, criteria, size, random_for(seed, 0, "weights")).T


def core_problem(problem: Problem | str | Path, prior: Prior | str | Path | None = None) -> core.Problem:
    """What the inner layers take, from whatever a public function was given."""
    if not isinstance(problem, Problem):
        return load(problem, prior=prior)._core
    return problem._core if prior is None else with_prior(problem._core, core_prior(prior))
