"""Driving a workbench, through Flask's test client or as the real command."""

import html
import re
import subprocess
import sys
from contextlib import contextmanager
from io import BytesIO

from waiting import started

from weighup.workbench.bench import Workbench
from weighup.workbench.web.app import owner_app

FLATS = """\
# Found in March.
title: Flats

criteria:
  Rent: {worst: 1500, best: 800, unit: €}   # each month
  # The agent's own figures.
  Area: {better: higher}
  Light: {labels: [dim, fair, bright]}

options:
  Canal: {Rent: 950, Area: 54, Light: fair}  # ground floor
  Old town: {Rent: 1240, Area: 61 (58, 66), Light: bright}
  Parkside: {Rent: 1105, Area: 78, Light: dim}

known:
  - Rent > Light  # agreed with Sam
"""
TENDER = [
    ["Cleaning tender"],
    [],
    ["Criterion", "Direction", "Weight", "Northern", "Inland", "Harbour", "Metro", "Budget"],
    ["Price (EUR)", "min", 40, 41000, 38500, 56000, 47000, 47500],
    ["Staff", "max", 20, 7, 5, 10, 8, 5],
    ["Audit", "max", 25, "Good", "Fair", "Excellent", "Poor", "Poor"],
    ["Response (hours)", "min", 15, 12, 8, 4, 2, 14],
]


def words(response):
    """What a page says."""
    body = re.sub(r"<(script|style)>.*?</\1>", "", response.text, flags=re.DOTALL)
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", body)).split())


def value_of(response, name):
    """Of the input with this name or id."""
    return html.unescape(
        re.search(rf'(?:name|id)="{re.escape(name)}"[^>]*? value="([^"]*)"', response.text)[1]
    )


class User:
    """Whoever has followed the printed link."""

    def __init__(self, folder):
        self.bench = Workbench(folder)
        self.app = owner_app(self.bench)
        self.client = self.app.test_client()
        self.client.get(f"/?key={self.bench.key}")

    def get(self, address):
        return self.client.get(address, follow_redirects=True)

    def post(self, address, data=None, /, **fields):
        return self.client.post(address, data=(data or {}) | fields, follow_redirects=True)

    def drop(self, name, content):
        return self.post(
            "/new", file=(BytesIO(content if isinstance(content, bytes) else content.encode()), name)
        )

    def press(self, review, label, **fields):
        """A button on the page that asks whether a file was read rightly."""
        for choice, rest in re.findall(
            r'<button form="choices" name="choice" value="([^"]*)"(.*?)</button>', review.text
        ):
            if label in html.unescape(rest):
                return self.post(review.request.path, choice=html.unescape(choice), **fields)
        raise AssertionError(f"no button says {label!r}: {words(review)}")

    def accept(self, review):
        return self.post(review.request.path.replace("/read/", "/accept/"), seen=value_of(review, "seen"))

    def edit(self, name, changes=None, page="", **fields):
        """As the page's script does."""
        seen = self.client.get(f"/d/{name}/digest").json["seen"]
        data = {"seen": seen, **(changes or {}), **fields}
        return self.client.post(f"/d/{name}{page}", data=data, headers={"Accept": "application/json"})


def answered(client, address, reply="a", most=30):
    """The page after the last answer."""
    page = client.get(address, follow_redirects=True)
    for _ in range(most):
        if 'class="prompt"' not in page.text:
            break
        page = client.post(
            address, data={"token": value_of(page, "token"), "answer": reply}, follow_redirects=True
        )
    return page


@contextmanager
def running(folder, *arguments):
    """Yields the printed link. The process is killed, so that nothing can be saved on the way out."""
    command = [sys.executable, "-m", "weighup", "open", "--no-browser", *map(str, arguments)]
    with started(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        yield re.search(r"http\S+", process.stdout.readline())[0]
