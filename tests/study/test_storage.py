"""No acknowledged answer is lost or stored twice, on either database."""

import json
import os
import shutil
import sqlite3
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, nullcontext, suppress
from http.client import HTTPException
from pathlib import Path
from urllib.request import Request, urlopen

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from servers import answered, in_process, serving
from support import revised
from waiting import LONGEST_WAIT, at_once, wait_until

from weighup import InputError
from weighup.study import database as databases
from weighup.study.schema import metadata
from weighup.study.study import Study


def begun(client):
    return client.post("/api/interviews", json={}).json


def test_repeats_conflicts_and_stale_pages(database):
    study, client = in_process(database)
    first = begun(client)
    second = answered(client, first, token=first["token"]).json
    assert second["step"] == 1 and answered(client, first).json == second
    assert (
        answered(client, first, "b").status_code == answered(client, second | {"step": 2}).status_code == 409
    )
    back = client.post(f"/api/interviews/{first['id']}/back", json={"token": second["token"]}).json
    assert back["question"] == first["question"]
    assert answered(client, back, "b").json["step"] == 1
    assert answered(client, second, token=second["token"]).status_code == 409, (
        "step 1 has another question now"
    )
    assert [given.answer for given in study.store.everyone()[0].answers] == ["b"]


def test_two_servers_race_for_one_step(database):
    (study, one), (_, other) = in_process(database), in_process(database)
    state = begun(one)
    for _ in range(4):
        ready = threading.Barrier(6)

        def send(number, state=state, ready=ready):
            client = (one, other)[number % 2].application.test_client()
            ready.wait(LONGEST_WAIT)
            return answered(client, state, "ab"[number // 3]).status_code

        codes = at_once(send, range(6))
        winner = study.store.everyone()[0].answers[-1].answer
        assert codes == ([200] * 3 + [409] * 3 if winner == "a" else [409] * 3 + [200] * 3)
        state = other.get(f"/api/interviews/{state['id']}").json
        assert state == one.get(f"/api/interviews/{state['id']}").json
    assert state["step"] == 4


def test_a_kill_under_load(database):
    acknowledged = {}

    def call(address, body=None):
        with urlopen(address, None if body is None else json.dumps(body).encode(), timeout=60) as response:
            return json.load(response)

    def respond(root):
        with suppress(OSError, HTTPException):
            for _ in range(20):
                state = call(f"{root}/api/interviews", {})
                while state["question"]:
                    state = call(
                        f"{root}/api/interviews/{state['id']}/answers", {"step": state["step"], "answer": "a"}
                    )
                    acknowledged[state["id"]] = state["step"]

    with serving("myeloma", database) as (process, root, _), ThreadPoolExecutor(6) as pool:
        running = [pool.submit(respond, root) for _ in range(6)]
        wait_until(lambda: sum(list(acknowledged.values())) >= 60 or all(each.done() for each in running))
        process.kill()
    _, client = in_process(database, "myeloma")
    assert sum(acknowledged.values()) >= 60
    for ticket, step in acknowledged.items():
        assert client.get(f"/api/interviews/{ticket}").json["step"] in (step, step + 1)


def test_a_database_restart(postgres, caplog):
    _, client = in_process(postgres.new_database())
    state = answered(client, begun(client)).json
    postgres.crash()
    try:
        assert answered(client, state).status_code == 503
    finally:
        postgres.start()
    assert answered(client, state).json["step"] == 2
    assert "database failed" in caplog.text and state["id"] not in caplog.text


def test_a_full_disk(folder):
    study, client = in_process("s.db", settings={"max_loss": 0, "checks": False})
    engine, state, stored = study.store.engine, begun(client), 0

    def no_more_pages(connection, _):
        connection.execute("PRAGMA max_page_count = 1")  # it stays at the present size

    sa.event.listen(engine, "connect", no_more_pages)
    engine.dispose()
    while (response := answered(client, state)).status_code == 200:
        state, stored = response.json, stored + 1
    assert response.status_code == 503 and len(study.store.everyone()[0].answers) == stored
    sa.event.remove(engine, "connect", no_more_pages)
    engine.dispose()
    assert answered(client, state).json["step"] == stored + 1


def test_withdrawal_leaves_nothing(database):
    study, client = in_process(database, panel_id="PID")
    state = answered(client, client.post("/api/interviews", json={"panel_id": "someone-42"}).json).json
    assert client.delete(f"/api/interviews/{state['id']}").status_code == 200
    assert client.get(f"/api/interviews/{state['id']}").status_code == 404
    assert not study.store.everyone() and study.store.heading().withdrawals == 1
    assert not any(b"someone-42" in path.read_bytes() for path in Path().iterdir())


def on_disk(text):
    """Asks another process, since closing a file here would drop this one's SQLite locks on it."""
    command = ["grep", "--recursive", "--quiet", text, "."]
    return subprocess.run(command, check=False, timeout=LONGEST_WAIT).returncode == 0


@contextmanager
def reading(path):
    """Holds a snapshot, as a backup does."""
    # Read-only, so that closing it does not empty the log.
    with closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM weighup_interviews").fetchall()
        yield


def test_a_reader_delays_only_the_erasing_of_a_withdrawal(folder):
    study, client = in_process("s.db", panel_id="PID")
    leaving, staying = (
        client.post("/api/interviews", json={"panel_id": name}).json for name in ("someone-42", "another")
    )
    patience = []

    def note_patience(connection, cursor, statement, *_):
        if "wal_checkpoint" in statement:
            patience.append(cursor.execute("PRAGMA busy_timeout").fetchone()[0])

    sa.event.listen(study.store.engine, "before_cursor_execute", note_patience)
    with reading("s.db"):
        assert client.delete(f"/api/interviews/{leaving['id']}").status_code == 200
        assert answered(client, staying).status_code == 200
        assert on_disk("someone-42"), "the reader still needs it"
    assert max(patience) < 100, "writers are shut out for as long as a checkpoint may wait"
    wait_until(lambda: not on_disk("someone-42"))


def test_a_restart_finishes_erasing_a_withdrawal(folder):
    revised("laptop", study={"panel_id": "PID"}).save("p.yaml")
    with serving("p.yaml", "s.db") as (process, root, _):
        with urlopen(f"{root}/api/interviews", b'{"panel_id": "someone-42"}', LONGEST_WAIT) as response:
            address = f"{root}/api/interviews/{json.load(response)['id']}"
        with reading("s.db"):
            urlopen(Request(address, method="DELETE"), timeout=LONGEST_WAIT).close()
            process.kill()
            process.wait(LONGEST_WAIT)
    assert on_disk("someone-42")
    with serving("p.yaml", "s.db"):
        assert not on_disk("someone-42")


@pytest.mark.parametrize(("encoding", "status"), [("SQL_ASCII", 200), ("LATIN1", 400)])
def test_a_database_with_another_encoding(postgres, encoding, status):
    address = postgres.new_database(encoding)
    _, client = in_process(address, revised("laptop", title="Ноутбук"), panel_id="PID")
    answered(client, client.post("/api/interviews", json={"panel_id": "Zoë"}).json)
    study = Study.open(address)
    assert study.problem.title == "Ноутбук"
    assert [(each.panel_id, len(each.answers)) for each in study.store.everyone()] == [("Zoë", 1)]
    assert client.post("/api/interviews", json={"panel_id": "Зоя"}).status_code == status


def test_the_study_is_frozen(database):
    in_process(database, exits={"complete": "https://panel.example/done"})
    in_process(database, exits={"complete": "https://panel.example/mended"})
    with pytest.raises(InputError, match=r"differs in known, seed.*another --database"):
        in_process(database, revised("laptop", known=["Price > Speed"]), {"seed": 1}, exits={})


def test_the_migrations_build_the_schema(database):
    with in_process(database)[0].store.engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": databases.VERSION_TABLE})
        assert compare_metadata(context, metadata) == []


@pytest.mark.parametrize("fails", [False, True])
def test_a_later_migration_backs_up_first_and_is_all_or_nothing(folder, monkeypatch, fails):
    _, client = in_process("s.db")
    answered(client, begun(client))
    later = Path(shutil.copytree(databases.MIGRATIONS, folder / "migrations"))
    (later / "versions/later.py").write_text(
        "import sqlalchemy as sa\nfrom alembic import op\nrevision, down_revision = 'later', '0004'\n"
        "def upgrade():\n    with op.batch_alter_table('weighup_interviews', recreate='always') as table:\n"
        "        table.add_column(sa.Column('more', sa.Text))\n    op.execute('SELECT "
        f"{'nonsense' if fails else 1}')"
    )
    with monkeypatch.context() as patch, pytest.raises(InputError) if fails else nullcontext():
        patch.setattr(databases, "MIGRATIONS", later)
        assert len(Study.open("s.db").store.everyone()[0].answers) == 1
    assert len(Study.open("s.db.before-later").store.everyone()[0].answers) == 1
    with nullcontext() if fails else pytest.raises(InputError, match="upgrade it"):
        assert "more" not in str(
            sa.inspect(Study.open("s.db").store.engine).get_columns("weighup_interviews")
        )


def test_other_files_are_left_alone(folder):
    (folder / "notes.db").write_text("not a database, though it is long enough to be taken for one")
    with closing(sqlite3.connect("other.db")) as other:
        other.execute("CREATE TABLE mine (x)")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    for name in ("notes.db", "other.db"):
        with pytest.raises(InputError, match=name):
            in_process(name)
    assert before == {path: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.skipif(os.name != "posix", reason="needs SIGTERM")
def test_a_stopped_server_leaves_every_answer_in_the_one_file(folder):
    with serving("laptop", "study.db") as (process, root, _owner):
        with urlopen(f"{root}/api/interviews", b"{}", timeout=LONGEST_WAIT):
            process.terminate()
        assert process.wait(LONGEST_WAIT) == 0
    shutil.copy("study.db", "copy.db")
    assert len(Study.open("copy.db").store.summaries()) == 1
