"""A small file may not stand for a vast amount of text."""

import zipfile

import pytest
from workbooks import workbook

import weighup
from weighup import InputError
from weighup.files.sheets.sources import read_grids
from weighup.files.yaml_text import parse_document

LONG = "x" * 20_000
SPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
)


def ods(folder, *tables):
    body = "".join(f'<table:table table:name="{k}">{rows}</table:table>' for k, rows in enumerate(tables))
    with zipfile.ZipFile(folder / "t.ods", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {SPACES}><office:body><office:spreadsheet>{body}</office:spreadsheet></office:body></office:document-content>",
        )
    return folder / "t.ods"


def row(text="", attributes="", rows=1, columns=1):
    cell = f'<table:table-cell {attributes} office:value-type="string" table:number-columns-repeated="{columns}"><text:p>{text}</text:p></table:table-cell>'
    return f'<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row>'


@pytest.mark.parametrize(
    "tables",
    [
        [row(LONG, columns=2000)],
        [row(LONG, rows=50, columns=50)],
        [row(attributes=f'office:string-value="{LONG}"', rows=2000)],
        [row(attributes=f'table:formula="{LONG}"', rows=2000)],
        [row('a<text:s text:c="40000000"/>b')],
        [row(LONG, rows=500)] * 4,
        [row("x", rows=2000, columns=1000)] * 4,
    ],
    ids=["columns", "rows", "attribute", "formula", "spaces", "text in sheets", "cells in sheets"],
)
def test_an_ods_that_repeats_too_much(folder, tables):
    with pytest.raises(InputError, match=r"t\.ods: .*limit"):
        next(read_grids(ods(folder, *tables)))


def test_an_ods_may_repeat_a_little_and_end_in_empty_rows(folder):
    empty = '<table:table-row table:number-rows-repeated="1048000"><table:table-cell table:number-columns-repeated="1024"/></table:table-row>'
    grids = read_grids(ods(folder, *[row(LONG, rows=3, columns=10) + empty] * 2))
    assert [grid.rows for grid in grids] == [[[LONG] * 10] * 3] * 2


def xlsx(folder, uses):
    """openpyxl writes text into each cell, so its numbers are turned into pointers to a shared string."""
    workbook(Sheet=[[0]] * uses).save(folder / "plain.xlsx")
    with zipfile.ZipFile(folder / "plain.xlsx") as plain, zipfile.ZipFile(folder / "t.xlsx", "w") as archive:
        for name in set(plain.namelist()) - {"xl/sharedStrings.xml"}:
            archive.writestr(name, plain.read(name).replace(b't="n"', b't="s"'))
        archive.writestr("xl/sharedStrings.xml", f"<sst><si><t>{LONG}</t></si></sst>")
    return folder / "t.xlsx"


def test_an_xlsx_that_shares_a_long_string_too_often(folder):
    assert next(read_grids(xlsx(folder, 100))).rows == [[LONG]] * 100
    with pytest.raises(InputError, match=r"t\.xlsx: its cells repeat more than the limit"):
        weighup.load(xlsx(folder, 2000))


@pytest.mark.parametrize("anchored", [LONG, f"[{LONG}]", f"{{a: {LONG}}}"], ids=["text", "list", "mapping"])
def test_aliases_of_long_text(anchored):
    def document(count):
        return f"a: &a {anchored}\nb: [{', '.join(['*a'] * count)}]"

    assert len(parse_document(document(100), "p.yaml")["b"]) == 100
    with pytest.raises(InputError, match=r"p\.yaml, line 2: aliases repeat more than the limit"):
        parse_document(document(2000), "p.yaml")
