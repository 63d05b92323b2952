"""Opens a problem. Every source becomes the content of a problem file, which one reader then checks."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from weighup import examples
from weighup.errors import InputError, unknown
from weighup.files.diagram_file.reader import read_diagram
from weighup.files.directions import with_directions
from weighup.files.faults import Fault, Faults, Refusal
from weighup.files.health_file.subgroups import read_health_by_subgroup
from weighup.files.outputs import Output, check_output
from weighup.files.paths import checked_path
from weighup.files.priors import prior_as_dict, with_own_prior
from weighup.files.reading import FOR_SOME, FOR_TABLES, Reading, Source
from weighup.files.sheets.sources import is_sheet
from weighup.files.sheets.tables import read_frame
from weighup.files.sources import file_source, followed, sheet_source_for_interview
from weighup.files.standing_ranges import with_standing_ranges
from weighup.files.stated_weights import left_out, with_weights
from weighup.files.storage import write_atomically
from weighup.files.study_section import read_plan
from weighup.files.table_file import read_table
from weighup.files.unsettled import refuse_unsettled
from weighup.files.yaml_text import Lines, as_yaml
from weighup.guesses import Guess, Setting
from weighup.problem import Problem, TableProblem


@dataclass(frozen=True)
class Draft:
    """What was made of a file, as far as it could be read."""

    content: Any  # of a problem file; None if nothing could be read
    guesses: Sequence[Guess]
    faults: Sequence[Fault]
    problem: Problem | None = None  # if there are no faults
    source: str = ""  # the file that was read, with its sheet if it has several

    def accepted(self) -> Problem:
        if not self.problem:
            raise Refusal(self.faults)
        return self.problem


def find(name: str | Path) -> Path:
    """A file, or else a bundled example."""
    path = checked_path(name)
    if not path.is_file() and str(name) in examples.paths():
        return examples.paths()[str(name)]
    if not path.exists() and not path.suffix and len(path.parts) == 1:
        raise InputError(f"{name}: no such file, and {unknown('example', str(name), examples.paths())}")
    return path


def file_draft(name: str | Path, reading: Reading) -> Draft:
    """Of a file or a bundled example. Its faults are returned, and not raised."""

    def read() -> Source:
        path = find(name)
        if reading.earlier_ignored is not None and is_sheet(path):
            return sheet_source_for_interview(path, str(name), reading)
        return file_source(path, str(name), reading)

    return _draft(read, reading)


def frame_draft(frame: Any, reading: Reading) -> Draft:
    return _draft(lambda: read_frame(frame, reading), reading)


def content_draft(content: Any, path: Path, text: str = "") -> Draft:
    """Of content for the problem file at `path`. If that has its `text`, faults name their lines."""
    source = Source(path.name, content, Lines(text)) if text else Source(path.name, content)
    return _draft(lambda: followed(source, path.parent, Reading()), Reading())


def document_draft(document: Any) -> Draft:
    return _draft(lambda: followed(Source("", document), Path(), Reading()), Reading())


def save_problem(problem: Problem, name: str | Path, force: bool = False) -> None:
    """As a problem file, but only if it could be opened again."""
    from weighup.files.foreign.formats import foreign_suffixes

    path = check_output(name, Output.PROBLEM, force)
    if is_sheet(path) or path.suffix.lower() in foreign_suffixes():
        raise InputError(f"{path}: would be opened as a {path.suffix} file; end its name in .yaml")
    try:
        text = as_yaml(problem.document)
    except InputError as error:
        raise InputError(f"{path}: not written, since it could not be opened again: {error}") from None
    write_atomically(path, text)


def build_problem(document: Any, faults: Faults) -> Problem:
    """From a document that points to nothing else."""
    if isinstance(document, dict) and document.get("study") is not None:
        read_plan(document["study"], faults)
    problem = _reader(document)(document, faults)
    with faults.at("classic"):
        problem = problem.made_classic() if problem.classic else problem
    return with_own_prior(problem, faults)


def with_ranges_held(problem: Problem, faults: Faults) -> Problem:
    """For a problem that its author may revise. One inside a stored file stands still as it is."""
    refuse_unsettled(problem.guesses, faults)
    if not (held := with_standing_ranges(problem, faults)):
        return problem
    document, guess = held
    return replace(build_problem(_noting(document, [guess]), faults), guesses=(*problem.guesses, guess))


def with_given(document: Mapping[str, Any], given: Mapping[str, object]) -> dict[str, Any]:
    """With more findings, or decisions already taken. They come last, so that they win over earlier ones."""
    if not isinstance(given, Mapping):
        raise InputError(f"given is {given!r:.60}; expected a dict from each node to its state")
    if _reader(document) is not read_diagram:
        raise InputError("--given applies only to an influence diagram")
    earlier = document["given"] if isinstance(document.get("given"), dict) else {}
    added = {str(node): str(state) for node, state in given.items()}
    kept = {node: state for node, state in earlier.items() if node not in added}
    return {**document, "given": kept | added}


def _reader(document: Any) -> Callable[[Any, Faults], Problem]:
    keys = document.keys() if isinstance(document, dict) else set()
    if {"nodes", "utilities"} & keys:
        return read_diagram
    return read_health_by_subgroup if {"states", "years"} & keys else read_table


def _draft(read: Callable[[], Source], reading: Reading) -> Draft:
    source = Source("", None)
    try:
        source = read()
        faults = Faults(source.name, source.locate)
        with faults.at():
            _check_settings_apply(source, reading)
            source = replace(source, document=_with_what_is_stated(source, reading, faults))
        if not source.faults and not faults:
            problem = _problem(source, reading, faults)
            return Draft(problem.document, problem.guesses, (), problem, source.name)
        found = faults.found
    except Refusal as refusal:
        found = list(refusal.faults)
    except InputError as error:
        found = [Fault("", "", (), str(error))]
    return Draft(source.document, source.guesses, [*source.faults, *found], source=source.name)


def _check_settings_apply(source: Source, reading: Reading) -> None:
    reader = _reader(source.document)
    takes = {*source.takes, *reading.shared, *(FOR_TABLES if reader is read_table else ())}
    if unused := reading.stated(FOR_SOME - takes):
        flag = str(Setting(unused[0], True))
        advice = ""
        if unused[0] == "minimize" and reader is read_diagram:
            advice = "; a diagram's utility is always maximised, so write costs as negative numbers"
        raise InputError(f"{flag} does not apply to this file{advice}")
    if reading.weights and not source.weights:
        raise InputError(
            "--weights does not apply, since no row of weights was found; name it with --row NAME=weights"
        )


def _with_what_is_stated(source: Source, reading: Reading, faults: Faults) -> Any:
    """Writes what the user said into the document, so that a saved copy stands alone."""
    document = with_directions(source, replace(reading, ignore=[*source.ignored, *reading.ignore]), faults)
    if not isinstance(document, dict):
        return document
    if reading.parameters:
        earlier = document["set"] if isinstance(document.get("set"), dict) else {}
        document = document | {
            "set": earlier | {name: str(value) for name, value in reading.parameters.items()}
        }
    if reading.given:
        document = with_given(document, reading.given)
    if reading.missing:
        document = document | {"missing": reading.missing}
    if reading.classic is not None:
        document = document | {"classic": reading.classic}
    return document | {"prior": prior_as_dict(reading.prior)} if reading.prior else document


def _problem(source: Source, reading: Reading, faults: Faults) -> Problem:
    reading = replace(
        reading, weights=source.weights_use or reading.weights, scale=source.weights_scale or reading.scale
    )
    uses_weights = reading.weights in ("known", "prior")
    if reading.scale and not uses_weights:
        raise InputError("--scale does not apply without --weights known or --weights prior")
    guesses = list(source.guesses)
    if source.weights and not reading.weights:
        guesses.append(left_out(source.weights))
    problem = build_problem(_noting(source.document, guesses), faults)
    if source.weights and uses_weights:
        assert isinstance(problem, TableProblem)
        with faults.at():
            document, more = with_weights(problem.document, problem.decision, source.weights, reading)
        faults.raise_any()
        problem = build_problem(_noting(document, more), faults)
        guesses += more
    problem = replace(problem, guesses=(*guesses, *problem.guesses))
    return with_ranges_held(problem, faults) if reading.holds_ranges else problem


def _noting(document: Any, guesses: Sequence[Guess]) -> Any:
    """Guesses stay on as notes, in a converted file and in a saved interview's report."""
    if not guesses or not isinstance(document, Mapping):
        return document
    notes = document.get("notes") or []
    if not isinstance(notes, list):
        return document  # for the reader to refuse
    return {**document, "notes": [*notes, *(guess.note for guess in guesses)]}
