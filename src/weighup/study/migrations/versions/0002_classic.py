"""A study that began when the classic model was the only one goes on under it."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    study, connection = sa.table("weighup_study", sa.column("frozen", sa.Text)), op.get_bind()
    if text := connection.scalar(sa.select(study.c.frozen)):
        frozen = json.loads(text)
        frozen["problem"]["classic"] = True
        connection.execute(study.update().values(frozen=json.dumps(frozen)))
