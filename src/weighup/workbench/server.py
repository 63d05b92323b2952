"""Starts a workbench on loopback."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Thread
from typing import Any
from urllib.parse import quote

from weighup import examples
from weighup.api import Interview
from weighup.errors import InputError
from weighup.files.paths import checked_path
from weighup.files.sources import PROBLEM_SUFFIXES
from weighup.workbench.bench import Workbench
from weighup.workbench.folder import SOURCE_SUFFIXES
from weighup.workbench.listeners import LOOPBACK, bound
from weighup.workbench.web.app import MOST_OWNER_BYTES, owner_app

USUAL_PORT = 8741  # the same each time, so that invitations outlive a restart


@dataclass(frozen=True)
class Opened:
    bench: Workbench
    server: Any  # its `run` serves until interrupted
    link: str  # it holds the key


def opened(name: str | None, port: int | None) -> Opened:
    """`name` is a folder, a file in one, or a bundled example. With no port, it prefers the usual."""
    bench, path = _bench_for(name)
    app = owner_app(bench)
    server = None
    if port is None:
        with suppress(InputError):
            server = bound(app, LOOPBACK, USUAL_PORT, MOST_OWNER_BYTES)
    server = server or bound(app, LOOPBACK, port or 0, MOST_OWNER_BYTES)
    return Opened(bench, server, f"http://{LOOPBACK}:{server.effective_port}{quote(path)}?key={bench.key}")


def warm_up() -> None:
    """Loads or compiles the numeric code while the user looks at the first page."""

    def work() -> None:
        interview = Interview("laptop", max_questions=3)
        while question := interview.ask():
            interview.answer(question, "a")
        interview.result().to_dict()

    Thread(target=work, daemon=True).start()


def _bench_for(name: str | None) -> tuple[Workbench, str]:
    """With the path of its first page."""
    path = checked_path(name or ".")
    if path.is_dir():
        return Workbench(path), "/"
    if not path.exists() and name in examples.paths():
        bench = Workbench(Path())
        copy = bench.folder.root / f"{name}.yaml"
        if not copy.is_file():
            copy = bench.folder.new_decision(name, examples.paths()[name].read_bytes())
        return bench, f"/d/{copy.name}"
    if not path.is_file():
        raise InputError(f"{path}: no such file or folder")
    path = path.resolve()
    if path.suffix.lower() not in (*PROBLEM_SUFFIXES, *SOURCE_SUFFIXES):
        raise InputError(f"{name}: is not a kind of file that weighup reads")
    route = "d" if path.suffix.lower() in PROBLEM_SUFFIXES else "read"
    return Workbench(path.parent), f"/{route}/{path.name}"
