"""A simulation's figures, as `simulate --json` prints them."""

from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from weighup.errors import InputError
from weighup.files.storage import read_json
from weighup.simulation.summary import FORMAT, VERSION, Figures


def open_simulation(path: Path) -> Any:
    try:
        figures = TypeAdapter(Figures).validate_python(read_json(path, FORMAT, VERSION))
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{path}: {' > '.join(map(str, first['loc']))}: {first['msg']}") from None
    course = figures["by_question"]
    distances = figures["distance_from_indifference"]["by_question"]
    lengths = {len(course["loss"]), len(course["predicted_loss"]), len(course["still_asked"])}
    if lengths != {len(distances) + 1}:
        raise InputError(f"{path}: by_question: its lists differ in length")
    if precision := figures.get("precision"):
        for each in precision["sets"]:
            if len(each["margins"]) != len(precision["sizes"]):
                raise InputError(f"{path}: precision > {each['kind']}: expected a margin for each size")
    return figures
