"""Work that may take long. It runs beside the pages, which show its progress and can cancel it."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from contextvars import copy_context
from secrets import token_hex
from threading import Lock, Semaphore, Thread
from typing import Any, Generic, TypeVar

from weighup.progress import CountProgress

Made = TypeVar("Made")

PATIENCE = 1.5  # seconds that a page waits before it shows progress instead
MOST_AT_ONCE = 3  # one long job should not hold up the rest, but each takes memory
MOST_KEPT = 16  # with their results


class CancelledError(Exception):
    """Ends a job when it next tells of its progress."""


class Job(Generic[Made]):
    def __init__(self, title: str, topic: Hashable) -> None:
        self.id = token_hex(8)
        self.title = title
        self.topic = topic
        self.done: float | None = None  # the share, if that is known
        self.is_cancelled = False
        self.future: Future[Made] = Future()

    def progress(self, done: int, total: int) -> None:
        if self.is_cancelled:
            raise CancelledError
        self.done = done / total if total else None


class WaitingError(Exception):
    """A job is not done yet."""

    def __init__(self, job: Job[Any]) -> None:
        self.job = job


class Jobs:
    def __init__(self) -> None:
        self._jobs: OrderedDict[Hashable, Job[Any]] = OrderedDict()
        self._lock = Lock()
        self._turns = Semaphore(MOST_AT_ONCE)

    def result(
        self, key: Hashable, title: str, work: Callable[[CountProgress], Made], topic: Hashable = None
    ) -> Made:
        """Of the job with this key, which starts if it is new. Raises WaitingError if it takes long.

        A new job with a `topic` ends any other on that topic, and frees its result.
        """
        with self._lock:
            if key not in self._jobs:
                if topic is not None:
                    self._drop(lambda other: other.topic == topic)
                self._jobs[key] = Job(title, topic)
                Thread(
                    target=copy_context().run, args=(self._run, self._jobs[key], work), daemon=True
                ).start()
            job: Job[Made] = self._jobs[key]
            self._jobs.move_to_end(key)
            while len(self._jobs) > MOST_KEPT:
                self._jobs.popitem(last=False)[1].is_cancelled = True
        if not wait([job.future], PATIENCE).done:
            raise WaitingError(job)
        if job.future.exception():
            self.cancel(job.id)  # so that it is tried afresh
        if job.is_cancelled and isinstance(job.future.exception(), CancelledError):
            raise WaitingError(job)
        return job.future.result()

    def find(self, job_id: str) -> Job[Any] | None:
        with self._lock:
            return next((job for job in self._jobs.values() if job.id == job_id), None)

    def cancel(self, job_id: str) -> None:
        with self._lock:
            self._drop(lambda job: job.id == job_id)

    def _drop(self, is_over: Callable[[Job[Any]], bool]) -> None:
        for key, job in list(self._jobs.items()):
            if is_over(job):
                job.is_cancelled = True
                del self._jobs[key]

    def _run(self, job: Job[Made], work: Callable[[CountProgress], Made]) -> None:
        with self._turns:
            try:
                job.progress(0, 0)
                job.future.set_result(work(job.progress))
            except CancelledError:
                job.future.set_exception(CancelledError())  # its traceback would hold on to the work
            except Exception as error:
                job.future.set_exception(error)
