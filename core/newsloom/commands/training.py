"""The commands that fill and train a project: `train`, `add`, `fetch` and `import`.

Input is read and checked before the project is touched, so a mistake leaves it as it was.
"""

import argparse
import sys
from typing import TYPE_CHECKING, Any

from newsloom.commands.output import say
from newsloom.commands.progress import status_line
from newsloom.commands.reading import given_options
from newsloom.errors import NewsloomError

if TYPE_CHECKING:
    from newsloom.project import Outcome, Status


def _tell(*outcomes: "Outcome") -> None:
    for outcome in outcomes:
        say(*outcome.report.lines() if outcome.kind == "articles" else outcome.report.notes)
        say(*outcome.lines())
        if outcome.renamed:
            again = f"newsloom reread DIR --import {outcome.rows_in} --replace"
            say(f"If they are corrections, try: {again}")


def _add(args: argparse.Namespace, training: dict[str, Any] | None = None) -> None:
    from newsloom.intake import Intake

    status_line.tell("Reading the files")
    intake = Intake.of(args.files, args.labels, **given_options(args))
    if training is not None:
        intake.check_training(args.project, **training)
    status_line.tell("Adding the articles")
    _tell(*intake.add_to(args.project, args.replace, trains=training is not None))


def run_add(args: argparse.Namespace) -> None:
    from newsloom.project import Project

    if args.files and args.import_number is not None:
        raise NewsloomError("--import says whose ids a file of labels has. Give --labels alone.")
    if args.files:
        _add(args)
    elif args.labels:
        _tell(
            Project(args.project).add_labels(args.labels, args.import_number, **given_options(args))
        )
    else:
        raise NewsloomError("Give some files of articles, or a file of labels with --labels.")


def run_train(args: argparse.Namespace) -> None:
    from newsloom.project import Project

    names = ("n_topics", "seed", "max_words", "language", "inputs")
    changes = {name: getattr(args, name) for name in names if getattr(args, name) is not None}
    if args.files:
        _add(args, {"preset": args.preset, **changes})
    elif args.labels:
        raise NewsloomError("--labels goes with the files of articles. Give those too.")
    stages: set[str] = set()

    def watch(status: "Status") -> None:
        # The last stages report no steps, so they get the clock and no bar that would stand still.
        share = None if status.state == "mapping" else status.fraction
        status_line.tell(status.stage, share, status.seconds_left)
        if not (sys.stderr.isatty() or status.stage in stages):  # A log gets a line a stage.
            say(f"{status.fraction:4.0%} {status.stage}")
            stages.add(status.stage)

    run = Project(args.project).train(args.preset, watch, **changes)
    say(*run.summary(), f"Next: newsloom units {args.project}")


def run_fetch(args: argparse.Namespace) -> None:
    from newsloom.workspace import fetch

    project, outcome = fetch(args.name, args.project)
    _tell(outcome)
    say(f'Next: newsloom train --project "{project.folder}"')


def run_import(args: argparse.Namespace) -> None:
    from newsloom.project import Project

    project = Project.unpack(args.file, args.project)
    say(f"Imported {len(project.ids):,} articles to {project.folder}.")
