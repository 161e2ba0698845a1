"""The commands that look through the articles: `search` and `searches`."""

import argparse

from newsloom.commands.output import print_json, printable, say


def run_search(args: argparse.Namespace) -> None:
    from newsloom.project import Project

    project = Project(args.project)
    found = project.finder.summary(args.query, args.since, args.until)
    if args.save is not None:
        project.finder.save(args.query, args.save)
    say(f"Found: {len(found):,}." + " The search is saved." * (args.save is not None))
    if args.json:
        print_json(found)
        return
    days, width = found["date"].dt.strftime("%Y-%m-%d").fillna("-"), found["id"].str.len().max()
    for day, article, headline in zip(days, found["id"], found["headline"], strict=True):
        print(printable(f"{day}  {article:<{width}}  {headline}"))


def run_searches(args: argparse.Namespace) -> None:
    from newsloom.project import Project

    finder = Project(args.project).finder
    if args.forget is not None:
        finder.forget(args.forget)
    if (tracked := finder.tracked()).empty:
        say("No search is saved. Try: newsloom search DIR QUERY --save NAME")
    if args.json:
        print_json(tracked)
        return
    for own in tracked.to_dict("records"):
        counts = own["problem"] or f"{own['articles']:,} articles, {own['recent']:,} recent"
        print(printable(f"{own['name']} ({own['query']}): {counts}"))
