"""Fits of a study's population, each in a process of its own at the lowest priority.

In a thread, a fit would take turns with respondents for Python's one interpreter.
"""

import base64
import json
import os
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from threading import Lock, Thread
from typing import Any

from weighup.errors import InputError
from weighup.populations.fit import FEWEST_IN_A_GROUP
from weighup.study.store import Identity, Store

EFFORT: float | None = None  # as for the command: the usual, and more if that does not converge
WITHDRAWN = 3  # the worker's exit code
LOWEST_PRIORITY = 19  # the highest niceness, so that respondents come first
LONGEST_REPLY_SECONDS = 180  # respondents can starve the worker, and a page must not wait for ever
TOO_FEW = f"Estimates need choices from at least {FEWEST_IN_A_GROUP} people."
DROPPED = "Someone in the last fit has withdrawn or been deleted, so that fit was dropped."
FAILED = "The fit ended unexpectedly, perhaps for lack of memory. `weighup population` can fit elsewhere."


class UnavailableError(Exception):
    """A fit cannot answer just now. The message says why."""


@dataclass(frozen=True)
class Finished:
    began: float
    people: int
    revisions: Mapping[Identity, int]  # of the interviews that it read
    covariates: list[str]
    cautions: list[str]
    html: str


class Worker:
    """This end of one process. Its attributes are set by the thread that listens to it."""

    def __init__(self, address: str) -> None:
        self.doing = "starting"
        self.done = 0.0
        self.finished: Finished | None = None
        self.ending: str | None = None  # why it has ended
        self._replies: SimpleQueue[Mapping[str, str]] = SimpleQueue()
        self._asking = Lock()
        self._process = subprocess.Popen(
            # -P keeps the server's folder off the import path.
            [sys.executable, "-P", "-m", "weighup.study.fit_worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            env={**os.environ, "OMP_NUM_THREADS": "1"},
            creationflags=getattr(subprocess, "IDLE_PRIORITY_CLASS", 0),
        )
        with suppress(AttributeError, OSError):  # Windows has the flag above
            os.setpriority(os.PRIO_PROCESS, self._process.pid, LOWEST_PRIORITY)
        # The address may hold a password, which an argument would show to other users.
        self._write({"address": address, "effort": EFFORT})
        Thread(target=self._listen, daemon=True).start()

    def ask(self, request: Mapping[str, Any]) -> bytes:
        """One at a time, since each keeps one of the server's threads."""
        if not self._asking.acquire(blocking=False):
            raise UnavailableError(
                "Another request about the population is being worked out. Try again soon."
            )
        try:
            self._write(request)
            message = self._replies.get(timeout=LONGEST_REPLY_SECONDS)
        except Empty:
            self.stop()  # its late reply would be taken for the next one
            raise UnavailableError(
                "The server is too busy with respondents for this. Fit again later."
            ) from None
        finally:
            self._asking.release()
        if "refusal" in message:
            raise InputError(message["refusal"])
        if "reply" not in message:
            raise UnavailableError(self.ending)
        return base64.b64decode(message["reply"])

    def stop(self) -> None:
        self._process.kill()

    def _write(self, message: Mapping[str, Any]) -> None:
        with suppress(OSError, ValueError):  # it has ended, which the listener reports
            print(json.dumps(message), file=self._process.stdin, flush=True)

    def _listen(self) -> None:
        error = None
        with suppress(OSError, ValueError), self._process:  # a kill can cut a line short
            for message in map(json.loads, self._process.stdout or ()):
                if "doing" in message:
                    self.doing, self.done = message["doing"], message["done"]
                elif found := message.get("finished"):
                    revisions = {(number, started): each for number, started, each in found["revisions"]}
                    self.finished = Finished(**found | {"revisions": revisions})
                elif "error" in message:
                    error = message["error"]
                else:
                    self._replies.put(message)
        self.ending = error or (DROPPED if self._process.wait() == WITHDRAWN else FAILED)
        self.finished = None
        self._replies.put({})


@dataclass(frozen=True)
class FitStatus:
    """What there is to show, at one moment."""

    shown: Worker | None
    finished: Finished | None
    running: Worker | None
    notice: str  # why the last fit has gone, or did not finish
    changed: int  # interviews that have begun or gone on since the fit read them


class BackgroundFits:
    """The last fit that finished, and the one that is running."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = Lock()
        self._shown: Worker | None = None
        self._running: Worker | None = None
        self._notice = ""
        self._has_failed = False  # then only the owner starts another

    def status(self) -> FitStatus:
        """Starts a fit if there is none to show, unless the last one failed."""
        revisions = self._store.revisions()
        with self._lock:
            self._settle(revisions)
            if not self._shown and not self._has_failed:
                self._start(revisions)
            finished = self._shown.finished if self._shown else None
            read = finished.revisions if finished else {}
            changed = sum(read.get(identity) != revision for identity, revision in revisions.items())
            return FitStatus(self._shown, finished, self._running, self._notice, changed)

    def refit(self) -> None:
        """Unless a fit is running already."""
        revisions = self._store.revisions()
        with self._lock:
            self._settle(revisions)
            self._notice = ""
            self._start(revisions)

    def _start(self, revisions: Mapping[Identity, int]) -> None:
        if self._running:
            return
        if len(revisions) < FEWEST_IN_A_GROUP:
            self._notice = f"{TOO_FEW} So far there are answers from {len(revisions)}."
            return
        if self._notice != DROPPED:
            self._notice = ""
        self._has_failed = False
        self._running = Worker(self._store.address)

    def _settle(self, revisions: Mapping[Identity, int]) -> None:
        if self._running and self._running.ending:
            self._notice = self._running.ending
            self._has_failed = self._notice != DROPPED
            self._running = None
        elif self._running and self._running.finished:
            self._drop("")
            self._shown, self._running = self._running, None
        if not self._shown:
            return
        finished = self._shown.finished
        if not finished:
            self._drop(self._shown.ending or FAILED)
            self._has_failed = self._notice != DROPPED
        elif not finished.revisions.keys() <= revisions.keys():
            self._drop(DROPPED)

    def _drop(self, notice: str) -> None:
        if self._shown:
            self._shown.stop()
        self._shown = None
        self._notice = notice
