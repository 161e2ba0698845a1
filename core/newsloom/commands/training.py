"""The commands that change a project: `train`, `add`, `fetch` and `import`.

Input is read and checked before the project is touched, so a mistake leaves it as it was.
"""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from newsloom.commands.output import say
from newsloom.commands.reading import read_from_arguments
from newsloom.errors import NewsloomError

if TYPE_CHECKING:
    from newsloom.corpus.read import Reading
    from newsloom.project import Project


def _add(project: "Project", reading: "Reading") -> None:
    merge = project.add_reading(reading)
    say(*merge.lines(), f"The project holds {len(merge.articles):,} articles.")


def run_add(args: argparse.Namespace) -> None:
    from newsloom.project import Project

    reading = read_from_arguments(args)
    _add(Project.create(args.project), reading)


def run_train(args: argparse.Namespace) -> None:
    from tqdm import tqdm

    from newsloom.corpus.articles import empty_articles, merge_articles
    from newsloom.project import Project
    from newsloom.runs.settings import Settings
    from newsloom.training.checks import check_training
    from newsloom.training.job import Status

    names = ("n_topics", "seed", "max_words", "language", "inputs")
    changes = {name: getattr(args, name) for name in names if getattr(args, name) is not None}
    if args.files:
        reading = read_from_arguments(args)
        known = Project(args.project) if Project.is_project(Path(args.project)) else None
        settings = (known.settings if known else Settings.of)(args.preset, **changes)
        held = known.stored_articles if known else empty_articles()
        check_training(settings, merge_articles(held, reading.articles).articles)
        _add(Project.create(args.project), reading)
        del reading, held, known
    elif args.labels:
        raise NewsloomError("--labels goes with the files of articles. Give those too.")
    project = Project(args.project)

    layout = "{desc:<34} {percentage:3.0f}%|{bar}| {elapsed}{postfix}"
    with tqdm(total=1, bar_format=layout, desc="Starting", disable=None) as bar:
        stages: set[str] = set()

        def watch(status: Status) -> None:
            if bar.disable and status.stage not in stages:  # not a terminal: a line a stage
                say(f"{status.fraction:4.0%} {status.stage}")
                stages.add(status.stage)
            elif not bar.disable:
                left = status.seconds_left
                bar.n, bar.desc = status.fraction, status.stage
                bar.set_postfix_str("" if left is None else f"about {left:.0f} s left")

        run = project.train(args.preset, watch, **changes)
    say(*run.summary(), f"Next: newsloom units {args.project}")


def run_fetch(args: argparse.Namespace) -> None:
    from newsloom.corpus.public import PUBLIC_CORPORA, fetch_corpus
    from newsloom.project import Project
    from newsloom.storage.home import new_folder, private_folder

    reading = fetch_corpus(args.name, private_folder("downloads"))
    say(*reading.report.lines())
    title = PUBLIC_CORPORA[args.name.lower()].title
    project = Project.create(args.project or new_folder(title), title)
    _add(project, reading)
    say(f'Next: newsloom train --project "{project.folder}"')


def run_import(args: argparse.Namespace) -> None:
    from newsloom.project import Project

    project = Project.unpack(args.file, args.project)
    say(f"Imported {len(project.ids):,} articles to {project.folder}.")
