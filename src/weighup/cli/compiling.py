"""Says why the first run is slow."""

import click
from numba.core import event


class Notice(event.Listener):  # type: ignore[misc]
    """Numba sends this event only when its cache has nothing to offer."""

    given = False

    def on_start(self, _: object) -> None:
        if not self.given:
            self.given = True
            click.echo("Compiling the numeric code. This happens once, and takes a few seconds.", err=True)

    def on_end(self, _: object) -> None:
        pass
