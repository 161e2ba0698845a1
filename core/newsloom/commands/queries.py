"""The commands that ask a run something: `similar`, `units` and `export`."""

import argparse
from pathlib import Path

from newsloom.commands.output import print_json, say, show
from newsloom.errors import NewsloomError


def run_similar(args: argparse.Namespace) -> None:
    from newsloom.answers.wording import headlines
    from newsloom.project import Project

    names = ("text", "meaning", "count", "since", "until", "labelled", "order", "run")
    found = Project(args.project).similar(args.id, **{name: getattr(args, name) for name in names})
    if unknown := found.attrs["unknown_words"]:
        say(f"Words that the models do not know: {', '.join(unknown[:20])}")
    say(*filter(None, [found.attrs["note"], found.attrs["remark"]]))
    if args.json:
        print_json(found)
        return
    labels = found["label"].fillna("-")
    width = found["id"].str.len().max(), labels.str.len().max()
    scores = found["score"].map("{:.3f}  ".format).astype(str) + found["match"].str.ljust(5)
    for score, label, article, headline, folded in zip(
        scores, labels, found["id"], headlines(found), found["folded"], strict=True
    ):
        more = f"  (+{len(folded)} alike)" if folded else ""
        show(f"{score}  {label:<{width[1]}}  {article:<{width[0]}}  {headline}{more}")


def run_units(args: argparse.Namespace) -> None:
    from newsloom.project import Project

    units = Project(args.project).units(args.layer, count=args.words, raw=args.raw, run=args.run)
    if args.json:
        print_json(units)
        return
    for unit in units.to_dict("records"):
        words = ", ".join(unit["words"])
        name = "" if words.startswith(unit["name"]) else f"[{unit['name']}] "
        use = " dead" if unit["dead"] else f"{unit['use']:5.0%}"
        show(f"{unit['unit']:>3} {use}  {name}{words}")


def run_export(args: argparse.Namespace) -> None:
    from newsloom.project import Project

    project, kind = Project(args.project), Path(args.out).suffix.lower()
    if kind == ".newsloom":
        if args.since or args.until:
            raise NewsloomError(
                "A .newsloom file holds the whole project, not a period.",
                hint="leave out --since and --until, or save as .csv, .xlsx, .parquet or .html",
            )
        project.pack(args.out)
    elif kind == ".html":
        project.report(args.out, args.run, args.since, args.until)
    elif kind in (".csv", ".xlsx", ".parquet"):
        project.export(args.out, args.run, args.since, args.until)
    else:
        raise NewsloomError(
            f"Cannot tell what to write to {args.out}. End its name in .csv, .xlsx, .parquet, "
            ".html or .newsloom."
        )
    say(f"Saved {args.out}")
