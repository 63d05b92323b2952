"""The first layout."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "weighup_study",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("frozen", sa.Text, nullable=False),
        sa.Column("owner_key", sa.Text, nullable=False),
        sa.Column("withdrawals", sa.Integer, nullable=False),
    )
    op.create_table(
        "weighup_interviews",
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("panel_id", sa.Text),
        sa.Column("preview", sa.Boolean, nullable=False),
        sa.Column("seed", sa.Integer, nullable=False),
        sa.Column("covariates", sa.JSON, nullable=False),
        sa.Column("started", sa.Double, nullable=False, index=True),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("pending", sa.Text),
        sa.Column("shown", sa.Double, nullable=False),
        sa.Column("standing", sa.JSON, nullable=False),
        sa.UniqueConstraint("panel_id", "preview", name="one_interview_each"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "weighup_tickets",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column(
            "interview", sa.Integer, sa.ForeignKey("weighup_interviews.number"), nullable=False, index=True
        ),
    )
    op.create_table(
        "weighup_answers",
        sa.Column("interview", sa.Integer, sa.ForeignKey("weighup_interviews.number"), primary_key=True),
        sa.Column("step", sa.Integer, primary_key=True),
        sa.Column("question", sa.Text, nullable=False),
        sa.Column("token", sa.Text, nullable=False),
        sa.Column("answer", sa.Text, nullable=False),
        sa.Column("ticket", sa.Text, nullable=False),
        sa.Column("answered", sa.Double, nullable=False),
        sa.Column("seconds", sa.Double, nullable=False),
    )
