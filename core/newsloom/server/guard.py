"""The gate before every request: the page, its socket, uploads and downloads.

A request passes if no other web site's page made it, and it either holds the key or comes straight
from one of the owner's own processes. Every other request gets HTTP 403.
"""

import re
import secrets
from html import escape

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from newsloom.server.owner import Owner

KEY_PARAMETER = "key"
# A web site can point its own name at this computer, but cannot make a browser send one of these.
OWN_NAMES = ("127.0.0.1", "localhost", "::1")
# A proxy speaks for someone else, even if the owner runs it. The server also takes a client's
# address from X-Forwarded-For, so with that header anyone could name a connection of the owner's.
_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-", "x-real-ip")
_REFUSAL = """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>Newsloom is private</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<body style="font: 16px/1.5 system-ui; max-width: 30em; margin: 20vh auto; padding: 0 1em">
<h1>Newsloom is private</h1>
<p>Paste the key from the terminal in which Newsloom was started. It is new at every start.</p>
<form>{view}<label>Key <input name="{key}" size="34" autocomplete="off" required autofocus>
</label> <button>Open</button></form></body></html>"""


def new_key() -> str:
    return secrets.token_hex(16)


class Guard:
    """ASGI middleware that keeps the app to its owner and to those who hold `key`."""

    def __init__(self, app: ASGIApp, key: str) -> None:
        self._app, self._key, self._owner = app, key, Owner()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request = HTTPConnection(scope)
        given = request.query_params.get(KEY_PARAMETER)
        # Browsers share a host's cookies among its ports, and each port may be another Newsloom.
        cookie = f"newsloom-{scope['server'][1]}"
        admitted = not _from_another_site(request.headers) and (
            self._is_key(given)
            or self._is_key(request.cookies.get(cookie))
            or await self._from_owner(request)
        )
        added = Response(headers={"X-Frame-Options": "SAMEORIGIN"})
        del added.headers["content-length"]
        if admitted and self._is_key(given):
            added.set_cookie(cookie, self._key, httponly=True, secure=scope["scheme"] == "https")

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).raw.extend(added.raw_headers)
            await send(message)

        answer = self._app
        if not admitted:
            answer = _refuse
        elif given is not None and "text/html" in request.headers.get("accept", ""):
            # Out of the address bar, so that the key is not bookmarked or passed on with a link.
            answer = RedirectResponse(request.url.remove_query_params(KEY_PARAMETER), 303)
        await answer(scope, receive, send_with_headers)

    def _is_key(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").strip().encode(), self._key.encode())

    async def _from_owner(self, request: HTTPConnection) -> bool:
        host = re.sub(r":\d+$", "", request.headers.get("host", "")).strip("[]").lower()
        return (
            request.scope["client"] is not None
            and host in OWN_NAMES
            and not any(name.startswith(_PROXY_HEADERS) for name in request.headers)
            and await run_in_threadpool(
                self._owner.connected, request.scope["client"], request.scope["server"]
            )
        )


def _from_another_site(headers: Headers) -> bool:
    """Whether a page from elsewhere, another port included, asks for more than to follow a link."""
    if "origin" in headers:
        return headers["origin"].partition("://")[2].lower() != headers.get("host", "").lower()
    elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site")
    return elsewhere and headers.get("sec-fetch-dest") != "document"


async def _refuse(scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] == "websocket":
        await send({"type": "websocket.close"})  # Before the handshake, this is sent as a 403.
    else:
        view = "".join(  # The form leads on to the address that was asked for.
            f'<input type="hidden" name="{escape(name)}" value="{escape(value)}">'
            for name, value in HTTPConnection(scope).query_params.items()
            if name != KEY_PARAMETER
        )
        page = _REFUSAL.format(view=view, key=KEY_PARAMETER)
        await HTMLResponse(page, 403, {"Cache-Control": "no-store"})(scope, receive, send)
