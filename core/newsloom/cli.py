"""The `newsloom` command: its arguments, and how its mistakes are reported."""

import argparse
import errno
import io
import os
import sys
from collections.abc import Callable, Sequence
from typing import Any

from newsloom.collector import collect_seldom
from newsloom.commands import (
    evaluating,
    imports,
    launch,
    news,
    queries,
    reading,
    searching,
    training,
)
from newsloom.commands.output import say
from newsloom.commands.progress import status_line
from newsloom.errors import NewsloomError
from newsloom.runs.settings import PRESETS

Action = Callable[[argparse.Namespace], None]

# What each command says while it keeps the user waiting.
_DOING = {
    "read": "Reading the files",
    "train": "Getting ready to train",
    "add": "Reading the files",
    "imports": "Listing the imports",
    "remove": "Removing, and bringing the answers up to date",
    "restore": "Restoring, and bringing the answers up to date",
    "reread": "Reading the import again",
    "fetch": "Fetching the corpus",
    "search": "Searching",
    "searches": "Counting the saved searches",
    "entities": "Counting the names",
    "similar": "Finding similar articles",
    "stories": "Ranking the stories",
    "digest": "Working out what is new",
    "units": "Reading the units",
    "evaluate": "Scoring the run",
    "export": "Exporting",
    "import": "Unpacking and checking the project",
}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="newsloom", description="See what is in a pile of articles. Alone, it opens the app."
    )
    parser.add_argument("--port", type=int, metavar="N", help="default: the first free from 8501")
    parser.add_argument(
        "--host",
        nargs="?",
        const="0.0.0.0",
        metavar="ADDRESS",
        help="serve other computers that hold the printed key; default: at every IPv4 address",
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.set_defaults(action=launch.run_app, doing="")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    def command(
        name: str, action: Action, does: str, opens: bool = False, asks: bool = False
    ) -> argparse.ArgumentParser:
        """A command `opens` a project. One that `asks` puts a question to a run of it."""
        own = commands.add_parser(name, help=does, description=does)
        own.set_defaults(action=action, doing=_DOING[name])
        if opens or asks:
            own.add_argument("project", metavar="DIR", help="the project's folder")
        if asks:
            own.add_argument("--run", type=int, metavar="N", help="default: the newest finished")
        return own

    def period(own: argparse.ArgumentParser, required: bool = False) -> None:
        own.add_argument("--since", required=required, metavar="YYYY-MM-DD", help="the first day")
        own.add_argument("--until", metavar="YYYY-MM-DD", help="the last day")

    def replacing(own: argparse.ArgumentParser, **how: Any) -> None:
        says = "where an id is taken, replace that article's text instead of keeping both"
        own.add_argument("--replace", help=says, **(how or {"action": "store_true"}))

    def an_import(own: Any, says: str = "as `imports` numbers it", **how: Any) -> None:
        own.add_argument("--import", type=int, dest="import_number", metavar="N", help=says, **how)

    own = command("read", reading.run_read, "print files' articles as JSON Lines")
    own.add_argument("files", nargs="+", metavar="FILE")
    own.add_argument("--out", metavar="FILE", help="save them there, in UTF-8, instead")
    reading.add_reading_options(own)

    own = command("train", training.run_train, "add files' articles to a project, and train it")
    own.add_argument("files", nargs="*", metavar="FILE")
    own.add_argument("--project", required=True, metavar="DIR", help="made if it is new")
    own.add_argument("--preset", default="default", choices=PRESETS, help="a paper's settings")
    own.add_argument(
        "--topics", type=int, dest="n_topics", metavar="K", help="default: chosen from the articles"
    )
    own.add_argument("--seed", type=int, metavar="N", help="default: 0")
    own.add_argument("--max-words", type=int, metavar="N", help="the size of the vocabulary")
    own.add_argument("--language", metavar="CODE", help="such as en or ja; default: detected")
    own.add_argument("--inputs", choices=("counts", "binary"), help="what the topics learn from")
    replacing(own)
    reading.add_reading_options(own)

    own = command("add", training.run_add, "add files' articles to a project, without training")
    own.add_argument("files", nargs="*", metavar="FILE")
    own.add_argument("--project", required=True, metavar="DIR", help="made if it is new")
    replacing(own)
    an_import(own, "with --labels alone: the import whose ids they are")
    reading.add_reading_options(own)

    own = command("imports", imports.run_imports, "list what was added to a project", opens=True)
    own.add_argument("--removed", action="store_true", help="list the removed imports instead")
    own.add_argument("--json", action="store_true")

    for name, action, does in (
        ("remove", imports.run_remove, "take an import, or some articles, out of a project"),
        ("restore", imports.run_restore, "bring back what `remove` took out"),
    ):
        own = command(name, action, does, opens=True)
        which = own.add_mutually_exclusive_group(required=True)
        an_import(which)
        which.add_argument("--id", nargs="+", action="extend", help="articles' ids")

    own = command(
        "reread", imports.run_reread, "read an import again with other options", opens=True
    )
    an_import(own, required=True)
    replacing(own, action=argparse.BooleanOptionalAction)
    reading.add_reading_options(own, labels=False)

    own = command("fetch", training.run_fetch, "download a public corpus into a project")
    own.add_argument("name", metavar="NAME", help="sentfin, watchers or newsgroups")
    own.add_argument("--project", metavar="DIR", help="default: a new project in the app")

    own = command("search", searching.run_search, "every article that matches a query", opens=True)
    own.add_argument("query", metavar="QUERY", help="such as '(oil OR gas) \"price war\" NOT opec'")
    period(own)
    own.add_argument("--save", metavar="NAME", help="keep the query, to be counted from now on")
    own.add_argument("--json", action="store_true")

    own = command("searches", searching.run_searches, "count the saved searches", opens=True)
    own.add_argument("--forget", metavar="NAME", help="delete this one first")
    own.add_argument("--json", action="store_true")

    own = command("entities", searching.run_entities, "who is in the news", asks=True)
    own.add_argument("--search", default="", metavar="QUERY", help="only in these articles")
    period(own)
    own.add_argument("--count", type=int, metavar="N", help="default: 40, or all with --json")
    own.add_argument("--watch", metavar="FILE", help="first add its names to the watchlist")
    own.add_argument("--watched", action="store_true", help="only the watchlist")
    own.add_argument("--json", action="store_true")

    own = command("similar", queries.run_similar, "the ten most similar articles", asks=True)
    query = own.add_mutually_exclusive_group(required=True)
    query.add_argument("--id", action="append", help="an article's id; repeat it for several")
    query.add_argument("--text", help="any text")
    own.add_argument("--meaning", default="kind", choices=("kind", "story", "polarity"))
    own.add_argument("--order", default="best", choices=("best", "oldest", "newest"))
    own.add_argument("--count", type=int, default=10, metavar="N", help="default: 10")
    period(own)
    own.add_argument("--labelled", action="store_true", help="only labelled articles")
    own.add_argument("--json", action="store_true")

    own = command("stories", news.run_stories, "the stories, most newsworthy first", asks=True)
    period(own)
    own.add_argument("--count", type=int, metavar="N", help="default: 40, or with --json all")
    own.add_argument("--json", action="store_true")

    own = command("digest", news.run_digest, "what is new since a day", asks=True)
    period(own, required=True)
    form = own.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_const", const=".json", dest="form")
    form.add_argument("--html", action="store_const", const=".html", dest="form")
    own.add_argument("--out", metavar="FILE", help="save it; .html and .json choose that form")

    own = command("units", queries.run_units, "each hidden unit's words", asks=True)
    own.add_argument("--layer", default="topics", help="topics (default), code, rbm-1, rbm-2, ...")
    own.add_argument("--words", type=int, default=10, metavar="N", help="default: 10")
    own.add_argument("--raw", action="store_true", help="rank by P(w|z) itself, not by relevance")
    own.add_argument("--json", action="store_true")

    own = command("evaluate", evaluating.run_evaluate, "score a run against baselines", asks=True)
    own.add_argument("--kind", choices=("polarity", "category"), help="which labels to score")
    own.add_argument("--json", action="store_true")

    own = command("export", queries.run_export, "save the results, or the project", asks=True)
    own.add_argument(
        "--out",
        required=True,
        metavar="FILE",
        help=".csv, .xlsx or .parquet: a row an article; .html: a report; .newsloom: the project",
    )
    period(own)

    own = command("import", training.run_import, "make a project from a .newsloom file")
    own.add_argument("file", metavar="FILE")
    own.add_argument("--project", required=True, metavar="DIR", help="a new folder")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    args = _parser().parse_args(arguments)
    if args.action is not launch.run_app:
        collect_seldom()
    try:
        with status_line.showing(args.doing):
            args.action(args)
        sys.stdout.flush()
    except NewsloomError as error:
        say(f"newsloom: {error}")
        if error.hint:
            say(f"Try: {error.hint}")
        return 1
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            say(f"newsloom: Could not write: {error.strerror}. Make room, and try again.")
        elif not isinstance(error, BrokenPipeError):  # as when piped into `head`
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
