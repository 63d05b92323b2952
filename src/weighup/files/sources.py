"""Turns any file, with those that it points to, into the content of a problem file."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from weighup import examples
from weighup.errors import InputError, listed
from weighup.files.editing.entries import mapping
from weighup.files.faults import Faults, Place, Section
from weighup.files.overlay import overlaid, with_parts_named
from weighup.files.paths import checked_path
from weighup.files.priors import open_prior, prior_as_dict
from weighup.files.reading import FOR_WORKBOOKS, Reading, Source, folded
from weighup.files.sheets.sources import is_sheet, is_workbook, read_grids
from weighup.files.sheets.tables import read_sheet
from weighup.files.sheets.years.listed import check_listed
from weighup.files.storage import read_text_guessing
from weighup.files.tree_section import leaves_of
from weighup.files.yaml_text import Lines, parse_document
from weighup.guesses import Guess, Where

PROBLEM_SUFFIXES = (".yaml", ".yml")
LONGEST_CHAIN = 5  # of files that are each `from` the next


class FromSection(Section):
    file: str
    ignore: list[str] = []
    encoding: str | None = None
    sheet: str | None = None
    hidden: bool | None = None
    decimal: str | None = None
    cells: str | None = None
    header: int | None = None
    transpose: bool | None = None
    years: bool | None = None
    tree: bool | None = None
    rows: dict[str, str] = {}
    read: dict[str, str] = {}
    labels: dict[str, list[str]] = {}
    weights: str | None = None
    scale: str | None = None
    data_sources: dict[str, str] = {}
    recall: str | None = None


def file_source(path: Path, name: str, reading: Reading, links_left: int = LONGEST_CHAIN) -> Source:
    if is_sheet(path):
        grids = read_grids(path, reading.sheet, reading.encoding, bool(reading.hidden))
        own = FOR_WORKBOOKS if is_workbook(path) else {"encoding"}
        return _taking(read_sheet(name, grids, path.stem, reading), *own)
    if path.suffix.lower() in PROBLEM_SUFFIXES:
        return _document_source(path, name, reading, links_left)
    # This loads every tool's reader, which a problem file need not wait for.
    from weighup.files.foreign.formats import read_foreign, read_foreign_document

    foreign = read_foreign(path, name, reading)
    return foreign or _document_source(path, name, reading, links_left, read_foreign_document)


def sheet_source_for_interview(path: Path, name: str, reading: Reading) -> Source:
    """Less what the saved interview left out, unless the user names that again. It lists all that is out."""
    named = set(map(folded, [*reading.ignore, *reading.criteria_named, *reading.rows]))
    earlier = [each for each in reading.earlier_ignored or () if folded(each) not in named]
    source = file_source(path, name, replace(reading, ignore=[*reading.ignore, *earlier]))
    if "criteria" not in source.document:
        return source
    spellings = set(map(folded, source.aliases))
    if earlier := [each for each in earlier if folded(each) in spellings]:  # the rest have left the sheet
        advice = "To bring one back, give --minimize NAME, --maximize NAME or --row NAME=option."
        guess = Guess(f"Left out {listed(earlier)}", "", "the saved interview did so", advice)
        source = replace(source, ignored=earlier, guesses=(*source.guesses, guess))
    ignored = [*reading.ignore, *earlier]
    return replace(source, document=source.document | {"ignored": ignored}) if ignored else source


def _document_source(
    path: Path,
    name: str,
    reading: Reading,
    links_left: int,
    as_foreign: Callable[[Any, str, Reading], Source | None] | None = None,
) -> Source:
    text, guesses = read_text_guessing(path, reading.encoding)
    document = parse_document(text, name)
    source = as_foreign(document, name, reading) if as_foreign else None
    source = source or followed(Source(name, document, Lines(text)), path.parent, reading, links_left)
    return _taking(replace(source, guesses=(*guesses, *source.guesses)), "encoding")


def _taking(source: Source, *settings: str) -> Source:
    return replace(source, takes=source.takes.union(settings))


def followed(source: Source, folder: Path, reading: Reading, links_left: int = LONGEST_CHAIN) -> Source:
    """With the files that the document points to read into it."""
    if not isinstance(source.document, dict):
        return source
    faults = Faults(source.name, source.locate)
    document = {key.strip().lower(): value for key, value in source.document.items()}
    if len(document) < len(source.document):
        faults.add((), "a key is given twice, in different spellings")
    if isinstance(document.get("prior"), str) and not reading.prior:
        with faults.at("prior"):
            document["prior"] = prior_as_dict(open_prior(folder / document["prior"]))
    pointer = document.pop("from", None)
    link = pointer and faults.section(
        FromSection, pointer if isinstance(pointer, dict) else {"file": pointer}, "from"
    )
    if link:
        with faults.at("from"):
            path = checked_path(folder / link.file)
            inner = _inner_reading(link, document, reading)
            if not links_left:
                raise InputError(
                    f"follows more than the limit of {LONGEST_CHAIN} files; do they point at each other?"
                )
    faults.raise_any()
    if not link:
        return replace(source, document=document)
    path = path if path.exists() else examples.paths().get(link.file, path)
    base = file_source(path, str(path), inner, links_left - 1)
    if not isinstance(base.document, dict):
        raise InputError(f"{path}: expected a problem")
    for name in sorted(link.model_fields_set - {"file", "ignore", *base.takes}):
        faults.add(("from", name), f"does not apply to {base.name}")
    if is_sheet(path) and "years" in base.document:
        check_listed(document, base, faults)

    def locate(place: Place) -> Where:
        is_own = len(place) > 1 and place[1] in mapping(document.get(place[0]))
        if place and place[0] in base.document and not is_own and (there := base.locate(place)):
            return f"from {base.name}, {there}"
        return source.locate(place)

    return replace(
        base,
        name=source.name,
        document=overlaid(base, document, faults),
        locate=locate,
        ignored=(*base.ignored, *link.ignore),
        weights_use=inner.weights or base.weights_use,
        weights_scale=inner.scale or base.weights_scale,
    )


def _described(document: dict[str, Any]) -> list[str]:
    """The columns that it makes criteria."""
    leaves = list(leaves_of(with_parts_named(document.get("criteria"))))
    return [*leaves, document["cost"]] if isinstance(document.get("cost"), str) else leaves


def _inner_reading(link: FromSection, document: dict[str, Any], reading: Reading) -> Reading:
    """What the file says about the one that it is from, and what the user says besides."""
    stated = link.model_dump(exclude={"file"}, exclude_unset=True)
    for name in stated.keys() & {"rows", "read", "labels", "data_sources"}:
        stated[name] |= getattr(reading, name)
    described = _described(document)
    stated |= {"ignore": [*link.ignore, *reading.ignore], "described": [*described, *reading.described]}
    if isinstance(states := document.get("states"), dict):
        stated["states"] = states | dict(reading.states)
    if isinstance(burdens := document.get("burdens"), dict):
        stated["burdens"] = [*burdens, *reading.burdens]
    return replace(reading, **stated)
