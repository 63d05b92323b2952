"""Reads and writes a study's rows. Every change is one transaction."""

import hashlib
import json
import re
import secrets
import time
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from itertools import groupby
from threading import Lock
from typing import Any

import sqlalchemy as sa

from weighup.study.schema import answers, interviews, study, tickets
from weighup.study.write_ahead_log import WriteAheadLog

TICKET = re.compile(r"[A-Za-z0-9_-]{32}")
LARGEST_INTEGER = 2**31 - 1  # PostgreSQL refuses a query with a larger one
BATCH = 25  # interviews that one query of an export reads

Identity = tuple[int, float]  # an interview's number and start, since a deleted one's number may come again


def new_ticket() -> str:
    return secrets.token_urlsafe(24)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


@dataclass(frozen=True)
class Given:
    """One stored answer."""

    question: str
    token: str
    answer: str
    ticket: str
    answered: float
    seconds: float
    recheck: int  # 0 in the first interview


@dataclass(frozen=True)
class Summary:
    """An interview without its questions, which are most of its size."""

    number: int
    panel_id: str | None
    preview: bool
    first_status: str
    rechecks: int
    standing: Mapping[str, Any]
    steps: int  # how many answers it has, those of rechecks included
    first_answers: Sequence[str]  # of the first interview, in any order
    first_seconds: Sequence[float]


def _first_status(status: str, rechecks: int) -> str:
    return "finished" if rechecks else status


@dataclass(frozen=True)
class Stored:
    """One interview, as a single query saw it."""

    number: int
    panel_id: str | None
    preview: bool
    seed: int
    covariates: Mapping[str, str]
    started: float
    revision: int
    status: str
    pending: str | None
    shown: float
    standing: Mapping[str, Any]
    stated_by: str | None
    rechecks: int
    answers: tuple[Given, ...]

    @property
    def latest(self) -> tuple[Given, ...]:
        """The answers since the last recheck began; all of them if none has."""
        return tuple(given for given in self.answers if given.recheck == self.rechecks)

    @property
    def first_status(self) -> str:
        """Of the first interview, which is what a panel pays for. Only a finished one can be rechecked."""
        return _first_status(self.status, self.rechecks)

    @property
    def summary(self) -> Summary:
        first = [given for given in self.answers if not given.recheck]
        return Summary(
            self.number,
            self.panel_id,
            self.preview,
            self.first_status,
            self.rechecks,
            self.standing,
            len(self.answers),
            [given.answer for given in first],
            [given.seconds for given in first],
        )

    @property
    def token(self) -> str:
        """Names the question on show. Going back and forth gives it a new one."""
        return digest(f"{self.revision} {self.pending}")[:16]


_GIVEN = [answers.c[name] for name in Given.__dataclass_fields__]
_WHOLE = (
    sa.select(interviews, *_GIVEN)
    .select_from(interviews.outerjoin(answers))
    .order_by(interviews.c.number, answers.c.step)
)
_TICKETED = sa.select(tickets.c.interview).where(tickets.c.digest == sa.bindparam("digest")).scalar_subquery()
_BY_TICKET = _WHOLE.where(interviews.c.number == _TICKETED)
_ENDS = sa.bindparam("first", type_=sa.Integer), sa.bindparam("last", type_=sa.Integer)
# PostgreSQL does not carry a range across a join, and would read every answer for each batch.
_BATCH = (
    sa.select(interviews, *_GIVEN)
    .select_from(interviews.join(answers))
    .where(interviews.c.number.between(*_ENDS), answers.c.interview.between(*_ENDS), ~interviews.c.preview)
    .order_by(interviews.c.number, answers.c.step)
)
_REVISE = interviews.update().where(
    interviews.c.number == sa.bindparam("which"), interviews.c.revision == sa.bindparam("before")
)


def _of_first_interview(column: sa.ColumnElement[Any]) -> sa.ColumnElement[str]:
    """Its values as one text, with spaces between them."""
    return sa.func.aggregate_strings(sa.case((answers.c.recheck == 0, sa.cast(column, sa.Text))), " ")


_SUMMARIES = (
    sa.select(
        *interviews.c["number", "panel_id", "preview", "status", "rechecks", "standing"],
        sa.func.count(answers.c.step).label("steps"),
        _of_first_interview(answers.c.answer).label("answers"),
        _of_first_interview(answers.c.seconds).label("seconds"),
    )
    .select_from(interviews.outerjoin(answers))
    .group_by(interviews.c.number)
    .order_by(interviews.c.number)
)


class Store:
    def __init__(self, engine: sa.Engine) -> None:
        self.engine = engine
        is_file = engine.dialect.name == "sqlite"
        # SQLite's own way to wait for a writer is to sleep and try again, which is far slower than a lock.
        self._writing = Lock() if is_file else nullcontext()
        self._log = WriteAheadLog(engine, self._writing) if is_file else None
        # Until its last connection closes, SQLite keeps the latest answers in a second file.
        weakref.finalize(self, engine.dispose)

    @property
    def address(self) -> str:
        """By which another process can open it. It may hold a password."""
        url = self.engine.url
        return str(url.database) if self._log else url.render_as_string(hide_password=False)

    @contextmanager
    def _change(self) -> Iterator[sa.Connection]:
        with self._writing, self.engine.begin() as connection:
            yield connection

    def _read(self, query: Any, **values: Any) -> list[Stored]:
        with self.engine.connect() as connection:
            rows = connection.execute(query, values).all()
        found = []
        width = len(interviews.c)  # a row has the interview's columns, and then an answer's
        for _, group in groupby(rows, key=lambda row: row[0]):
            own = list(group)
            given = tuple(Given(*row[width:]) for row in own if row[width] is not None)
            found.append(Stored(**dict(zip(interviews.c.keys(), own[0], strict=False)), answers=given))
        return found

    def _read_one(self, query: Any, **values: Any) -> Stored | None:
        found = self._read(query, **values)
        return found[0] if found else None

    def heading(self) -> Any:
        """The study's own row, or None."""
        with self.engine.connect() as connection:
            return connection.execute(sa.select(study)).first()

    def create_heading(self, frozen: Mapping[str, Any]) -> None:
        """Unless another server just has."""
        row = {
            "id": 1,
            "frozen": json.dumps(frozen),
            "owner_key": secrets.token_urlsafe(24),
            "withdrawals": 0,
        }
        with suppress(sa.exc.IntegrityError), self._change() as connection:
            connection.execute(study.insert(), row)

    def by_ticket(self, ticket: str) -> Stored | None:
        return self._read_one(_BY_TICKET, digest=digest(ticket))

    def by_number(self, number: int) -> Stored | None:
        return self._read_one(_WHOLE.where(interviews.c.number == min(number, LARGEST_INTEGER)))

    def by_panel(self, panel_id: str, preview: bool) -> Stored | None:
        return self._read_one(
            _WHOLE.where(interviews.c.panel_id == panel_id, interviews.c.preview == preview)
        )

    def everyone(self, preview: bool = False) -> list[Stored]:
        return self._read(_WHOLE.where(interviews.c.preview == preview))

    def by_numbers(self, numbers: Sequence[int]) -> list[Stored]:
        """Those that still exist, in the order given."""
        found = {each.number: each for each in self._read(_WHOLE.where(interviews.c.number.in_(numbers)))}
        return [found[number] for number in numbers if number in found]

    def in_batches(self) -> Iterator[Stored]:
        """Everyone with an answer who had begun by now. Between batches it holds no connection."""
        with self.engine.connect() as connection:
            last = connection.scalar(sa.select(sa.func.max(interviews.c.number))) or 0
        for first in range(1, last + 1, BATCH):
            yield from self._read(_BATCH, first=first, last=min(first + BATCH - 1, last))

    def summaries(self) -> list[Summary]:
        """Of every interview and preview."""
        with self.engine.connect() as connection:
            rows = connection.execute(_SUMMARIES).all()
        return [
            Summary(
                row.number,
                row.panel_id,
                row.preview,
                _first_status(row.status, row.rechecks),
                row.rechecks,
                row.standing,
                row.steps,
                (row.answers or "").split(),
                [float(each) for each in (row.seconds or "").split()],
            )
            for row in rows
        ]

    def revisions(self) -> dict[Identity, int]:
        """Of every interview that has an answer, previews aside."""
        has_answer = sa.exists().where(answers.c.interview == interviews.c.number)
        query = sa.select(*interviews.c["number", "started", "revision"]).where(
            ~interviews.c.preview, has_answer
        )
        with self.engine.connect() as connection:
            return {(number, started): revision for number, started, revision in connection.execute(query)}

    def started_since(self, moment: float) -> int:
        with self.engine.connect() as connection:
            return connection.scalar(sa.select(sa.func.count()).where(interviews.c.started > moment)) or 0

    def begin(self, ticket: str, **columns: Any) -> None:
        """Stores nothing if the ticket or the panel id has an interview already."""
        row = {"started": time.time(), "shown": time.time(), "revision": 0, "stated_by": digest(ticket)}
        row |= columns
        with suppress(sa.exc.IntegrityError), self._change() as connection:
            number = connection.execute(interviews.insert().returning(interviews.c.number), row).scalar_one()
            _issue(connection, ticket, number)

    def another_ticket(self, stored: Stored) -> str:
        ticket = new_ticket()
        with self._change() as connection:
            _issue(connection, ticket, stored.number)
        return ticket

    def revise(
        self, stored: Stored, columns: Mapping[str, Any], add: Given | None = None, drop_last: bool = False
    ) -> bool:
        """False, with nothing changed, if another request changed the interview first."""
        step = len(stored.answers)
        values = {
            "which": stored.number,
            "before": stored.revision,
            "revision": stored.revision + 1,
            "shown": time.time(),
        }
        with self._change() as connection:
            if not connection.execute(_REVISE, {**values, **columns}).rowcount:
                return False
            if add:
                connection.execute(answers.insert(), {"interview": stored.number, "step": step, **vars(add)})
            if drop_last:
                connection.execute(
                    answers.delete().where(answers.c.interview == stored.number, answers.c.step == step - 1)
                )
        return True

    def withdraw(self, stored: Stored) -> None:
        with self._change() as connection:
            # This waits for an answer that is being stored, and shuts out any later one.
            locked = connection.execute(
                interviews.update().where(interviews.c.number == stored.number).values(revision=-1)
            )
            for column in (answers.c.interview, tickets.c.interview, interviews.c.number):
                connection.execute(column.table.delete().where(column == stored.number))
            if locked.rowcount and not stored.preview:
                connection.execute(study.update().values(withdrawals=study.c.withdrawals + 1))
        self.erase_deleted()

    def erase_deleted(self) -> None:
        """Removes SQLite's copies of deleted rows: now, or as soon as no reader needs them."""
        if self._log:
            self._log.empty_soon()


def _issue(connection: sa.Connection, ticket: str, interview: int) -> None:
    connection.execute(tickets.insert(), {"digest": digest(ticket), "interview": interview})
