"""`newsloom` alone: serve the app until interrupted."""

import argparse
import os
import runpy
import sys

from newsloom.errors import NewsloomError
from newsloom.resources import APP_FOLDER


def run_app(args: argparse.Namespace) -> None:
    options = ["--server.headless", str(args.no_browser).lower()]
    if args.port is not None:
        if not 0 < args.port < 2**16:
            raise NewsloomError(f"There is no port {args.port}. Give one from 1 to 65535.")
        options += ["--server.port", str(args.port)]
    # In this process, so that ending the command ends the server and its workers with it.
    sys.argv = ["streamlit", "run", os.fspath(APP_FOLDER / "app.py"), *options]
    runpy.run_module("streamlit", run_name="__main__")
