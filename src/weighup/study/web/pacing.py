"""Runs a Waitress server's loop, at a pace that leaves time for answering.

Each turn of the loop looks at every open connection, and by itself it turns for every request. With 500
respondents that took a quarter of the server's time. After a short pause, one turn serves several requests.
"""

import time
from typing import Any

from waitress import wasyncore

PAUSE_FOR_EACH_CONNECTION = 2e-5  # seconds: some twenty times as long as a look at it takes
LONGEST_PAUSE = 0.01  # seconds; a click and its page then wait less than anyone can notice


def run_paced(server: Any) -> None:
    """Serves until interrupted, or until its sockets are closed."""
    # Waitress gives the connections another name if the host has several addresses.
    connections = server.map if hasattr(server, "map") else server._map
    settings = server.adj
    try:
        while before := len(connections):
            wasyncore.loop(settings.asyncore_loop_timeout, settings.asyncore_use_poll, connections, count=1)
            if len(connections) <= before:  # a turn accepts only one newcomer, and more may be waiting
                time.sleep(min(before * PAUSE_FOR_EACH_CONNECTION, LONGEST_PAUSE))
    except (SystemExit, KeyboardInterrupt):
        server.task_dispatcher.shutdown()
