"""The commands that look at and correct what a project holds."""

import argparse

from newsloom.commands.output import print_json, say, show
from newsloom.commands.reading import given_options


def run_imports(args: argparse.Namespace) -> None:
    from newsloom.project import Project

    table = Project(args.project).imports(args.removed)
    if args.json:
        print_json(table)
        return
    if table.empty:
        say("No import has been removed." if args.removed else "There are no imports.")
    for own in table.to_dict("records"):
        when = own["added"][:16].replace("T", " ")
        show(f"{own['import']:>3}  {when}  {own['summary']}")


def run_remove(args: argparse.Namespace) -> None:
    from newsloom.project import Project

    project = Project(args.project)
    gone = project.remove(args.id or (), import_number=args.import_number)
    what = "those ids" if args.id else f"--import {args.import_number}"
    say(f"Articles removed: {len(gone):,}. To undo this, give {what} to: newsloom restore")
    project.catch_up()


def run_restore(args: argparse.Namespace) -> None:
    from newsloom.project import Project

    Project(args.project).restore(args.id or (), import_number=args.import_number)
    say("Restored.")


def run_reread(args: argparse.Namespace) -> None:
    from newsloom.project import Project

    project, options = Project(args.project), given_options(args)
    outcome = project.read_again(args.import_number, replace=args.replace, **options)
    say(*outcome.report.lines(), *outcome.lines())
