"""The tables of a study, as the latest migration leaves them. Times are seconds since 1970, in UTC."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Integer,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

metadata = MetaData()

study = Table(
    "weighup_study",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("frozen", Text, nullable=False),  # the problem and settings, as JSON in the author's order
    Column("owner_key", Text, nullable=False),
    Column("withdrawals", Integer, nullable=False),
)

interviews = Table(
    "weighup_interviews",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("panel_id", Text),
    Column("preview", Boolean, nullable=False),
    Column("seed", Integer, nullable=False),  # added to the study's
    Column("covariates", JSON, nullable=False),
    Column("started", Double, nullable=False, index=True),
    Column("revision", Integer, nullable=False),  # every change raises it, and must name the one before
    Column("status", Text, nullable=False),  # open, stopped or finished
    Column("pending", Text),  # the question on show, as JSON
    Column("shown", Double, nullable=False),
    Column("standing", JSON, nullable=False),  # figures for lists, to save replaying the answers
    Column("stated_by", Text),  # the digest of the ticket that gave the covariates, where that is known
    Column("rechecks", Integer, nullable=False, server_default="0"),  # how many have begun
    UniqueConstraint("panel_id", "preview", name="one_interview_each"),
    sqlite_autoincrement=True,  # a withdrawn interview's number is never used again
)

tickets = Table(
    "weighup_tickets",
    metadata,
    Column("digest", Text, primary_key=True),  # of the id in a respondent's link
    Column("interview", ForeignKey(interviews.c.number), nullable=False, index=True),
)

answers = Table(
    "weighup_answers",
    metadata,
    Column("interview", ForeignKey(interviews.c.number), primary_key=True),
    Column("step", Integer, primary_key=True),
    Column("question", Text, nullable=False),
    Column("token", Text, nullable=False),
    Column("answer", Text, nullable=False),
    Column("ticket", Text, nullable=False),
    Column("answered", Double, nullable=False),
    Column("seconds", Double, nullable=False),
    Column("recheck", Integer, nullable=False, server_default="0"),  # 0 in the first interview
)
