"""Where the app's own files are, in a wheel and in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

APP_FOLDER = _PACKAGE / "ui" if (_PACKAGE / "ui").is_dir() else _PACKAGE.parents[1]
ASSETS = APP_FOLDER / "assets"
