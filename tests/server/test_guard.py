"""Who gets in, tried on real servers on loopback."""

import json
import os
import re
import socket
import struct
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import psutil
import pytest
import uvicorn
from starlette.responses import PlainTextResponse

from newsloom.cli import main
from newsloom.resources import APP_FOLDER
from newsloom.server import welcome
from newsloom.server.guard import Guard

KEY = "0123456789abcdef"
SOCKET = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "c2l4dGVlbiBieXRlcyAhIQ==",
}
# The method, path and headers of each way into the app.
DOORS = [
    ("GET", "/", {}),
    ("GET", "/_stcore/stream", SOCKET),
    ("GET", "/_stcore/health", {}),
    ("GET", "/media/0123.csv", {}),
    ("DELETE", "/_stcore/upload_file/a/b", {}),
    ("PUT", "/_stcore/upload_file/a/b", {}),
]
STRANGER = """
import encodings.idna, json, os, pwd, sys
from http.client import HTTPConnection
os.setuid(pwd.getpwnam("nobody").pw_uid)
for method, path, headers in json.loads(sys.argv[2]):
    connection = HTTPConnection("127.0.0.1", int(sys.argv[1]))
    connection.request(method, path, headers=headers)
    print(connection.getresponse().status)
"""
as_root = pytest.mark.skipif(
    os.name != "posix" or os.getuid() != 0, reason="Only root can act as another account"
)


def ask(port, path="/", headers=None, host="127.0.0.1"):
    connection = HTTPConnection(host, port, timeout=120)
    connection.request("GET", path, headers=headers or {})
    response = connection.getresponse()
    connection.close()
    return response


def stranger(port, requests):
    """The status of each request, made by the account `nobody`."""
    command = [sys.executable, "-c", STRANGER, str(port), json.dumps(requests)]
    return [int(line) for line in subprocess.check_output(command).split()]


async def plain_app(scope, receive, send):
    if scope["type"] == "websocket":
        await send({"type": "websocket.accept"})
    else:
        await PlainTextResponse("articles")(scope, receive, send)


@contextmanager
def guarded(host="127.0.0.1", family=socket.AF_INET):
    config = uvicorn.Config(Guard(plain_app, KEY), lifespan="off", log_level="critical")
    server = uvicorn.Server(config)
    with socket.create_server((host, 0), family=family, dualstack_ipv6="ffff" in host) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield listener.getsockname()[1]
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="module")
def port():
    with guarded() as own:
        yield own


@pytest.fixture
def system_cannot_tell(monkeypatch):
    def refuse(*_):
        raise psutil.AccessDenied

    monkeypatch.setattr(psutil.Process, "net_connections", refuse)


def test_the_owner_needs_no_key_and_is_handed_none(port):
    response = ask(port)
    assert response.status == 200 and response.getheader("Set-Cookie") is None
    assert response.getheader("X-Frame-Options") == "SAMEORIGIN"
    own_page = {"Host": f"localhost:{port}", "Origin": f"http://localhost:{port}"}
    assert ask(port, headers=SOCKET | own_page).status == 101
    a_link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert ask(port, headers=a_link).status == 200
    assert ask(port, "/?key=stale").status == 200


@pytest.mark.parametrize(("bound", "asked"), [("::1", "::1"), ("::ffff:127.0.0.1", "127.0.0.1")])
def test_the_owner_is_known_over_ipv6(bound, asked):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("This computer has no IPv6")
    with guarded(bound, socket.AF_INET6) as port:
        assert ask(port, host=asked).status == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://site.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"},
    ],
    ids=str,
)
def test_another_sites_page_is_refused_even_with_the_cookie(port, headers):
    headers = headers | {"Cookie": f"newsloom-{port}={KEY}"}
    assert ask(port, headers=headers).status == ask(port, headers=headers | SOCKET).status == 403


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "site.example", "Origin": "http://site.example"},
        {"Host": "localhost.site.example:80"},
        {"Host": ""},
        {"X-Forwarded-For": "127.0.0.1"},
        {"X-Forwarded-Host": "site.example"},
        {"Forwarded": "for=192.0.2.1"},
        {"Via": "1.1 proxy"},
    ],
    ids=str,
)
def test_another_name_or_a_proxy_needs_the_key_even_from_the_owner(port, headers):
    assert ask(port, headers=headers).status == ask(port, headers=headers | SOCKET).status == 403
    assert ask(port, f"/?key={KEY}", headers).status == 200


@as_root
def test_a_stranger_cannot_name_a_connection_of_the_owners(port):
    with socket.create_connection(("127.0.0.1", port)) as owners:
        claim = {"X-Forwarded-For": f"127.0.0.1:{owners.getsockname()[1]}"}
        assert stranger(port, [("GET", "/", {}), ("GET", "/", claim)]) == [403, 403]


def test_a_connection_is_checked_once_but_its_port_is_not_trusted_afterwards(port, request):
    def status(connection):
        connection.request("GET", "/")
        response = connection.getresponse()
        response.read()
        return response.status

    first = HTTPConnection("127.0.0.1", port, source_address=("127.0.0.1", 0))
    assert status(first) == 200
    request.getfixturevalue("system_cannot_tell")
    assert status(first) == 200
    second = HTTPConnection("127.0.0.1", port, source_address=first.sock.getsockname())
    first.sock.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    first.close()  # By a reset, which frees the port at once.
    assert status(second) == 403
    second.close()


@pytest.mark.usefixtures("system_cannot_tell")
def test_where_the_system_cannot_tell_the_key_is_traded_for_a_cookie(port):
    for path in ("/", "/?key=", "/?key=wrong", "/?key=%E9%8D%B5", f"/?key={KEY[:-1]}"):
        refusal = ask(port, path)
        assert refusal.status == 403 and refusal.getheader("Set-Cookie") is None
    response = ask(port, f"/map?key={KEY}&article=7", {"Accept": "text/html"})
    assert response.getheader("Location") == f"http://127.0.0.1:{port}/map?article=7"
    cookie, *rules = response.getheader("Set-Cookie").split("; ")
    assert {"HttpOnly", "SameSite=lax"} <= set(rules)
    assert ask(port, headers={"Cookie": cookie} | SOCKET).status == 101
    assert ask(port, headers={"Cookie": cookie + "0"}).status == 403


@pytest.mark.usefixtures("system_cannot_tell")
def test_where_the_system_cannot_tell_the_browser_gets_the_key_by_a_private_file(port, monkeypatch):
    opened = []
    monkeypatch.setattr(welcome.webbrowser, "open", opened.append)
    with welcome.welcome(welcome.Listener("127.0.0.1", port, KEY), open_browser=True):
        wait_for(lambda: opened)
        page = Path(url2pathname(urlsplit(opened[0]).path))
        assert KEY not in opened[0] and f"{port}/?key={KEY}" in page.read_text(encoding="utf-8")
        assert os.name != "posix" or page.parent.stat().st_mode & 0o077 == 0
    assert not page.exists()


def test_the_page_that_asks_for_the_key_keeps_the_address_as_text(port):
    connection = HTTPConnection("127.0.0.1", port)
    connection.request("GET", '/map?q="><b>{0}&key=old', headers={"Via": "1.1 proxy"})
    page = connection.getresponse().read().decode()
    connection.close()
    assert 'name="q" value="&quot;&gt;&lt;b&gt;{0}"' in page and "old" not in page


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@contextmanager
def launched(folder, *arguments):
    """Yields the app's port, its key, and the file in which a stand-in browser notes addresses."""
    opened, printed = folder / "opened", folder / "printed"
    browser = folder / "browser.py"
    browser.write_text(f"import sys; open({str(opened)!r}, 'w').write(sys.argv[1])", "utf-8")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    environment = os.environ | {
        "BROWSER": f"'{sys.executable}' '{browser}' %s",
        "HOME": os.fspath(folder),
        "STREAMLIT_SERVER_PORT": str(port),
    }
    with printed.open("w", encoding="utf-8") as output:
        server = subprocess.Popen(
            [sys.executable, "-m", *arguments], env=environment, stdout=output, cwd=folder
        )

    def keys():
        assert server.poll() is None, "The app did not start."
        return re.findall(rf":{port}/\?key=(\w+)\n", printed.read_text(encoding="utf-8"))

    try:
        wait_for(keys)
        yield port, keys()[0], opened
    finally:
        server.terminate()
        server.wait()


@pytest.fixture(
    scope="module",
    params=[
        ["newsloom"],
        ["streamlit", "run", os.fspath(APP_FOLDER / "app.py"), "--server.headless", "false"],
    ],
    ids=lambda command: command[0],
)
def app(request, tmp_path_factory):
    with launched(tmp_path_factory.mktemp("app"), *request.param) as running:
        yield running


def test_a_browser_opens_at_the_plain_address_and_the_owner_gets_in(app):
    port, _, opened = app
    wait_for(lambda: opened.exists() and opened.stat().st_size)
    assert opened.read_text(encoding="utf-8") == f"http://127.0.0.1:{port}"
    assert ask(port).status == ask(port, "/map?article=7").status == 200
    assert ask(port, "/_stcore/stream", SOCKET).status == 101


@as_root
def test_another_account_is_refused_at_every_door_unless_it_holds_the_key(app):
    port, key, _ = app
    assert stranger(port, DOORS) == [403] * len(DOORS)
    xsrf = "2|00000000|0123456789abcdef0123456789abcdef|0"  # Streamlit's own check of uploads
    held = {"Cookie": f"newsloom-{port}={key}; _streamlit_xsrf={xsrf}", "X-Xsrftoken": xsrf}
    statuses = stranger(port, [(method, path, own | held) for method, path, own in DOORS])
    assert statuses[:3] == [200, 101, 200] and 403 not in statuses


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has 127.0.0.2 from the start")
def test_at_another_host_everyone_needs_the_key(tmp_path):
    with launched(tmp_path, "newsloom", "--host", "127.0.0.2", "--no-browser") as running:
        port, key, opened = running
        for path, headers, status in [("/", {}, 200), ("/_stcore/stream", SOCKET, 101)]:
            assert ask(port, path, headers, "127.0.0.2").status == 403
            assert ask(port, f"{path}?key={key}", headers, "127.0.0.2").status == status
        assert not opened.exists()


@pytest.mark.parametrize("host", ["", "192.0.2.1"])
def test_a_host_that_is_not_this_computer_gets_a_message(host, capsys):
    assert main(["--host", host]) == 1
    assert "one of this computer's addresses" in capsys.readouterr().err
