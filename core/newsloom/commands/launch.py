"""`newsloom` alone: serve the app until interrupted."""

import argparse
import os
import runpy
import socket
import sys

from newsloom.errors import NewsloomError
from newsloom.resources import APP_FOLDER


def run_app(args: argparse.Namespace) -> None:
    from newsloom.server.welcome import OPEN_BROWSER

    # Unless it is headless, Streamlit updates files of its own in the user's home folder.
    options = ["--server.headless", "true"]
    if args.port is not None:
        if not 0 < args.port < 2**16:
            raise NewsloomError(f"There is no port {args.port}. Give one from 1 to 65535.")
        options += ["--server.port", str(args.port)]
    if args.host is not None:
        options += ["--server.address", _checked_host(args.host)]
    if not args.no_browser:
        options += ["--", OPEN_BROWSER]
    # In this process, so that ending the command ends the server and its workers with it.
    sys.argv = ["streamlit", "run", os.fspath(APP_FOLDER / "app.py"), *options]
    runpy.run_module("streamlit", run_name="__main__")


def _checked_host(given: str) -> str:
    host = given.strip("[] ")
    remedy = "Give one of this computer's addresses without a port, or --host alone for them all."
    if not host:
        raise NewsloomError(f"The host is empty. {remedy}")
    try:
        with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as trial:
            trial.bind((host, 0))
    except (OSError, TypeError) as error:  # TypeError is for a name that cannot be encoded.
        raise NewsloomError(f'Newsloom cannot listen at "{given}". {remedy}') from error
    return host
