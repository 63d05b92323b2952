import pytest
from samples import DIAGRAMS, VALUE
from support import run

import weighup
from weighup import InputError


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
        ("d.pgmx", "</ProbNet>", "</ProbNet><Evidence><EvidenceCase/></Evidence>", "Evidence"),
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
