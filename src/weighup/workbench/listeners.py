"""Servers that run on threads of the workbench's own process."""

import ipaddress
import logging
from threading import Thread
from typing import Any

import ifaddr
from waitress import create_server, wasyncore

from weighup.errors import InputError
from weighup.study.web.pacing import run_paced

LOOPBACK = "127.0.0.1"
THREADS = 8  # a page that waits for a job holds one, so there are more than jobs


def bound(app: Any, host: str, port: int, most_bytes: int) -> Any:
    """A server whose `run` serves until interrupted."""
    # Waitress names the path, which may hold a secret, when a client goes away.
    logging.getLogger("waitress").setLevel(logging.CRITICAL)
    try:
        return create_server(
            app,
            host=host,
            port=port,
            threads=THREADS,
            max_request_body_size=most_bytes,
            # Past these it would put uploads and pages in files outside the folder.
            inbuf_overflow=most_bytes + 1,
            outbuf_overflow=2**31,
            ident="weighup",
        )
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot listen on {host}, port {port}: {getattr(error, 'strerror', error)}"
        ) from None


class Listener:
    def __init__(self, server: Any) -> None:
        self._server = server
        self.host: str = server.effective_host
        self.port = int(server.effective_port)
        self._thread = Thread(target=run_paced, args=(server,), daemon=True)
        self._thread.start()

    @property
    def address(self) -> str:
        return f"http://{self.host}:{self.port}"

    def stop(self) -> None:
        """Requests that have begun are finished first. Only the server's own thread may close its sockets."""
        self._server.task_dispatcher.shutdown()
        self._server.trigger.pull_trigger(lambda: wasyncore.close_all(self._server._map))
        self._thread.join(timeout=5)


def network_addresses() -> list[str]:
    """This machine's own, by which others on its networks reach it. Finding them sends nothing."""
    found = [each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips if isinstance(each.ip, str)]
    parsed = map(ipaddress.ip_address, found)
    return [str(address) for address in parsed if not address.is_loopback and not address.is_link_local]
