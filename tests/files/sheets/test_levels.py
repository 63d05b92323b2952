"""What a column's cells mean."""

import zipfile
from datetime import time, timedelta

import openpyxl
import pandas as pd
import pytest
import xlwt
from support import core

import weighup


def column(folder, heading, cells, **reading):
    """The criterion's section, its cells, and what was said."""
    rows = [
        f'{name},{price},"{cell}"' for price, (name, cell) in enumerate(zip("ABC", cells, strict=True), 5)
    ]
    (folder / "t.csv").write_text("\n".join([f"Name,Price,{heading}", *rows]), encoding="utf-8")
    return read("t.csv", **reading)


def read(source, **reading):
    ways = {"minimize": ["Price"]} | reading
    problem = weighup.load(source, **ways)
    content = problem.to_dict()
    return content["criteria"]["X"], [row["X"] for row in content["options"].values()], str(problem)


UP, DOWN = {"maximize": "X"}, {"minimize": ["Price", "X"]}


@pytest.mark.parametrize(
    ("heading", "cells", "reading", "section", "levels"),
    [
        ("X", ["High", "low", "Medium"], UP, {"labels": ["low", "Medium", "High"]}, None),
        ("X", ["High", "None", "high"], DOWN, {"labels": ["High", "None"]}, None),
        ("X", ["Good", "Excellent", "Poor"], {}, {"labels": ["Poor", "Good", "Excellent"]}, None),
        ("X", ["★★★☆☆", "★★★★★", "★☆☆☆☆"], {}, {"unit": "stars", "better": "higher"}, [3, 5, 1]),
        ("X", ["1 star", "4 stars", "3 stars"], UP, {"unit": "stars", "better": "higher"}, [1, 4, 3]),
        ("X", ["9/10", "7.5/10", "8 / 10"], UP, {"unit": "out of 10", "better": "higher"}, [9, 7.5, 8]),
        ("X", ["9/10", "7/10", "8/10"], UP | {"read": {"X": "counts"}}, {"better": "higher"}, None),
        ("X", ["6/80", "9/75", "2/90"], UP, {"better": "higher"}, None),
        ("X", ["48/100", "41/100", "17/100"], DOWN, {"better": "lower"}, None),
        ("X", ["1:15", "0:45", "12:00"], DOWN, {"unit": "min", "better": "lower"}, [75, 45, 720]),
        ("X (min:s)", ["1:15", "0:45", "12:00"], DOWN, {"unit": "s", "better": "lower"}, [75, 45, 720]),
        ("X", ["1:00:30", "0:00:45", "2:00:00"], DOWN, {"unit": "s", "better": "lower"}, [3630, 45, 7200]),
        (
            "X",
            ["58:30", "1:02:10", "59:10"],
            DOWN | {"read": {"X": "minutes:seconds"}},
            {"unit": "s", "better": "lower"},
            [3510, 3730, 3550],
        ),
        ("X", ["1.5%", "0", "20/136"], DOWN, {"better": "lower"}, ["1.5%", 0, "20/136"]),
        ("X (GB)", ["512", "256 GB", "128"], UP, {"unit": "GB", "better": "higher"}, [512, 256, 128]),
        ("X (GB)", ["1 TB", "2 TB", "4 TB"], UP, {"unit": "TB", "better": "higher"}, [1, 2, 4]),
        ("X (EUR)", ["€5", "6", "7 €"], UP, {"unit": "EUR", "better": "higher"}, [5, 6, 7]),
        ("X", ["red", "Blue", "Red"], {"read": {"X": "unordered"}}, {"unordered": ["red", "Blue"]}, None),
        ("X", ["tin", "gold", "tin"], {"labels": {"X": "tin, gold"}}, {"labels": ["tin", "gold"]}, None),
    ],
)
def test_cells_as_people_write_them(folder, heading, cells, reading, section, levels):
    assert column(folder, heading, cells, **reading)[:2] == (section, levels or cells)


@pytest.mark.parametrize(
    ("heading", "cells", "message"),
    [
        (
            "X (GB)",
            ["512", "1 TB", "256"],
            "row 3, column C: X: '1 TB' is in 'TB', but the column is in 'GB'",
        ),
        ("X", ["90k", "60000", "70000"], "'90k' is in 'k', but other cells have no unit"),
        ("X", ["8 MB", "8 Mb", "16 MB"], "'8 Mb' is in 'Mb'"),
        ("X", ["$5", "€6", "$7"], "'€6' is in '€'"),
        ("X (USD)", ["5", "€6", "7"], "'€6' is in '€'"),
        ("X", ["85/100", "70/100", "92/100"], "(?s)a score, or a count.*--read X=scores"),
        ("X", ["1.5%", "0.8", "2%"], "'0.8' is a plain number among percentages"),
        ("X", ["58:30", "1:02:10", "59:10"], "(?s)what is 58:30.*--read X=minutes:seconds"),
        ("X", ["tin", "gold", "tin"], "no known order.*--labels"),
    ],
)
def test_cells_that_could_be_misread_are_refused(folder, heading, cells, message):
    with pytest.raises(weighup.InputError, match=message):
        column(folder, heading, cells, **UP)


def test_calling_a_column_a_criterion_does_not_say_how_to_read_it(folder):
    with pytest.raises(weighup.InputError, match="a score, or a count"):
        column(folder, "X", ["15/20", "12/20", "18/20"], read={"X": "criterion"}, **UP)
    assert "as events" in column(folder, "X", ["6/80", "9/75", "2/90"], read={"X": "criterion"}, **UP)[2]


def sheet_with(cells, formats="General", heading="X"):
    book = openpyxl.Workbook()
    book.active.append(["Name", "Price", heading])
    for row, (name, cell) in enumerate(zip("ABC", cells, strict=True), 2):
        book.active.append([name, row / 10, cell])
        book.active.cell(row, 3).number_format = formats if isinstance(formats, str) else formats[row - 2]
    return book


def saved(book, suffix):
    if suffix == "xlsx":
        book.save("t.xlsx")
        return "t.xlsx"
    old = xlwt.Workbook()
    sheet = old.add_sheet("t")
    for cell in (cell for row in book.active for cell in row):
        sheet.write(cell.row - 1, cell.column - 1, cell.value, xlwt.easyxf(num_format_str=cell.number_format))
    old.save("t.xls")
    return "t.xls"


@pytest.mark.parametrize(
    ("cells", "formats", "levels"),
    [
        ([0.05, 0.12, 1.3], "0%", ["5%", "12%", "130%"]),
        ([0.05, -0.12, 0.3], "+0.0%;[Red]-0.0%", ["5%", "-12%", "30%"]),
        ([0.2, 0.75, 0.4], '0.00"%"', [0.2, 0.75, 0.4]),
        ([0.2, 0.75, 0.4], "General", [0.2, 0.75, 0.4]),
    ],
)
@pytest.mark.parametrize("suffix", ["xlsx", "xls"])
def test_a_cells_own_format_says_whether_it_is_a_percentage(folder, suffix, cells, formats, levels):
    book = sheet_with(cells, formats, "X (%)")
    for price in book.active["B"][1:]:
        price.number_format = "0%" if formats == "General" else "0.0"
    assert read(saved(book, suffix), **UP)[1] == levels


@pytest.mark.parametrize(
    ("cells", "formats", "message"),
    [
        ([512, 1, 256], ['0" GB"', r"0\ \T\B", '0" GB"'], "is in 'TB', but the column is in 'GB'"),
        ([5, 600, 7], ['"$"#,##0_);("$"#,##0)', "[$¥-411]#,##0", "$0.00"], "is in '¥'"),
        ([5, 6, 7], ["0 €", "0 €", '"$"#,##0_);("$"#,##0)'], r"is in '\$'"),
        ([time(1, 15), 45, 50], ["h:mm", "General", "General"], "'45' is not a time"),
        ([0.05, 0.8, 0.06], ["0%", '0.0"%"', "0%"], "'0.8' is a plain number among percentages"),
    ],
)
@pytest.mark.parametrize("suffix", ["xlsx", "xls"])
def test_formats_that_disagree_about_a_unit_are_refused(folder, suffix, cells, formats, message):
    with pytest.raises(weighup.InputError, match=message):
        read(saved(sheet_with(cells, formats), suffix), **UP)


@pytest.mark.parametrize(
    ("formats", "unit"),
    [
        ('0" GB"', "GB"),
        (['_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"_);_(@_)', "General", "$0"], "$"),
        (['0.0,,"M"', '0,"k"', "[Red]0"], None),
    ],
)
def test_a_format_gives_its_unit_but_does_not_scale(folder, formats, unit):
    section, levels, _ = read(saved(sheet_with([2e6, 9000, 70], formats), "xlsx"), **UP)
    assert section.get("unit") == unit and levels == [2e6, 9000, 70]


def test_a_workbooks_durations(folder):
    sheet_with([time(1, 15), time(0, 45), timedelta(hours=26)], "[h]:mm").save("t.xlsx")
    assert read("t.xlsx", **DOWN)[1] == [75, 45, 1560]


def test_hidden_rows_and_columns_are_left_out_and_named(folder):
    book = sheet_with([1, 2, 3])
    book.active["D1"], book.active["D2"], book.active["D3"], book.active["D4"] = "Work", 7, 8, 9
    book.active.row_dimensions[3].hidden = book.active.column_dimensions["D"].hidden = True
    book.save("t.xlsx")
    _, levels, said = read("t.xlsx", **UP)
    assert levels == [1, 3] and "row 3 ('B'): hidden" in said and "column D ('Work'): hidden" in said
    assert read("t.xlsx", maximize=["X", "Work"], hidden=True)[1] == [1, 2, 3]


@pytest.mark.parametrize("cells", [["=B2*2", "=B3*2", "=B4*2"], [1, "=B3*2", 3]])
def test_a_formula_with_no_stored_value_is_refused(folder, cells):
    sheet_with(cells).save("t.xlsx")
    with pytest.raises(weighup.InputError, match=r"column C: X: is a formula with no stored value"):
        weighup.load("t.xlsx", minimize="Price")


def test_an_ods_files_formats(folder):
    def cell(value):
        kind = "string" if isinstance(value, str) else "percentage" if value < 1 else "float"
        return f'<table:table-cell office:value-type="{kind}" office:{"string-" * (kind == "string")}value="{value}"/>'

    rows = [["Name", "Price", "X"], ["A", 5, 0.05], ["B", 6, 0.12], ["C", 7, 0.3]]
    marks = ["", "", ' table:visibility="collapse"', ""]
    body = "".join(
        f"<table:table-row{mark}>{''.join(map(cell, row))}</table:table-row>"
        for mark, row in zip(marks, rows, strict=True)
    )
    assert read(ods_with(body), **UP)[1] == ["5%", "30%"]


def ods_with(body):
    with zipfile.ZipFile("t.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f'<doc><table:table table:name="t">{body}</table:table></doc>')
    return "t.ods"


def test_an_ods_files_units(folder):
    def cell(text):
        number = text.split()[0]
        kind = f'"float" office:value="{number}"' if number.isdigit() else '"string"'
        return f"<table:table-cell office:value-type={kind}><text:p>{text}</text:p></table:table-cell>"

    rows = [["Name", "Price", "X"], ["A", "5", "512 GB"], ["B", "6", "1 TB"], ["C", "7", "256 GB"]]
    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    with pytest.raises(weighup.InputError, match="is in 'TB'"):
        read(ods_with(body), **UP)


def test_a_data_frames_types_and_index():
    frame = pd.DataFrame(
        {
            "Price": [5, 6, 7],
            "X": pd.Categorical(["tin", "gold", "tin"], ["tin", "silver", "gold"], ordered=True),
            "Make": pd.Categorical(["Ash", "Elm", "Ash"]),
            "Note": ["p", "q", "r"],
        },
        index=pd.Index([2021, 2022, 2023], name="Year"),
    )
    table = core(weighup.load(frame, minimize="Price", maximize="X")).decision
    assert table.options == ("2021", "2022", "2023")
    assert [(c.labels, c.ordered) for c in table.criteria[1:]] == [
        (("tin", "silver", "gold"), True),
        (("Ash", "Elm"), False),
    ]
    filtered = frame.reset_index(drop=True)[["Note", "Price", "X"]].iloc[[2, 1]]
    assert core(weighup.load(filtered, minimize="Price", maximize="X")).decision.options == ("r", "q")
    sideways = pd.DataFrame({"A": [5, 1], "B": [6, 2]}, index=["Price", "X"])
    assert read(sideways, transpose=True, **UP)[1] == [1, 2]


def test_text_in_another_encoding_says_which(folder):
    text = "Name;Price;X\nŁódź;950;54,5\nGdańsk;1240;61\nŚwinoujście;1105;78\n"
    (folder / "t.csv").write_bytes(text.encode("cp1250"))
    said = read("t.csv", **UP)[2]
    assert "Łódź, Gdańsk and Świnoujście" in said and "read as Windows-1250" in said


def test_a_tsv_is_split_on_tabs(folder):
    (folder / "t.tsv").write_text("Name, first\tPrice\tX\nA, x, y\t950,5\t54,5\nB, y, z\t1240,25\t61,1\n")
    assert read("t.tsv", **UP)[1] == [54.5, 61.1]


@pytest.mark.parametrize("heading", ["points", "Wert"])
def test_a_long_table_of_people_with_any_heading(folder, heading):
    names = [*weighup.load("myeloma").unknowns, "Taste"]
    rows = [f"p{k},{60 + k},{name},{(3 - j) * 20 + k}" for k in range(8) for j, name in enumerate(names)]
    (folder / "people.csv").write_text("\n".join([f"who,age,what,{heading}", *rows]))
    said = str(weighup.learn("myeloma", "people.csv"))
    assert "8 people" in said and f"from the column '{heading}'" in said and "rows about 'Taste'" in said


def test_a_workbooks_times_keep_their_fractions_of_a_second(folder):
    laps = [time(0, 1, 2, 100_000), time(0, 1, 2, 950_000), time(0, 1, 3)]
    sheet_with(laps, "mm:ss.00").save("t.xlsx")
    assert read("t.xlsx", **DOWN)[1] == [62.1, 62.95, 63]
