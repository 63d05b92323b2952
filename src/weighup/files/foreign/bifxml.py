"""BIFXML (XMLBIF 0.3), as aGrUM writes influence diagrams."""

from xml.etree.ElementTree import Element

from weighup.errors import InputError, unknown
from weighup.files.foreign.base import XmlFormat
from weighup.files.foreign.sketch import Sketch


def read_bifxml(root: Element) -> Sketch:
    sketch = Sketch(may_forget=True)
    kinds = {}
    for variable in root.iter("VARIABLE"):
        kind = variable.get("TYPE", "nature").lower()
        states = [state.text for state in variable.findall("OUTCOME")]
        name = sketch.declare(variable.findtext("NAME"), None if kind == "utility" else states)
        if kind not in ("nature", "chance", "decision", "utility"):
            raise InputError(f"the node {name!r} is of the type {kind!r}, which is not supported")
        kinds[name] = kind
    for definition in (*root.iter("DEFINITION"), *root.iter("PROBABILITY")):
        name = " ".join(definition.findtext("FOR", "").split())
        parents = [" ".join((given.text or "").split()) for given in definition.findall("GIVEN")]
        if name not in kinds:
            raise InputError(unknown("node", name, kinds))
        if kinds[name] == "decision":
            sketch.decision(name, parents)
        elif kinds[name] == "utility":
            sketch.utility(name, parents, sketch.table(name, parents, definition.findtext("TABLE")))
        else:
            sketch.chance(name, parents, sketch.table(name, [*parents, name], definition.findtext("TABLE")))
    for name in sketch.undefined():
        if kinds[name] == "decision":
            sketch.decision(name, [])
    sketch.title = root.findtext("NETWORK/NAME", "").strip()
    return sketch


FORMATS = (XmlFormat((".bifxml", ".xmlbif", ".xml"), "BIF", read_bifxml),)
