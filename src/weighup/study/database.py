"""Connects to a study's database, and brings its layout up to date."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from weighup.errors import InputError

VERSION_TABLE = "weighup_version"
MIGRATIONS = Path(__file__).with_name("migrations")
MIGRATION_LOCK = 0x77656967  # PostgreSQL's advisory locks are named by number


def name_of(address: str) -> str:
    """Without any password."""
    return re.sub(r"(?<=://).*@|\?.*", "", address) if "://" in address else address


def cause_of(error: Exception) -> str:
    """The database's own words, without the query."""
    return str(getattr(error, "orig", error)).strip().partition("\n")[0]


def connect(address: str, create: bool) -> sa.Engine:
    """`address` is the path of an SQLite file, or a PostgreSQL URL."""
    try:
        is_postgresql = re.match(r"postgres(ql)?(\+psycopg)?://", address)
        engine = _postgresql(address) if is_postgresql else _sqlite(address, create)
        _migrate(engine, address, create)
    except (sa.exc.SQLAlchemyError, sqlite3.Error, OSError) as error:
        raise InputError(f"{name_of(address)}: cannot be opened as a study: {cause_of(error)}") from None
    return engine


def _postgresql(address: str) -> sa.Engine:
    try:
        url = sa.make_url(address).set(drivername="postgresql+psycopg")
        # Left to the database's own encoding, text from an SQL_ASCII one would arrive as bytes.
        arguments = {"connect_timeout": 10, "client_encoding": "utf8"}
        # After a restart of the database, the pool's old connections are noticed and replaced.
        return sa.create_engine(url, pool_pre_ping=True, hide_parameters=True, connect_args=arguments)
    except ImportError:
        raise InputError(
            'PostgreSQL needs the extra "postgres": pip install ".[postgres]" in a clone'
        ) from None
    except ValueError:
        raise InputError(f"{name_of(address)}: expected postgresql://USER@HOST:PORT/NAME") from None


def _sqlite(address: str, create: bool) -> sa.Engine:
    name = address.removeprefix("sqlite:///")
    if "://" in name:
        raise InputError(
            f"{name_of(address)}: expected the path of a file, or a URL that starts with postgresql://"
        )
    path = Path(name)
    if not path.exists():
        if not create:
            raise InputError(f"{path}: no such study database")
        path.touch(0o600)
    engine = sa.create_engine(
        sa.URL.create("sqlite", database=str(path)), hide_parameters=True, connect_args={"timeout": 30}
    )

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        # A commit is on the disk before it returns, and withdrawn answers are overwritten.
        connection.executescript("PRAGMA synchronous=FULL; PRAGMA secure_delete=ON; PRAGMA foreign_keys=ON")

    return engine


def _migrate(engine: sa.Engine, address: str, create: bool) -> None:
    from alembic import command
    from alembic.config import Config
    from alembic.migration import MigrationContext
    from alembic.script import ScriptDirectory

    is_file = engine.dialect.name == "sqlite"
    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    known = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
    latest = known[0]
    with engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE})
        found = context.get_current_revision()
        if found == latest:
            return
        if found not in (None, *known):
            raise InputError(
                f"{name_of(address)}: has version {found}, and this weighup reads up to {latest}; upgrade it"
            )
        if not found and (not create or (is_file and sa.inspect(connection).get_table_names())):
            raise InputError(f"{name_of(address)}: holds no weighup study")
        if is_file:
            if found:
                back_up(engine, Path(f"{engine.url.database}.before-{latest}"))
            # With foreign keys on, rebuilding a table would trip over the rows that refer to it.
            for statement in ("PRAGMA journal_mode=WAL", "PRAGMA foreign_keys=OFF", "BEGIN IMMEDIATE"):
                connection.exec_driver_sql(statement)
        else:
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(MIGRATION_LOCK)))
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
        connection.commit()
    engine.dispose()


def back_up(engine: sa.Engine, path: Path) -> None:
    path.touch(0o600)
    with closing(sqlite3.connect(str(engine.url.database))) as source, closing(sqlite3.connect(path)) as copy:
        source.backup(copy)
