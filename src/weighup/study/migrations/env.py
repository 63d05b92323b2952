"""Alembic's entry point. `database.py` hands it a connection whose transaction is open."""

from alembic import context

from weighup.study.database import VERSION_TABLE

context.configure(
    context.config.attributes["connection"], version_table=VERSION_TABLE, transactional_ddl=True
)
context.run_migrations()
