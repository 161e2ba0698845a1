"""Tells whether a connection was made by the account that runs the app."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Any

import psutil

Endpoint = tuple[IPv4Address | IPv6Address, int]


def _endpoint(host_and_port: Sequence[Any]) -> Endpoint:
    """A socket that serves both kinds of address calls 127.0.0.1 "::ffff:127.0.0.1"."""
    address = ip_address(host_and_port[0])
    return getattr(address, "ipv4_mapped", None) or address, host_and_port[1]


class Owner:
    """The account that runs this process."""

    def __init__(self) -> None:
        self._latest: list[int] = []  # The browser's process id, which is worth trying first.
        self._known: deque[object] = deque(maxlen=32)  # A browser keeps about six open.

    def connected(self, client: Sequence[Any], server: Sequence[Any]) -> bool:
        """Whether one of the account's processes holds the client's end of a loopback connection.

        The answer is no wherever the system does not say. Processes are asked one at a time,
        because macOS gives the list of all connections to root alone.
        """
        # The server makes one `client` object for each connection. An equal one proves nothing,
        # since another account can take a port as soon as it is free.
        if any(client is known for known in list(self._known)):
            return True
        ends = _endpoint(client), _endpoint(server)
        if not all(address.is_loopback for address, _ in ends):
            return False
        for pid in self._candidates():
            if ends in _own_connections(pid):
                self._latest = [pid]
                self._known.append(client)
                return True
        return False

    def _candidates(self) -> Iterator[int]:
        yield from self._latest
        with suppress(OSError):
            yield from reversed(psutil.pids())


def _own_connections(pid: int) -> list[tuple[Endpoint, Endpoint]]:
    """The two ends of each connection of a process. None, if it is another account's."""
    try:
        process = psutil.Process(pid)
        if process.username() != psutil.Process().username():
            return []
        found = process.net_connections("tcp")
    except (psutil.Error, OSError):
        return []
    return [(_endpoint(each.laddr), _endpoint(each.raddr)) for each in found if each.raddr]
