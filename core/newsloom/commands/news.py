"""The commands that say what happened: `stories` and `digest`."""

import argparse
from typing import TYPE_CHECKING

from newsloom.commands.output import print_json, printable, say
from newsloom.errors import NewsloomError

if TYPE_CHECKING:
    import pandas as pd

    from newsloom.project import Answers

_STORIES_PRINTED = 40


def run_stories(args: argparse.Namespace) -> None:
    from newsloom.project import Project

    if args.count is not None and args.count < 1:
        raise NewsloomError(f"Ask for 1 story or more, not {args.count}.")
    project = Project(args.project)
    stories = project.stories(args.since, args.until, run=args.run)
    if stories.empty:
        say("There are no stories among those articles. A story needs two articles or more.")
    if args.json:
        print_json(_with_plain_days(stories.iloc[: args.count]))
        return
    shown = stories.head(args.count or _STORIES_PRINTED)
    _print_stories(project.answers(args.run), shown)
    if len(shown) < len(stories):
        say(f"These are the first {len(shown):,} of {len(stories):,}. For more, use --count.")


def _with_plain_days(table: "pd.DataFrame") -> "pd.DataFrame":
    days = table.columns.intersection(["first", "peak", "last"])
    return table.assign(**{name: table[name].dt.strftime("%Y-%m-%d") for name in days})


def _print_stories(answers: "Answers", stories: "pd.DataFrame") -> None:
    for story in stories.to_dict("records"):
        routine = " (routine)" if story["routine"] else ""
        facts = f"{answers.stories.facts(story)} · tone {story['tone']:+.2f}"
        print(printable(f"{story['story']:>5}  {story['name']}{routine}"))
        print(printable(f"       {story['headline']}\n       {facts}"))
