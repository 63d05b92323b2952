"""How long a person waits."""

import json
import statistics
import tempfile
from pathlib import Path

from common import command, random_table, step_seconds

import weighup

with tempfile.TemporaryDirectory() as folder:
    large = Path(folder, "large.yaml")
    large.write_text(json.dumps(random_table(500, 20, uncertain=True)))
    print("first run, compiling", command("ask", "thrombosis", NUMBA_CACHE_DIR=folder))
    for arguments in (["--help"], ["ask", "thrombosis"], ["ask", large], ["analyze", large]):
        print(*arguments, "%.2f s, %.0f MB" % command(*arguments))  # noqa: UP031
for size in ((8, 5, 0, False), (500, 20, 0, True)):
    for method in ("auto", "valkenhoef"):
        times = step_seconds(weighup.from_dict(random_table(*size)), method=method)
        print(size, method, f"step {1000 * statistics.median(times):.1f} ms")
