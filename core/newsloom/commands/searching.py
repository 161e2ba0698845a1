"""The commands that look through the articles: `search`, `searches` and `entities`."""

import argparse

from newsloom.commands.output import print_json, say, show
from newsloom.errors import check_count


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
    rows = zip(days, found["id"], found["headline"], strict=True)
    show(*(f"{day}  {article:<{width}}  {headline}" for day, article, headline in rows))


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
        show(f"{own['name']} ({own['query']}): {counts}")


def run_entities(args: argparse.Namespace) -> None:
    from newsloom.project import Project

    check_count(args.count, "entity")
    project = Project(args.project)
    if args.watch is not None:
        say(f"Names added to the watchlist: {project.entity_edits.watch_file(args.watch):,}.")
    table = project.entities(args.search, since=args.since, until=args.until, run=args.run)
    if args.watched:
        table = table[table["watched"]]
    if args.json:
        print_json(table.iloc[: args.count])
        return
    shown = table.head(args.count or 40)
    for own in shown.to_dict("records"):
        tone = f"{own['tone']:+.2f}".replace("+nan", "-")
        show(f"{own['articles']:>7,}  {tone:>5}  {own['name']}{' *' * own['watched']}")
    say(f"Shown: {len(shown):,} of {len(table):,} entities, with their articles and tone.")
