import math
import re

import pytest
from samples import DIAGRAMS, VALUE
from support import core, run

import weighup
from weighup import InputError

FINDING = '<Finding variable="Part" state="worn"/>'
MAU = '<mau id="Net"><parents>Gain Fee</parents><weights>2 -1</weights></mau>'


def maux(expression, parents="Gain Fee"):
    return f'<maux id="Net"><parents>{parents}</parents><expression>{expression}</expression></maux>'


@pytest.mark.parametrize("name", DIAGRAMS)
def test_each_format_solves_and_converts(folder, name):
    (folder / name).write_text(DIAGRAMS[name])
    assert run("convert", name, "-o", "p.yaml").exit_code == 0
    original, converted = weighup.solve(name), weighup.solve("p.yaml")
    assert original.value == pytest.approx(VALUE) and original.to_dict() == converted.to_dict()
    assert all(run(command, name).exit_code == 0 for command in ("ask", "analyze"))


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("d.xdsl", "noisymax", "noisyadder", "'Check'.*noisyadder"),
        ("d.xdsl", "</nodes>", "</nodes><dynamic/>", "dynamic"),
        ("d.xdsl", "0.7 0.3", "0.7 0.2", "Part: the chances sum to 0.9"),
        ("d.xdsl", "0.7 0.3", "0.7", "'Part' has 1 numbers"),
        ("d.xdsl", "</smile>", "", "not valid XML.*line"),
        ("d.bifxml", "<BIF", '<!DOCTYPE BIF [<!ENTITY a "aa">]><BIF', "entities"),
        ("d.bifxml", "<NETWORK>", "<a>" * 5000, "limit"),
        ("d.bifxml", "0.7 0.3", "nan 0.3", "not finite"),
        ("d.net", "discrete node", "continuous node", "line 3: 'continuous node Check' is not supported"),
        ("d.net", "data = (0.7 0.3)", "model_data = (Binomial (1, 0.3))", "model_data"),
        ("d.pgmx", "InfluenceDiagram", "DAN", "'DAN'"),
        ("d.pgmx", "Product", "Exponential", "'Exponential'"),
        ("d.pgmx", '<Scale Criterion="good" Value="1"/>', "", "no common scale"),
        (
            "d.pgmx",
            "</ProbNet>",
            f"</ProbNet><Evidence><EvidenceCase>{FINDING}</EvidenceCase></Evidence>",
            "Evidence",
        ),
        ("d.xdsl", MAU, '<maux id="Net"><parents>Gain Fee</parents></maux>', "one <expression>"),
        ("d.xdsl", MAU, maux("Gain", parents="Gain Fit"), "chance or decision parent"),
        ("d.xdsl", MAU, maux("Sinh(Gain)"), "unknown function 'Sinh'"),
    ],
)
def test_what_is_not_supported_is_refused_by_name(folder, name, old, new, message):
    (folder / name).write_text(DIAGRAMS[name].replace(old, new))
    with pytest.raises(InputError, match=f"^{name}.*{message}"):
        weighup.load(name)


def test_a_short_file_says_what_to_elicit(folder):
    (folder / "d.net").write_text(DIAGRAMS["d.net"])
    (folder / "p.yaml").write_text(
        "from: d.net\nnodes: {Part: {states: {worn: The part is worn.}}}\n"
        "utilities: {Gain: {values: {'any, no': idle}}}\nelicit: {idle: {low: -21, high: 9}}"
    )
    assert weighup.solve(weighup.load("p.yaml", parameters={"idle": 0})).value == pytest.approx(VALUE)
    assert "The part is worn." in str(weighup.Interview("p.yaml").ask())


def test_files_that_point_at_each_other(folder):
    (folder / "p.yaml").write_text("from: p.yaml")
    with pytest.raises(InputError, match="point at each other"):
        weighup.load("p.yaml")


def changed(folder, name, old, new):
    assert old in DIAGRAMS[name]
    (folder / name).write_text(DIAGRAMS[name].replace(old, new))
    return weighup.load(name)


def notes(problem):
    return " ".join(core(problem).notes)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("2*Gain-Fee", VALUE),
        ("Gain", 0.63 * 5 - 0.06 * 10),
        ("Max(Gain,\n-Fee)", 0.7 * 5 - 0.3),
        ("Gain/(1+Fee)^2", (0.63 * 5 - 0.06 * 10) / 4),
        ("1-Exp(-Gain/50)", 0.63 * (1 - math.exp(-0.1)) + 0.06 * (1 - math.exp(0.2))),
    ],
)
def test_genie_expressions(folder, expression, value):
    problem = changed(folder, "d.xdsl", MAU, maux(expression))
    problem.save("p.yaml")
    assert [weighup.solve(each).value for each in (problem, "p.yaml")] == pytest.approx([value, value])


def test_a_convention_that_an_expression_relies_on_is_shown(folder):
    assert "natural logarithm" in notes(changed(folder, "d.xdsl", MAU, maux("Log(Gain+11)")))
    assert not notes(changed(folder, "d.xdsl", MAU, maux("Ln(Gain+11)")))


@pytest.mark.parametrize(
    ("attributes", "states"),
    [
        (
            'states = ("" ""); subtype = interval; state_values = (0 2.5 infinity);',
            ["0 - 2.5", "2.5 - infinity"],
        ),
        ('states = ("" "some"); subtype = interval; state_values = (0 0 9);', ["0", "some"]),
        ('states = ("" ""); subtype = number; state_values = (1 5);', ["1", "5"]),
        ('states = ("" ""); subtype = boolean;', ["false", "true"]),
    ],
)
def test_hugin_states_keep_their_names(folder, attributes, states):
    problem = changed(folder, "d.net", 'states = ("fail" "pass");', attributes)
    assert problem.to_dict()["nodes"]["Check"]["states"] == states
    assert weighup.solve(problem).value == pytest.approx(VALUE)


def test_an_empty_evidence_case_is_no_evidence(folder):
    problem = changed(folder, "d.pgmx", "</ProbNet>", "</ProbNet><Evidence><EvidenceCase/></Evidence>")
    assert weighup.solve(problem).value == pytest.approx(VALUE)


@pytest.mark.parametrize(
    ("name", "old", "new", "note"),
    [
        ("d.net", "data = (0.7 0.3);", "", "taken as equal.*'Part'"),
        ("d.net", "0.7 0.3", "0.7 0.299", "'Part' are rescaled"),
        (
            "d.pgmx",
            "0.3</Values>",
            "0.3</Values><UncertainValues><Value/></UncertainValues>",
            "'Part' are not used",
        ),
    ],
)
def test_what_is_filled_in_or_left_out_is_shown(folder, name, old, new, note):
    assert not notes(changed(folder, name, old, old))
    assert re.search(note, notes(changed(folder, name, old, new)))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.json", '{"SilverDecisions": "1.2.1", "data": {}}', "SilverDecisions.*problem file"),
        ("t.dne", "bnet T {};", "Netica.*xdsl"),
        ("t.NETA", "\0", "Netica.*dne"),
        ("t.elv", 'idiagram "T" {}', "Elvira.*pgmx"),
        ("t.jsmaa", "<SMAA-2-model/>", "JSMAA.*spreadsheet"),
        ("t.xml", "<SMAA-TRI-model/>", "JSMAA"),
        ("t.amua", "<Model/>", "Amua.*problem file"),
        ("t.xml", "<Model><DimInfo/></Model>", "Amua"),
        ("t.trex", "<XMI/>", "TreeAge.*problem file"),
        ("t.xml", '<x:XMI xmlns:x="urn:x" xmlns:t="urn:t"><t:Tree/></x:XMI>', "TreeAge"),
        ("t.xml", "<Model/>", "unknown XML format 'Model'"),
    ],
)
def test_a_format_that_is_not_read_is_refused_by_name(folder, name, content, message):
    (folder / name).write_text(content)
    with pytest.raises(InputError, match=f"^{name}: {message}"):
        weighup.load(name)


def test_an_openmarkov_file_with_no_network_says_so(folder):
    (folder / "d.pgmx").write_text("<ProbModelXML/>")
    with pytest.raises(weighup.InputError, match="holds no network"):
        weighup.load("d.pgmx")
