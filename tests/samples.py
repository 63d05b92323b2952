"""One small diagram, written for these tests in each format, and a drugis workspace.

A part is sound with chance 0.7. A check, right 9 times in 10 if sound and 8 in 10 if not, comes before
fitting it. Fitting gains 10 or loses 20, less a fee of 1. The best strategy is worth 4.41.
"""

VALUE = 0.63 * 9 - 0.06 * 21

XDSL = """<?xml version="1.0" encoding="ISO-8859-1"?><smile version="1.0" id="n"><nodes>
<cpt id="Part"><state id="sound"/><state id="worn"/><probabilities>0.7 0.3</probabilities></cpt>
<noisymax id="Check"><state id="fail"/><state id="pass"/><parents>Part</parents><strengths>1 0</strengths>
<parameters>0.7777777777777778 0.2222222222222222 0 1 0.1 0.9</parameters></noisymax>
<deterministic id="Light"><state id="green"/><state id="red"/><parents>Check</parents>
<resultingstates>red green</resultingstates></deterministic>
<decision id="Fit"><state id="yes"/><state id="no"/><parents>Light</parents></decision>
<utility id="Gain"><parents>Part Fit</parents><utilities>5 0 -10 0</utilities></utility>
<utility id="Fee"><parents>Fit</parents><utilities>1 0</utilities></utility>
<mau id="Net"><parents>Gain Fee</parents><weights>2 -1</weights></mau></nodes></smile>"""

BIFXML = """<BIF VERSION="0.3"><NETWORK>
<VARIABLE TYPE="nature"><NAME>Part</NAME><OUTCOME>sound</OUTCOME><OUTCOME>worn, or any</OUTCOME></VARIABLE>
<VARIABLE TYPE="nature"><NAME>Check</NAME><OUTCOME>fail</OUTCOME><OUTCOME>pass</OUTCOME></VARIABLE>
<VARIABLE TYPE="decision"><NAME>Fit</NAME><OUTCOME>1.0</OUTCOME><OUTCOME>null</OUTCOME></VARIABLE>
<VARIABLE TYPE="utility"><NAME>Gain</NAME><OUTCOME>0</OUTCOME></VARIABLE>
<DEFINITION><FOR>Part</FOR><TABLE>0.7 0.3</TABLE></DEFINITION>
<DEFINITION><FOR>Check</FOR><GIVEN>Part</GIVEN><TABLE>0.1 0.9 0.8 0.2</TABLE></DEFINITION>
<DEFINITION><FOR>Fit</FOR><GIVEN>Check</GIVEN></DEFINITION>
<DEFINITION><FOR>Gain</FOR><GIVEN>Part</GIVEN><GIVEN>Fit</GIVEN><TABLE>9 0 -21 0</TABLE></DEFINITION>
</NETWORK></BIF>"""

NET = """net { name = "50% {off}"; }
node Part { states = ("sound" "worn"); }
discrete node Check { states = ("fail" "pass"); }
decision Fit { states = ("yes" "no"); }
utility Gain { }
potential (Part) { data = (0.7 0.3); }
potential (Check | Part) { data = ((0.1 0.9) % sound
  (0.8 0.2)); }
potential (Fit | Check) { }
potential (Gain | Part Fit) { data = ((9 0) (-21 0)); }"""


def _variables(*names):
    return "".join(f'<Variable name="{name}"/>' for name in names)


def _states(*names):
    return "<States>" + "".join(f'<State name="{name}"/>' for name in names) + "</States>"


def _table(values, *names, kind="Table"):
    return f'<Potential type="{kind}"><Variables>{_variables(*names)}</Variables><Values>{values}</Values></Potential>'


_LINKS = ["Part Check", "Check Fit", "Part Gain", "Fit Gain", "Fit Fee", "Gain Scaled", "Two Scaled"]
PGMX = f"""<ProbModelXML formatVersion="0.2.0"><ProbNet type="InfluenceDiagram"><Variables>
<Variable name="Part" role="chance">{_states("sound", "worn")}</Variable>
<Variable name="Check" role="chance">{_states("fail", "pass")}</Variable>
<Variable name="Fit" role="decision">{_states("yes", "no")}</Variable>
<Variable name="Gain" role="utility"/><Variable name="Two" role="utility"/>
<Variable name="Scaled" role="utility"><Criterion name="good"/></Variable>
<Variable name="Fee" role="utility"><Criterion name="cost"/></Variable></Variables>
<Links>{"".join(f'<Link directed="true">{_variables(*link.split())}</Link>' for link in _LINKS)}</Links>
<Potentials>{_table("0.7 0.3", "Part")}
<Potential type="Tree/ADD"><Variables>{_variables("Check", "Part")}</Variables><TopVariable name="Part"/><Branches>
<Branch>{_states("worn")}{_table("0.8 0.2", "Check")}</Branch>
<Branch>{_states("sound")}{_table("0.1 0.9", "Check")}</Branch></Branches></Potential>
{_table("5 -10 0 0", "Gain", "Part", "Fit")}{_table("2", "Two")}{_table("100 0", "Fee", "Fit")}
{_table("", "Scaled", "Gain", "Two", kind="Product")}</Potentials></ProbNet>
<InferenceOptions><MulticriteriaOptions><Unicriterion><Scales><Scale Criterion="good" Value="1"/>
<Scale Criterion="cost" Value="-0.01"/></Scales></Unicriterion></MulticriteriaOptions></InferenceOptions>
</ProbModelXML>"""

DIAGRAMS = {"d.xdsl": XDSL, "d.bifxml": BIFXML, "d.net": NET, "d.pgmx": PGMX}


def workspace(first, second=None, unit="", ends=(0, 10)):
    """Criterion X holds these two measurements, or this relative one."""
    function = {"type": "linear", "direction": "increasing", "range": list(ends)}
    bent = {
        "type": "piecewise-linear",
        "direction": "decreasing",
        "range": [0, 10],
        "cutoffs": [2],
        "values": [0.5],
    }
    cells = [("x", "a", first), ("x", "b", second)] if second else [("x", None, first)]
    cells += [("y", "a", {"type": "exact", "value": 6}), ("y", "b", {"type": "exact", "value": 1})]
    return {
        "criteria": {
            "x": {"title": "X", "dataSources": [{"id": "x1", "pvf": function, "unitOfMeasurement": unit}]},
            "y": {"title": "Y", "dataSources": [{"id": "y1", "pvf": bent}]},
        },
        "alternatives": {"a": {"title": "A"}, "b": {"title": "B"}},
        "performanceTable": [
            {"criterion": c, "dataSource": f"{c}1", "performance": {"distribution": cell}}
            | ({"alternative": a} if a else {})
            for c, a, cell in cells
        ],
    }
