import zipfile

import numpy as np
import pandas as pd
import pytest
from support import core, run
from workbooks import workbook

import weighup
from weighup import InputError

CLEAN = "Car,Price,Range,Faults\ndirection,min,max,min\nAlba,32500.5,410,0.125\nBrío,28900,1335,0.04\nDune,36750,298,0.02\n"
LEVELS = [[32500.5, 410, 0.125], [28900, 1335, 0.04], [36750, 298, 0.02]]
ROWS = [["Car", "Price", "Range", "Faults"], ["direction", "min", "max", "min"]]
ROWS += [[name, *levels] for name, levels in zip(["Alba", "Brío", "Dune"], LEVELS, strict=True)]


def assert_is_the_table(problem):
    table = core(problem).decision
    assert table.options == ("Alba", "Brío", "Dune") and table.unknowns == ("Price", "Range", "Faults")
    assert np.allclose(table.levels, LEVELS) and [c.best for c in table.criteria] == [28900, 1335, 0.02]


def written(folder, text, encoding="utf-8", name="t.csv"):
    (folder / name).write_bytes(text.encode(encoding))
    return name


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", "\t").replace("\n", "\r\n"),
        CLEAN.replace(",", " | "),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Cars, spring 2027\n\n"
        + CLEAN.replace("\nDune", "\n,,,\nDune")
        + "\nSource: a dealer\nAverage,32717,681,0.06",
        "Car;Price [€];Range (km);Faults\n;MIN;Max.;min\nAlba;32.500,50 €;410;12,5%\nBrío;28.900 €;1.335;4 "
        "%\nDune;36.750,-;298;2%",
        "Car;Price;Range;Faults\n;-1;1;-1\nAlba;32 500,5;410 km;0,125\nBrío;28\xa0900;1 335 "
        "km;,04\nDune;36'750;298km;0,02",
        'Car,Price,Range,Faults\nAlba,"$32,500.50",410,1.25e-1\nBrío,"$28,900","1,335",.04\nDune,"$36,750",298,0.02\nType,-1,1,-1',
        "No,Code,Car,Price,Range,Faults,Seen\n,,,min,max,min,\n1,a,Alba,32500.5,410,0.125,2027-01-05\n"
        "2,b,Brío,28900,1335,0.04,\n3,c,Dune,36750,298,0.02,1.2.2027",
        "Notes,Price,Range,Faults,Car\n,min,max,min,direction\nok,32500.5,410,0.125,Alba\nold,28900,1335,0.04,Bri\u0301o\n,36750,298,0.02,Dune",
        CLEAN.replace("Alba,", "units,€,km,\nweights,0.5,0.3,0.2\nAlba,") + "Dune,36750,298,0.02",
    ],
)
def test_ordinary_files_read_alike(folder, text):
    assert_is_the_table(weighup.load(written(folder, text)))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(folder, encoding):
    assert_is_the_table(weighup.load(written(folder, CLEAN, encoding)))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("410", "", "row 3, column C: options > Alba > Range: is blank"),
        ("410", "n/a", "row 3, column C.*is blank"),
        ("410", "lots", "row 3, column C.*found 'lots'"),
        ("410", "4,10", "row 3, column E.*no heading"),
        (
            "410,0.125\nBrío,28900,1335",
            "410 km,0.125\nBrío,28900,835 mi",
            "row 3, column C.*'410 km' is in 'km'",
        ),
        ("0.125\nBrío,28900,1335,0.04", "12.5%\nBrío,28900,1335,4", "did you mean 4%"),
        ("min,max,min", "min,,min", "higher or lower better for 'Range'"),
        ("direction,min,max,min", "Richtung,-1,1,-1", "row 2: is .Richtung. an option"),
        ("Dune", "Alba", "row 5.*also in row 3"),
        ("Dune", "", "row 5.*no name"),
        ("Faults", "Range", "second column"),
        ("Alba", "Al\0ba", "line 3.*NUL"),
    ],
)
def test_a_fault_names_its_cell(folder, old, new, message):
    with pytest.raises(InputError, match=rf"^t\.csv.*{message}"):
        weighup.load(written(folder, CLEAN.replace(old, new)))


def test_names_that_are_also_directions(folder):
    problem = weighup.load(
        written(folder, "Name,Cost,Benefit\nMax,5,1\nMin,3,0"), minimize="Cost", maximize="Benefit"
    )
    assert core(problem).decision.options == ("Max", "Min")


def test_an_ambiguous_decimal_mark_is_never_guessed(folder):
    name = written(folder, "Car;Price;Seats\n;min;max\nA;1.250;4\nB;900;5")
    with pytest.raises(InputError, match="--decimal"):
        weighup.load(name)
    assert [core(weighup.load(name, decimal=mark)).decision.levels[0, 0] for mark in ".,"] == [1.25, 1250]


def test_uncertain_cells_and_column_pairs(folder):
    text = "Drug;Cost_min;Cost_max;Gain mean;Gain SD;Risk;Oral;Wait (min)\nA;10;20,5;3;0,5;20/136;yes;1,5 (1; 2)\nB;5;6;2;1;5%;No;4"
    text = text.replace("1,5 (1; 2)", '"1,5 (1; 2)"')
    problem = weighup.load(
        written(folder, text), minimize=["cost", "Risk", "Wait (min)"], maximize=["Gain", "Oral"]
    )
    row = {
        "Cost": "10 to 20.5",
        "Gain": "normal(3, 0.5)",
        "Risk": "20/136",
        "Oral": "yes",
        "Wait": "1.5 (1; 2)",
    }
    assert problem.to_dict()["options"]["A"] == row
    assert core(problem).decision.partial_values[:, 3].tolist() == [1, 0]


def test_workbooks_and_their_sheets(folder):
    workbook(about=[["Read me"]], cars=[["Cars"], [], *([None, *row] for row in ROWS)]).save("t.xlsx")
    assert_is_the_table(weighup.load("t.xlsx"))
    workbook(old=ROWS[:-1], new=ROWS).save("t.xlsx")
    with pytest.raises(InputError, match=r"(?s)'old', 'new'.*--sheet"):
        weighup.load("t.xlsx")
    assert_is_the_table(weighup.load("t.xlsx", sheet="New"))


def test_a_workbooks_percentages(folder):
    book = workbook(cars=[["Car", "Price", "Range", "Faults (%)"], *ROWS[1:]])
    for cell in book["cars"]["D"][2:]:
        cell.number_format = "0.0%"
    book.save("t.xlsx")
    assert "12.5%" in str(weighup.load("t.xlsx"))


def test_a_data_frame():
    frame = pd.DataFrame(ROWS[2:], columns=ROWS[0]).assign(Doors=[3, 5, np.nan])
    for each in (frame, frame.set_index("Car")):
        assert_is_the_table(
            weighup.load(each, minimize=["Price", "Faults"], maximize="Range", ignore="Doors")
        )
    with pytest.raises(InputError, match="Dune > Doors: is blank"):
        weighup.load(frame, minimize=["Price", "Faults"], maximize=["Range", "Doors"])


def test_directions_can_be_asked_for(folder):
    replies = {"Price": "lower", "Range": "ignore", "Faults": "lower"}
    name = written(folder, CLEAN.replace("direction,min,max,min\n", ""))
    assert weighup.load(name, ask=lambda doubt: replies[doubt.subject]).unknowns == (
        "Price",
        "Faults",
    )


def test_a_problem_file_takes_its_numbers_from_a_sheet(folder):
    written(folder, "Car,Price,Comfort,Doors\nA,10,good,3\nB,8,poor,5\nC,x,good,5")
    text = "from: {file: t.csv, ignore: [Doors]}\ncriteria:\n  price: {worst: 20, best: 0}\n  Comfort: {labels: [poor, good]}"
    with pytest.raises(InputError, match=r"^p\.yaml, from t\.csv, row 4, column B"):
        weighup.load(written(folder, text, name="p.yaml"))
    written(folder, "Car,Price,Comfort,Doors\nA,10,good,3\nB,8,poor,5")
    assert core(weighup.load("p.yaml")).decision.partial_values.tolist() == [[0.5, 1], [0.6, 0]]


def test_convert_gives_the_same_problem_and_keeps_edits(folder):
    assert run("convert", written(folder, CLEAN), "-o", "p.yaml").exit_code == 0
    assert_is_the_table(weighup.load("p.yaml"))
    assert "  Dune: {Price: 36750, Range: 298, Faults: 0.02}" in (folder / "p.yaml").read_text(
        encoding="utf-8"
    )
    assert run("convert", "t.csv", "-o", "p.yaml").exit_code == 2


def test_workbooks_that_would_fill_memory_are_refused(folder):
    book = workbook(cars=ROWS)
    book["cars"]["XFD1000000"] = 1
    book.save("t.xlsx")
    row = '<table:table-row table:number-rows-repeated="999999"><table:table-cell office:value="1" table:number-columns-repeated="999"/>'
    with zipfile.ZipFile("t.ods", "w") as archive:
        archive.writestr("content.xml", row)
    with (
        zipfile.ZipFile("big.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("x", "w") as part,
    ):
        for _ in range(300):
            part.write(bytes(2**20))
    for name in ("t.xlsx", "t.ods", "big.xlsx"):
        with pytest.raises(InputError, match="limit"):
            weighup.load(name)
