"""What a starting server prints, and the browser that it opens."""

import socket
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

from newsloom.server.guard import KEY_PARAMETER, OWN_NAMES
from newsloom.server.owner import Owner

# The argument with which the `newsloom` command asks app.py for a browser.
OPEN_BROWSER = "--open-browser"
_LOOPBACK_OF_WILDCARD = {"0.0.0.0": "127.0.0.1", "::": "::1"}


@dataclass(frozen=True)
class Listener:
    """Where the server listens, and the key that opens it."""

    host: str
    port: int
    key: str
    https: bool = False
    path: str = ""

    @property
    def local_host(self) -> str:
        """The host by which this computer reaches the server."""
        return _LOOPBACK_OF_WILDCARD.get(self.host, self.host)

    def address(self, host: str, with_key: bool = False) -> str:
        scheme, name = "https" if self.https else "http", f"[{host}]" if ":" in host else host
        plain = f"{scheme}://{name}:{self.port}/{self.path.strip('/')}"
        return f"{plain}?{KEY_PARAMETER}={self.key}" if with_key else plain.rstrip("/")

    def knows_its_owner(self) -> bool:
        """Whether the owner needs no key here, which a trial connection shows."""
        if self.local_host not in OWN_NAMES:
            return False
        try:
            with socket.create_connection((self.local_host, self.port), timeout=5) as trial:
                return Owner().connected(trial.getsockname(), trial.getpeername())
        except OSError:
            return False


@contextmanager
def welcome(listener: Listener, open_browser: bool) -> Iterator[None]:
    """Print the addresses and open the browser. The server's socket must be listening already."""
    known = listener.knows_its_owner()
    own = listener.address(listener.local_host, with_key=not known)
    shared = socket.gethostname() if listener.host in _LOOPBACK_OF_WILDCARD else listener.host
    lines = [
        f"Newsloom is at {own}",
        "",
        "Anyone else needs the key, which opens all your projects until Newsloom stops:",
        listener.address(shared, with_key=True),
    ]
    if shared not in OWN_NAMES and not listener.https:
        lines += ["", "The connection is not encrypted. Use it only on a network that you trust."]
    print("", *(f"  {line}".rstrip() for line in lines), "", sep="\n", flush=True)
    with TemporaryDirectory(prefix="newsloom-") as private:
        if open_browser:
            target = own if known else _page_leading_to(own, Path(private))
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=(target,), daemon=True).start()
        yield


def _page_leading_to(address: str, folder: Path) -> str:
    """Every account can see a browser's arguments, so the key goes in a file of the owner's."""
    page = folder / "open.html"
    refresh = f'<meta http-equiv="refresh" content="0; url={escape(address)}">'
    page.write_text(refresh, encoding="utf-8")
    return page.as_uri()
