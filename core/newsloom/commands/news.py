"""The commands that say what happened: `stories` and `digest`."""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from newsloom.commands.output import as_json, print_json, printable, say, show, write
from newsloom.errors import check_count

if TYPE_CHECKING:
    import pandas as pd

    from newsloom.answers.digest import Digest
    from newsloom.project import Answers

_STORIES_PRINTED, _DIGEST_PRINTED = 40, 10


def run_stories(args: argparse.Namespace) -> None:
    from newsloom.project import Project

    check_count(args.count, "story")
    project = Project(args.project)
    stories = project.stories(args.since, args.until, run=args.run)
    if stories.empty:
        say("There are no stories among those articles. A story needs two articles or more.")
    if args.json:
        print_json(_with_plain_days(stories.iloc[: args.count]))
        return
    shown = stories.head(args.count or _STORIES_PRINTED)
    show(*_story_lines(project.answers(args.run), shown))
    if len(shown) < len(stories):
        say(f"These are the first {len(shown):,} of {len(stories):,}. For more, use --count.")


def run_digest(args: argparse.Namespace) -> None:
    from newsloom.project import Project

    project, form = Project(args.project), args.form or Path(args.out or "").suffix.lower()
    answers = project.answers(args.run)
    digest, stale = answers.digest(args.since, args.until), answers.topics.staleness()
    if form == ".html":
        text = project.digest_html(args.since, args.until, run=args.run)
    elif form == ".json":
        about = {"since": digest.since, "until": digest.until, "articles": digest.articles}
        tables = {
            name: json.loads(as_json(_with_plain_days(table)))
            for name, table in digest.tables().items()
        }
        text = json.dumps(about | {"stale": stale} | tables, ensure_ascii=False, default=str)
    else:
        text = printable("\n".join(_digest_lines(answers, digest)))
    if args.out:
        project.save_text(args.out, text + "\n")
        say(f"Saved {args.out}")
    else:
        write([text, "\n"])
    if stale:
        say(str(stale), f"Try: newsloom train --project {args.project}")


def _with_plain_days(table: "pd.DataFrame") -> "pd.DataFrame":
    days = table.columns.intersection(["first", "peak", "last"])
    return table.assign(**{name: table[name].dt.strftime("%Y-%m-%d") for name in days})


def _story_lines(answers: "Answers", stories: "pd.DataFrame") -> Iterator[str]:
    for story in stories.to_dict("records"):
        yield f"{story['story']:>5}  {story['name']}{' (routine)' * story['routine']}"
        yield f"       {story['headline']}"
        yield f"       {answers.stories.facts(story)} · tone {story['tone']:+.2f}"


def _digest_lines(answers: "Answers", digest: "Digest") -> Iterator[str]:
    yield digest.summary
    for title, kind, table in digest.lists(_DIGEST_PRINTED):
        yield f"\n{title}"
        if kind == "story":
            yield from _story_lines(answers, table)
            continue
        for own in table.to_dict("records"):
            more = own["headline"] if "headline" in own else f"usual: {own['usual']:,}"
            yield f"{own['articles']:>5}  {own.get('name') or own['word']}  ({more})"
    if len(digest.saved_searches):
        yield "\nSaved searches"
    for own in digest.saved_searches.to_dict("records"):
        count = "?" if own["problem"] else own["articles"]
        yield f"{count:>5}  {own['name']}  {own['problem']}".rstrip()
    if len(digest.most_negative):
        yield "\nThe most negative"
    for own in digest.most_negative.to_dict("records"):
        yield f"{own['tone']:+.2f}  {own['headline']}  ({own['id']})"
    if digest.comparison:
        yield f"\n{digest.comparison}"
