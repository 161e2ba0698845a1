"""Serving the live map its scripts and its data, from the app itself.

A piece of data is named after its content, so the browser fetches only the pieces that changed.
"""

import hashlib
from collections import OrderedDict
from functools import lru_cache
from importlib.metadata import version
from importlib.resources import files
from threading import Lock

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from newsloom.resources import ASSETS

FOLDER = ASSETS / "map"
PLOTLY = f"plotly-{version('plotly')}.js"
# A map has ten pieces, and offers them again at each rerun. This serves several tabs at once.
_MOST_PIECES = 64
_pieces: OrderedDict[str, bytes] = OrderedDict()
_lock = Lock()


@lru_cache(_MOST_PIECES)
def _name(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def offer(content: bytes) -> str:
    """Hold a piece for the browser to fetch, and return its name."""
    name = _name(content)
    with _lock:
        _pieces[name] = content
        _pieces.move_to_end(name)
        if len(_pieces) > _MOST_PIECES:
            _pieces.popitem(last=False)
    return name


def _serve(request: Request) -> Response:
    name, kind, keep = request.path_params["name"], "text/javascript", "no-store"
    if name == PLOTLY:
        content = files("plotly").joinpath("package_data", "plotly.min.js").read_bytes()
        keep = "max-age=31536000, immutable"
    elif name in {script.name for script in FOLDER.glob("*.js")}:
        content = (FOLDER / name).read_bytes()
    elif (piece := _pieces.get(name)) is not None:
        content, kind = piece, "application/octet-stream"
    else:
        return Response(status_code=404)
    # Compressing would take longer than sending, within one computer.
    return Response(content, 200, {"Cache-Control": keep, "Content-Encoding": "identity"}, kind)


# Beside the pages, wherever `server.baseUrlPath` puts them.
ROUTE = Route("/{base:path}map-files/{name}", _serve)
